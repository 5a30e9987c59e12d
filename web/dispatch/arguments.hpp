// From a request to the arguments that its handler gets. Thread-safe.
#pragma once

#include <string_view>

#include "api/urls.hpp"
#include "web/limits/request_places.hpp"
#include "web/route.hpp"

namespace usher::web {

// A request's route, and what its target says.
struct Match {
  // It lasts as long as the dispatcher.
  const HttpRoute* route = nullptr;
  api::UrlQuery path_arguments;
  Result<api::UrlQuery> query = api::UrlQuery();
  Priority priority = Priority::browsing;
};

// Joins those in the path with those in the query of a GET, or in the JSON body of another method.
// The request and the match must outlive the list.
Result<void, HttpReply> read_arguments(const HttpRequest& request, const Match& match,
                                       api::ArgumentList& arguments);

// For a caller who is not staff: refuses the fields that are not open, and fills in those that say
// who a buyer is.
Result<void, HttpReply> confine_arguments(const HttpRoute& route, Call& call);

// Derives the id that makes a resend safe from the request's Idempotency-Key, if it has one. The
// secret and the buyer's name go into it, so that nobody else can arrive at the same id.
Result<void> apply_idempotency_key(const HttpRoute& route, std::string_view secret, Call& call);

}  // namespace usher::web
