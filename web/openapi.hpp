#pragma once

#include <vector>

#include "web/route.hpp"

namespace usher::web {

// Describes the routes in OpenAPI 3.1. Each operation also has `x-audience` and `x-role`, and a
// field that only staff may give has `x-staff-only`.
json::object openapi_document(const std::vector<Route>& routes);

}  // namespace usher::web
