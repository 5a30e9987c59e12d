#include "cli/process.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <system_error>

#include <poll.h>
#include <unistd.h>

namespace usher::cli {
namespace {

std::string_view first_piece(std::string_view lines) {
  std::size_t last = lines.substr(0, PIPE_BUF).rfind('\n');
  if (last == std::string_view::npos) last = std::min(lines.find('\n'), lines.size() - 1);
  return lines.substr(0, last + 1);
}

}  // namespace

sigset_t block_signals(std::initializer_list<int> numbers) {
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int number : numbers) ::sigaddset(&signals, number);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

Result<bool> write_lines(std::string_view lines) {
  pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT};
  if (lines.empty())
    return ::poll(&output, 1, 0) <= 0 || (output.revents & (POLLERR | POLLHUP)) == 0;
  while (!lines.empty()) {
    const std::string_view piece = first_piece(lines);
    const ssize_t written = ::write(STDOUT_FILENO, piece.data(), piece.size());
    if (written >= 0) {
      lines.remove_prefix(written);
    } else if (errno == EPIPE || errno == ECONNRESET) {
      return false;
    } else if (errno == EAGAIN) {
      ::poll(&output, 1, -1);
    } else if (errno != EINTR) {
      return Error{"the output cannot be written: " + std::generic_category().message(errno)};
    }
  }
  return true;
}

}  // namespace usher::cli
