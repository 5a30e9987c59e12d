#pragma once

#include <vector>

#include "web/route.hpp"

namespace usher::web {

// The payment callback if the settings have a secret for it, and the test provider if they ask.
Result<std::vector<HttpRoute>> payment_routes(const WebSettings& settings);

}  // namespace usher::web
