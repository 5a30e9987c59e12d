// The gateway's own groups of routes.
#pragma once

#include <vector>

#include "web/route.hpp"

namespace usher::web {

// One for each endpoint that api/ can run.
std::vector<HttpRoute> operation_routes();
// Who is calling, guests, and the health check.
std::vector<HttpRoute> session_routes(const WebSettings& settings);
// Layouts, seat states and their stream.
std::vector<HttpRoute> map_routes();
// QR codes.
std::vector<HttpRoute> ticket_routes();
std::vector<HttpRoute> metrics_routes(const WebSettings& settings);

}  // namespace usher::web
