// From a request to the arguments that its handler gets.
#pragma once

#include <string_view>

#include "web/router.hpp"

namespace usher::web {

// Joins those in the path with those in the query of a GET, or in the JSON body of another method.
Result<json::object, Reply> read_arguments(const Request& request, const Match& match);

// Whether callers who are not staff may give this field.
bool is_open_field(const Route& route, std::string_view name);

// For a caller who is not staff: refuses the fields that are not open, and fills in those that say
// who a buyer is.
Result<void, Reply> confine_arguments(const Route& route, Call& call);

// The field that an Idempotency-Key stands in for, or null.
const api::Field* new_id_field(const Route& route);

// Derives that id from the request's key, if it has one. The secret and the buyer's name go into
// it, so that nobody else can arrive at the same id.
Result<void> apply_idempotency_key(const Route& route, std::string_view secret, Call& call);

// The field that a body other than JSON stands for, or null. The others are then in the query.
const api::Field* document_field(const Route& route);

}  // namespace usher::web
