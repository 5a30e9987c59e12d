// Waits for what the server finishes by itself after a showing is cancelled or frozen.
#pragma once

#include <chrono>
#include <string>

#include "api/operation.hpp"

namespace usher::api {

inline constexpr Duration kLongestClosing = std::chrono::minutes(30);

// Until it has given all its orders back, which is also so once it has been reopened.
Result<msg::Showing, Problem> await_wound_up(client::Client& client, const std::string& name);
Result<msg::Showing, Problem> await_archived(client::Client& client, const std::string& name);

}  // namespace usher::api
