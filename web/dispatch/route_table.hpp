#pragma once

#include <vector>

#include "web/route.hpp"

namespace usher::web {

// Every route of a gateway with these settings, the extra ones, and /openapi.json for them all.
Result<std::vector<Route>> route_table(const Settings& settings, std::vector<Route> extra);

}  // namespace usher::web
