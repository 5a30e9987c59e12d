#pragma once

#include <vector>

#include "web/route.hpp"

namespace usher::web {

// Every route of a gateway with these settings, the extra ones, and /openapi.json for them all.
Result<std::vector<HttpRoute>> route_table(const WebSettings& settings,
                                           std::vector<HttpRoute> extra);

}  // namespace usher::web
