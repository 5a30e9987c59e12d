#pragma once

#include <vector>

#include "web/route.hpp"

namespace usher::web {

// The payment callback if the settings have a secret for it, and the test provider if they ask.
Result<std::vector<Route>> payment_routes(const Settings& settings);

}  // namespace usher::web
