#pragma once

#include <functional>
#include <string>

#include "base/result.hpp"
#include "server/settings.hpp"
#include "server/snapshotter.hpp"

namespace usher::server {

// Takes the data folder, recovers it, and serves until SIGTERM or SIGINT. Call it before the
// process has other threads. An error means that it did not start. At each SIGHUP it calls
// `read_access`, and keeps what it had if that fails.
Result<void> serve(const std::string& folder, Settings settings, Snapshotter& snapshotter,
                   const std::function<Result<Access>()>& read_access);

// Two fifths of the usable memory, because a snapshot's process needs as much again.
std::uint64_t default_memory_limit_bytes();

}  // namespace usher::server
