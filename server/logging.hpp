// Lines for the operator, on stderr. Thread-safe, and never called on the path of a request.
#pragma once

#include <string_view>

namespace usher::server {

void log_info(std::string_view message);
void log_warning(std::string_view message);

// For the simulator, whose servers would say the same things a million times.
void silence_log();

// Ends the process at once, with exit code 1. No other thread gets to finish anything.
[[noreturn]] void log_and_die(std::string_view message);

void die_if_disk_failed(const auto& result) {
  if (result) return;
  log_and_die(result.error().message +
              "; stopping, because what is on disk is no longer known. Nothing that was confirmed "
              "is lost: fix the disk and start the server again");
}

}  // namespace usher::server
