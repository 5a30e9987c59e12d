// The process around a server: its signals, its limits and its data folder. For the main thread.
#pragma once

#include <functional>
#include <string>

#include "base/result.hpp"
#include "persistence/store.hpp"
#include "server/server.hpp"

namespace usher::server {

using ReadAccess = std::function<Result<Access>()>;

// Takes the data folder, recovers it, and serves until SIGTERM or SIGINT. Call it before the
// process has other threads. An error means that it did not start. At each SIGHUP it calls
// `read_access`, and keeps what it had if that fails.
Result<void> serve(const std::string& folder, ServerSettings settings, Snapshotter& snapshotter,
                   const ReadAccess& read_access);

// The steps of serve(), for whatever else runs a server. The first two must come before the
// process has other threads.
Result<void> prepare_to_serve(ServerSettings& settings);
void hold_stop_signals();
// SIGTERM, SIGINT or SIGHUP, or 0 if none came in that time.
int wait_for_signal(Duration wait);
void log_recovery(const persistence::Store& store, std::chrono::duration<double> took);
// False if `current` stays as it was.
bool reload_access(Access& current, const ReadAccess& read_access);
void log_reload(const Access& access);

// Two fifths of what the system leaves of it, because a snapshot's process needs as much again.
std::uint64_t default_memory_limit_bytes(std::uint64_t usable_bytes);

}  // namespace usher::server
