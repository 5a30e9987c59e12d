#include "server/serve.hpp"

#include <csignal>
#include <initializer_list>
#include <utility>

#include <fmt/format.h>
#include <pthread.h>

#include "gateway/tcp_transport.hpp"
#include "persistence/disk/posix_disk.hpp"
#include "schemas/cpp/version.hpp"
#include "server/logging.hpp"
#include "server/machine.hpp"

namespace usher::server {
namespace {

// Clients must not take the descriptors that the journal needs for its next segment.
void fit_connections_to_descriptors(gateway::GatewayLimits& limits) {
  constexpr std::uint64_t kOwnDescriptors = 48;
  const std::uint64_t descriptors = raise_descriptor_limit();
  if (descriptors >= limits.connections + limits.refused_connections + kOwnDescriptors) return;
  const std::uint64_t spare = std::max(descriptors, kOwnDescriptors + 2) - kOwnDescriptors;
  limits.refused_connections = spare / 16 + 1;
  limits.connections = std::min(limits.connections, spare - limits.refused_connections);
  log_warning(fmt::format("only {} connections fit in {} open files; raise `ulimit -n` for more",
                          limits.connections, descriptors));
}

sigset_t signal_set(std::initializer_list<int> numbers) {
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int number : numbers) ::sigaddset(&signals, number);
  return signals;
}

// Threads started later inherit the mask.
void block_signals(std::initializer_list<int> numbers) {
  const sigset_t signals = signal_set(numbers);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

Result<void> check_stands_alone(persistence::Disk& disk) {
  if (!disk.open(persistence::kShardFile, persistence::OpenMode::kRead)) return {};
  return Error{
      fmt::format("{} belongs to a shard, and alone it would sell the same seats again: give "
                  "--etcd and --shard. "
                  "If the shard is gone for good, delete {}",
                  disk.folder(), disk.path(persistence::kShardFile))};
}

// A slip in a file must not remove a running server's protection, or shut out its plain clients.
Result<void> check_reload(const Access& before, const Access& after) {
  if (!before.tokens.empty() && after.tokens.empty()) {
    return Error{"removing the last token takes a restart"};
  }
  if (before.tls.has_value() != after.tls.has_value()) {
    return Error{"turning TLS on or off takes a restart"};
  }
  return {};
}

}  // namespace

Result<void> prepare_to_serve(ServerSettings& settings) {
  // A log that nobody reads, or a limit on file size, must give an error and not a signal.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Were it inherited as ignored, a snapshot's exit status would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  // A reload asked for during recovery waits until the server runs.
  block_signals({SIGHUP});

  USHER_TRY_LET(is_loopback, gateway::TcpTransport::is_loopback(settings.host, settings.port));
  USHER_TRY(check_exposure(settings.access, settings.host, is_loopback));
  fit_connections_to_descriptors(settings.gateway);
  return {};
}

void hold_stop_signals() { block_signals({SIGTERM, SIGINT}); }

int wait_for_signal(Duration wait) {
  const sigset_t signals = signal_set({SIGTERM, SIGINT, SIGHUP});
  const timespec timeout{wait.count() / 1000, wait.count() % 1000 * 1'000'000};
  const int received = std::max(::sigtimedwait(&signals, nullptr, &timeout), 0);
  if (received == SIGTERM || received == SIGINT) {
    log_info(fmt::format("stopping on {}", received == SIGINT ? "SIGINT" : "SIGTERM"));
  }
  return received;
}

void log_recovery(const persistence::Store& store, std::chrono::duration<double> took) {
  const persistence::RecoveryReport& report = store.report;
  for (const std::string& warning : report.warnings) log_warning(warning);
  log_info(fmt::format("Usher {} {} the store {} in {}", release_version(),
                       report.created ? "created" : "opened", to_string(report.store_id),
                       store.disk->folder()));
  if (report.created) return;
  log_info(fmt::format("recovered to sequence {} in {:.2f} s: {} decisions replayed after {}",
                       report.sequence, took.count(), report.sequence - report.snapshot_sequence,
                       report.snapshot_sequence == 0
                           ? "no snapshot"
                           : fmt::format("the snapshot at {}", report.snapshot_sequence)));
}

bool reload_access(Access& current, const ReadAccess& read_access) {
  const Result<Access> fresh = read_access();
  const Result<void> allowed = fresh ? check_reload(current, *fresh) : fresh.error();
  if (!allowed) {
    log_warning("nothing was reloaded: " + allowed.error().message);
    return false;
  }
  current = *fresh;
  return true;
}

void log_reload(const Access& access) {
  log_info(fmt::format("reloaded {} token{}{}; other settings change only at a restart",
                       access.tokens.size(), access.tokens.size() == 1 ? "" : "s",
                       access.tls ? " and the certificate" : ""));
}

Result<void> serve(const std::string& folder, ServerSettings settings, Snapshotter& snapshotter,
                   const ReadAccess& read_access) {
  USHER_TRY(prepare_to_serve(settings));
  SystemClock clock;
  SystemRandom random;
  const auto began = clock.boot();
  USHER_TRY_LET(disk, persistence::open_posix_disk(folder, persistence::FolderAccess::kOwner));
  USHER_TRY(check_stands_alone(*disk));
  USHER_TRY_LET(store, persistence::open_store(*disk, clock, random, settings.store));
  log_recovery(store, clock.boot() - began);

  // Until here they simply end the process, which recovery is safe against.
  hold_stop_signals();
  USHER_TRY_LET(server, Server::start(settings, std::move(store), clock, snapshotter));
  for (int received = 0; received == 0 || received == SIGHUP;) {
    received = wait_for_signal(std::chrono::hours(1));
    if (received != SIGHUP || !reload_access(settings.access, read_access)) continue;
    server->set_access(settings.access);
    log_reload(settings.access);
  }
  return {};
}

std::uint64_t default_memory_limit_bytes(std::uint64_t usable_bytes) {
  constexpr std::uint64_t kForTheSystem = std::uint64_t{64} << 20;
  return (usable_bytes - std::min(kForTheSystem, usable_bytes / 4)) / 5 * 2;
}

}  // namespace usher::server
