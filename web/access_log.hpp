// One line of JSON for each request. A line holds only numbers and the gateway's own words, so it
// can neither leak what a caller sent nor be forged by it. Thread-safe.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "base/result.hpp"
#include "web/auth/ip.hpp"

namespace usher::web {

// What is found out about a request while it is served. The texts are never the caller's.
struct AccessEntry {
  std::chrono::steady_clock::time_point begun_at;
  // As the catalogue has it, with its placeholders.
  std::string_view route = "-";
  std::string_view caller = "anonymous";
  int status = 0;
  // Sent, with the head.
  std::size_t bytes = 0;
};

class AccessLog {
 public:
  using Warn = std::function<void(std::string_view)>;

  // Appends to the file, or writes to standard output if the path is "-". It starts a thread, which
  // calls `warn` about lines that are lost. SIGPIPE must be ignored.
  static Result<std::shared_ptr<AccessLog>> open(const std::string& path, Warn warn);

  AccessLog(const AccessLog&) = delete;
  AccessLog& operator=(const AccessLog&) = delete;
  // Writes what is left, unless the reader has stopped taking it.
  ~AccessLog();

  // It never waits for the file: while too much is unwritten, lines are counted and dropped.
  void add(const Ip& address, std::string_view method, const AccessEntry& entry);
  // For after the file was renamed. On an error the old one stays in use.
  Result<void> reopen();

 private:
  AccessLog(std::string path, int fd, Warn warn);

  void run(const std::stop_token& stop);
  // Removes from `lines` what it has written.
  Result<void> write(std::string_view& lines, const std::stop_token& stop);

  const std::string path_;
  const int fd_;
  const Warn warn_;
  // For the writing thread: a write ended inside a line.
  bool is_mid_line_ = false;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::string unwritten_;
  std::size_t dropped_ = 0;
  std::jthread thread_;
};

}  // namespace usher::web
