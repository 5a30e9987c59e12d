#include "tests/support/server_process.hpp"

#include <array>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace usher::testing {
namespace {

std::vector<char*> c_strings(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string captured_text(int fd) {
  std::string text;
  std::array<char, 65536> chunk{};
  while (true) {
    const ssize_t count = ::pread(fd, chunk.data(), chunk.size(), std::ssize(text));
    if (count <= 0) return text;
    text.append(chunk.data(), count);
  }
}

}  // namespace

bool holds_within_a_minute(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

UsherProcess::UsherProcess(std::vector<std::string> arguments, std::vector<std::string> environment,
                           unsigned max_open_files)
    : output_fd_(::memfd_create("output", MFD_CLOEXEC)),
      errors_fd_(::memfd_create("errors", MFD_CLOEXEC)) {
  USHER_CHECK(output_fd_ >= 0 && errors_fd_ >= 0);
  arguments.insert(arguments.begin(), USHER_EXECUTABLE);
  const std::vector<char*> argv = c_strings(arguments);
  const std::vector<char*> envp = c_strings(environment);
  const pid_t parent = ::getpid();
  pid_ = ::fork();
  USHER_CHECK(pid_ >= 0);
  if (pid_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::dup2(output_fd_, STDOUT_FILENO);
  ::dup2(errors_fd_, STDERR_FILENO);
  const rlimit files{max_open_files, max_open_files};
  if (max_open_files != 0) ::setrlimit(RLIMIT_NOFILE, &files);
  if (::getppid() == parent) ::execve(argv[0], argv.data(), envp.data());
  ::_exit(127);
}

UsherProcess::~UsherProcess() {
  stop(SIGKILL);
  ::close(output_fd_);
  ::close(errors_fd_);
}

bool UsherProcess::running() {
  int status = 0;
  if (!exit_code_ && ::waitpid(pid_, &status, WNOHANG) == pid_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !exit_code_;
}

int UsherProcess::wait() {
  while (!holds_within_a_minute([&] { return !running(); })) ::kill(pid_, SIGKILL);
  return *exit_code_;
}

int UsherProcess::stop(int signal) {
  if (running()) ::kill(pid_, signal);
  return wait();
}

std::string UsherProcess::output() const { return captured_text(output_fd_); }
std::string UsherProcess::errors() const { return captured_text(errors_fd_); }

ServerProcess::ServerProcess(std::vector<std::string> extra_arguments, unsigned max_open_files)
    : extra_arguments_(std::move(extra_arguments)), max_open_files_(max_open_files) {
  start();
}

void ServerProcess::start(std::uint16_t port) {
  std::vector<std::string> arguments{"serve", "--data", data_folder(), "--listen",
                                     "127.0.0.1:" + std::to_string(port)};
  arguments.insert(arguments.end(), extra_arguments_.begin(), extra_arguments_.end());
  process_.emplace(arguments, std::vector<std::string>(), max_open_files_);
  const std::string mark = "listening on 127.0.0.1:";
  address_ = {"127.0.0.1", 0};
  holds_within_a_minute([&] {
    const std::string log = process_->errors();
    const std::size_t at = log.find(mark);
    if (log.find('\n', at) == std::string::npos) return !process_->running();
    address_.port = static_cast<std::uint16_t>(std::stoul(log.substr(at + mark.size())));
    return true;
  });
  if (address_.port == 0) throw std::runtime_error("no server came up: " + process_->errors());
}

}  // namespace usher::testing
