// The only file that knows spdlog.
#include "server/logging.hpp"

#include <cstdlib>
#include <memory>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace usher::server {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("usher", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
    return made;
  }();
  return instance;
}

}  // namespace

void log_info(std::string_view message) { logger().log(spdlog::level::info, message); }

void log_warning(std::string_view message) { logger().log(spdlog::level::warn, message); }

void silence_log() { logger().set_level(spdlog::level::critical); }

void log_and_die(std::string_view message) {
  logger().log(spdlog::level::critical, message);
  // No destructor runs. The simulator has a handler that names its seed.
  std::quick_exit(EXIT_FAILURE);
}

}  // namespace usher::server
