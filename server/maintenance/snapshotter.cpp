#include "server/maintenance/snapshotter.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "persistence/disk/posix_disk.hpp"
#include "persistence/snapshots/snapshot.hpp"
#include "server/logging.hpp"

namespace usher::server {
namespace {

// The child prints its warnings, a line each, and then "snapshot SEQUENCE BYTES".
Result<msg::Snapshot> read_child_report(const std::string& output) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    std::string word;
    msg::Snapshot taken;
    if (std::istringstream(line) >> word >> taken.sequence >> taken.bytes && word == "snapshot") {
      return taken;
    }
    log_warning(line);
  }
  return Error{"its process ended without a result"};
}

// Returns an error number.
int spawn_with_output(std::vector<std::string> words, int output, pid_t& child) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  // A client's socket that stayed open in the child could not be closed by the server.
  ::posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  // The server blocks the signals that stop it, and the child would inherit that.
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t none;
  ::sigemptyset(&none);
  ::posix_spawnattr_setsigmask(&attributes, &none);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  const int error =
      ::posix_spawn(&child, arguments.front(), &files, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return error;
}

// Each of these is a courtesy to the server, so the snapshot goes on if one is refused.
void yield_to_server() {
  constexpr int kNiceness = 10;
  // From <linux/ioprio.h>, some versions of which do not compile as C++.
  constexpr int kIoPriorityOfProcess = 1;
  constexpr int kIdleIoClass = 3 << 13;
  ::prctl(PR_SET_NAME, "usher-snapshot");
  ::setpriority(PRIO_PROCESS, 0, std::max(kNiceness, ::getpriority(PRIO_PROCESS, 0)));
  ::syscall(SYS_ioprio_set, kIoPriorityOfProcess, 0, kIdleIoClass);
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

}  // namespace

SnapshotProcess::SnapshotProcess(std::vector<std::string> command) : command_(std::move(command)) {}

Result<void> SnapshotProcess::start(Sequence durable) {
  USHER_CHECK(child_ == 0);
  std::vector<std::string> words = command_;
  words.push_back(std::to_string(durable));
  // Unlike a pipe, a file in memory never makes the child wait.
  output_ = ::memfd_create("usher-snapshot-output", MFD_CLOEXEC);
  const int error = output_ < 0 ? errno : spawn_with_output(std::move(words), output_, child_);
  if (error == 0) return {};
  if (output_ >= 0) ::close(output_);
  child_ = 0;
  return Error{"its process could not be started: " + std::generic_category().message(error)};
}

std::optional<Result<msg::Snapshot>> SnapshotProcess::poll() {
  int status = 0;
  if (::waitpid(child_, &status, WNOHANG) == 0) return std::nullopt;
  child_ = 0;
  const std::string output = take_output();
  if (WIFSIGNALED(status)) {
    return Error{fmt::format("its process was ended by signal {}{} {}", WTERMSIG(status),
                             WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory." : ".",
                             output)};
  }
  if (WEXITSTATUS(status) != 0) return Error{output};
  return read_child_report(output);
}

void SnapshotProcess::cancel() {
  if (child_ == 0) return;
  ::kill(child_, SIGKILL);
  ::waitpid(std::exchange(child_, 0), nullptr, 0);
  ::close(output_);
}

std::string SnapshotProcess::take_output() {
  std::string text(std::size_t{64} << 10, '\0');
  const ssize_t size = ::pread(output_, text.data(), text.size(), 0);
  ::close(output_);
  text.resize(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  while (text.ends_with('\n')) text.pop_back();
  return text;
}

Result<std::string> run_snapshot_child(const std::string& folder, Sequence durable, pid_t parent,
                                       const persistence::SnapshotOptions& options) {
  // An orphan could meet the next server's snapshot. The parent may have died before the request.
  if (::prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || ::getppid() != parent) {
    return Error{"only a running server starts this command; use `usher snapshot`"};
  }
  yield_to_server();

  USHER_TRY_LET(disk,
                persistence::open_posix_disk(folder, persistence::FolderAccess::kBesideOwner));
  SystemClock clock;
  SystemRandom random;
  USHER_TRY_LET(report, persistence::take_snapshot(*disk, clock, random, durable, options));
  std::string text;
  for (const std::string& warning : report.warnings) text += warning + '\n';
  return text + fmt::format("snapshot {} {}\n", report.sequence, report.bytes);
}

}  // namespace usher::server
