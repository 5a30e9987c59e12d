#pragma once

#include <string>
#include <vector>

#include "web/settings.hpp"

namespace usher::web {

// Refuses settings that are unsafe or cannot work, fills in what was left to the gateway, and
// returns warnings for the operator.
Result<std::vector<std::string>> prepare_settings(WebSettings& settings, bool listens_on_loopback);

}  // namespace usher::web
