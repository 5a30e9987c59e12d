// From a request to the arguments that its handler gets.
#pragma once

#include <string_view>

#include "web/dispatch/router.hpp"

namespace usher::web {

// Joins those in the path with those in the query of a GET, or in the JSON body of another method.
Result<json::object, HttpReply> read_arguments(const HttpRequest& request, const Match& match);

// For a caller who is not staff: refuses the fields that are not open, and fills in those that say
// who a buyer is.
Result<void, HttpReply> confine_arguments(const HttpRoute& route, Call& call);

// Derives the id that makes a resend safe from the request's Idempotency-Key, if it has one. The
// secret and the buyer's name go into it, so that nobody else can arrive at the same id.
Result<void> apply_idempotency_key(const HttpRoute& route, std::string_view secret, Call& call);

}  // namespace usher::web
