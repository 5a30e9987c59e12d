#include "server/serve.hpp"

#include <csignal>
#include <initializer_list>
#include <utility>

#include <fmt/format.h>
#include <pthread.h>

#include "gateway/tcp_transport.hpp"
#include "persistence/posix_disk.hpp"
#include "schemas/version.hpp"
#include "server/logging.hpp"
#include "server/machine.hpp"
#include "server/server.hpp"

namespace usher::server {
namespace {

void log_recovery(const std::string& folder, const persistence::RecoveryReport& report,
                  std::chrono::duration<double> took) {
  for (const std::string& warning : report.warnings) log_warning(warning);
  log_info(fmt::format("Usher {} {} the store {} in {}", release_version(),
                       report.created ? "created" : "opened", to_string(report.store_id), folder));
  if (report.created) return;
  log_info(fmt::format("recovered to sequence {} in {:.2f} s: {} decisions replayed after {}",
                       report.sequence, took.count(), report.sequence - report.snapshot_sequence,
                       report.snapshot_sequence == 0
                           ? "no snapshot"
                           : fmt::format("the snapshot at {}", report.snapshot_sequence)));
}

// Clients must not take the descriptors that the journal needs for its next segment.
void fit_connections_to_descriptors(gateway::Limits& limits) {
  constexpr std::uint64_t kOwnDescriptors = 48;
  const std::uint64_t descriptors = raise_descriptor_limit();
  if (descriptors >= limits.connections + limits.refused_connections + kOwnDescriptors) return;
  const std::uint64_t spare = std::max(descriptors, kOwnDescriptors + 2) - kOwnDescriptors;
  limits.refused_connections = spare / 16 + 1;
  limits.connections = std::min(limits.connections, spare - limits.refused_connections);
  log_warning(fmt::format("only {} connections fit in {} open files; raise `ulimit -n` for more",
                          limits.connections, descriptors));
}

// Threads started later inherit the mask.
sigset_t block_signals(std::initializer_list<int> numbers) {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int number : numbers) ::sigaddset(&signals, number);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

void reload_access(Server& server, Access& current, const Result<Access>& fresh) {
  const Result<void> allowed = fresh ? check_reload(current, *fresh) : fresh.error();
  if (!allowed) {
    log_warning("nothing was reloaded: " + allowed.error().message);
    return;
  }
  current = *fresh;
  server.set_access(current);
  log_info(fmt::format("reloaded {} tokens{}; other settings change only at a restart",
                       current.tokens.size(), current.tls ? " and the certificate" : ""));
}

}  // namespace

Result<void> serve(const std::string& folder, Settings settings, Snapshotter& snapshotter,
                   const std::function<Result<Access>()>& read_access) {
  // A log that nobody reads, or a limit on file size, must give an error and not a signal.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Were it inherited as ignored, a snapshot's exit status would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  // A reload asked for during recovery waits until the server runs.
  block_signals({SIGHUP});

  const Result<bool> is_loopback = gateway::TcpTransport::is_loopback(settings.host, settings.port);
  USHER_TRY(is_loopback);
  USHER_TRY(check_exposure(settings.access, settings.host, *is_loopback));

  SystemClock clock;
  SystemRandom random;
  const auto began = clock.boot();
  const auto disk = persistence::open_posix_disk(folder, persistence::FolderAccess::kOwner);
  USHER_TRY(disk);
  auto store = persistence::open_store(**disk, clock, random, settings.store);
  USHER_TRY(store);
  log_recovery(folder, store->report, clock.boot() - began);
  fit_connections_to_descriptors(settings.gateway);

  // Until here the first two simply end the process, which recovery is safe against.
  const sigset_t signals = block_signals({SIGTERM, SIGINT, SIGHUP});

  const auto server = Server::start(settings, std::move(*store), clock, snapshotter);
  USHER_TRY(server);
  int received = 0;
  while (::sigwait(&signals, &received) == 0 && received == SIGHUP) {
    reload_access(**server, settings.access, read_access());
  }
  log_info(fmt::format("stopping on {}", received == SIGINT ? "SIGINT" : "SIGTERM"));
  return {};
}

std::uint64_t default_memory_limit_bytes() { return usable_memory_bytes() / 5 * 2; }

}  // namespace usher::server
