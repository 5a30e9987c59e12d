#include "web/access_log.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include "base/clock.hpp"
#include "base/text_file.hpp"

namespace usher::web {
namespace {

constexpr std::string_view kStandardOutput = "-";
// Some 25,000 lines, which is many rounds at the gateway's full speed.
constexpr std::size_t kMostUnwrittenBytes = std::size_t{4} << 20;
constexpr std::chrono::milliseconds kWriteRound{50};
constexpr int kReaderPatienceMs = 1000;
constexpr std::chrono::minutes kLossWarningInterval{1};

Result<int> open_log_file(const std::string& path) {
  // Addresses are personal data. Without O_NONBLOCK, a FIFO would be waited for until it is read.
  const int fd =
      path == kStandardOutput
          ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
          : ::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0640);
  if (fd < 0) return file_error("open the access log", path);
  return fd;
}

// A caller may send any word as the method.
std::string_view known_method(std::string_view method) {
  static constexpr std::array<std::string_view, 7> kKnown{"GET",   "POST",   "HEAD",   "PUT",
                                                          "PATCH", "DELETE", "OPTIONS"};
  return std::ranges::find(kKnown, method) != kKnown.end() ? method : "-";
}

}  // namespace

Result<std::shared_ptr<AccessLog>> AccessLog::open(const std::string& path, Warn warn) {
  USHER_TRY_LET(fd, open_log_file(path));
  return std::shared_ptr<AccessLog>(new AccessLog(path, fd, std::move(warn)));
}

AccessLog::AccessLog(std::string path, int fd, Warn warn)
    : path_(std::move(path)),
      fd_(fd),
      warn_(std::move(warn)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

AccessLog::~AccessLog() {
  thread_ = {};
  ::close(fd_);
}

void AccessLog::add(const Ip& address, std::string_view method, const AccessEntry& entry) {
  const std::chrono::duration<double, std::milli> took =
      std::chrono::steady_clock::now() - entry.begun_at;
  const std::string line =
      fmt::format(R"({{"time":"{}","address":"{}","method":"{}","route":"{}","status":{},)"
                  R"("bytes":{},"duration_ms":{:.3f},"caller":"{}"}})"
                  "\n",
                  format_instant(SystemClock().wall()), format_ip(address), known_method(method),
                  entry.route, entry.status, entry.bytes, took.count(), entry.caller);
  const std::scoped_lock lock(mutex_);
  if (unwritten_.size() >= kMostUnwrittenBytes) {
    ++dropped_;
    return;
  }
  if (unwritten_.empty()) wake_.notify_one();
  unwritten_ += line;
}

Result<void> AccessLog::reopen() {
  USHER_TRY_LET(fresh, open_log_file(path_));
  // The number stays, so the writing thread need not know.
  Result<void> swapped;
  if (::dup3(fresh, fd_, O_CLOEXEC) < 0) swapped = file_error("reopen the access log", path_);
  ::close(fresh);
  return swapped;
}

void AccessLog::run(const std::stop_token& stop) {
  std::string batch;
  std::size_t lost = 0;
  std::string cause;
  std::chrono::steady_clock::time_point next_warning;
  for (bool is_last = false; !is_last; batch.clear()) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, stop, [&] { return !unwritten_.empty(); });
    wake_.wait_for(lock, stop, kWriteRound, [] { return false; });
    is_last = stop.stop_requested();
    batch.swap(unwritten_);
    if (dropped_ > 0) cause = "it is not taken fast enough";
    lost += std::exchange(dropped_, 0);
    lock.unlock();

    std::string_view rest = batch;
    if (const Result<void> written = write(rest, stop); !written) {
      lost += std::ranges::count(rest, '\n');
      cause = written.error().message;
    }
    const auto now = std::chrono::steady_clock::now();
    if (lost == 0 || (now < next_warning && !is_last)) continue;
    warn_(fmt::format("the access log has lost {} lines: {}", std::exchange(lost, 0), cause));
    next_warning = now + kLossWarningInterval;
  }
}

Result<void> AccessLog::write(std::string_view& lines, const std::stop_token& stop) {
  while (!lines.empty()) {
    pollfd output{.fd = fd_, .events = POLLOUT};
    if (::poll(&output, 1, kReaderPatienceMs) <= 0) {
      if (stop.stop_requested()) return Error{"nobody reads it"};
      continue;
    }
    // A pipe that is ready takes this much whole and at once. After a line that was cut short, the
    // first piece only ends it.
    const std::string_view piece =
        is_mid_line_ ? "\n" : lines.substr(0, lines.substr(0, PIPE_BUF).rfind('\n') + 1);
    const ssize_t written = ::write(fd_, piece.data(), piece.size());
    if (written < 0 && errno != EAGAIN && errno != EINTR) return file_error("write", path_);
    if (written <= 0 || std::exchange(is_mid_line_, false)) continue;
    is_mid_line_ = piece[written - 1] != '\n';
    // A line that was cut short is written again.
    lines.remove_prefix(piece.substr(0, written).rfind('\n') + 1);
  }
  return {};
}

}  // namespace usher::web
