// The gateway's own groups of routes.
#pragma once

#include <vector>

#include "web/route.hpp"

namespace usher::web {

// One for each endpoint that api/ can run.
std::vector<Route> operation_routes();
// Who is calling, guests, and the health check.
std::vector<Route> session_routes(const Settings& settings);
// Layouts, seat states and their stream.
std::vector<Route> map_routes();
// QR codes.
std::vector<Route> ticket_routes();
std::vector<Route> metrics_routes(const Settings& settings);

}  // namespace usher::web
