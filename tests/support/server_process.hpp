// Runs the real executable. A test that uses these needs add_dependencies(NAME_test usher).
#pragma once

#include <csignal>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "client/cpp/transport/address.hpp"
#include "tests/support/temp_folder.hpp"

namespace usher::testing {

// Waits for something that another process does.
bool holds_within_a_minute(const std::function<bool()>& condition);

// One run of `usher`, with an empty environment. The kernel kills it if the thread that started it
// ends, so that a crashed test leaves nothing behind.
class UsherProcess {
 public:
  // `max_open_files`, unless 0, is both its soft and its hard limit.
  explicit UsherProcess(std::vector<std::string> arguments,
                        std::vector<std::string> environment = {}, unsigned max_open_files = 0);
  UsherProcess(const UsherProcess&) = delete;
  UsherProcess& operator=(const UsherProcess&) = delete;
  ~UsherProcess();

  pid_t pid() const { return pid_; }
  bool running();
  // Returns the exit code, or 128 plus the signal. A process that takes over a minute is killed.
  int wait();
  int stop(int signal);

  // All that it has written so far.
  std::string output() const;
  std::string errors() const;

 private:
  int output_fd_;
  int errors_fd_;
  pid_t pid_ = -1;
  std::optional<int> exit_code_;
};

// `usher serve` on a free loopback port, in a temporary folder that goes with this object.
// Throws if the server does not come up.
class ServerProcess {
 public:
  explicit ServerProcess(std::vector<std::string> extra_arguments = {},
                         unsigned max_open_files = 0);
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;

  // Starts a stopped server again on the same data. With port 0, the port will differ.
  void start(std::uint16_t port = 0);
  // Returns the exit code.
  int stop(int signal = SIGTERM) { return process_->stop(signal); }
  void kill() { stop(SIGKILL); }

  const client::Address& address() const { return address_; }
  // For the test's own files.
  const std::filesystem::path& folder() const { return folder_.path(); }
  std::filesystem::path data_folder() const { return folder() / "data"; }
  UsherProcess& process() { return *process_; }

 private:
  std::vector<std::string> extra_arguments_;
  unsigned max_open_files_;
  TempFolder folder_;
  std::optional<UsherProcess> process_;
  client::Address address_;
};

}  // namespace usher::testing
