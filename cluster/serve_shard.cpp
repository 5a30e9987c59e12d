// Runs a shard's process on a real machine.
#include "cluster/serve_shard.hpp"

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "cluster/etcd/grpc_etcd.hpp"
#include "cluster/routing/routing_proxy.hpp"
#include "cluster/shard_process.hpp"
#include "persistence/disk/posix_disk.hpp"

namespace usher::cluster {
namespace {

class ThreadRoutine final : public Routine {
 public:
  ThreadRoutine(Duration first_pause, Host::Turn turn)
      : thread_([first_pause, turn = std::move(turn)](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any sleep;
          const auto is_stopped = [&] { return stop.stop_requested(); };
          std::optional pause = first_pause;
          while (pause && !sleep.wait_for(lock, stop, *pause, is_stopped)) pause = turn();
        }) {}

 private:
  std::jthread thread_;
};

class SystemHost final : public Host {
 public:
  SystemHost(EtcdAccess access, std::optional<TlsContext> peer_tls,
             server::Snapshotter& snapshotter)
      : access_(std::move(access)), peer_tls_(std::move(peer_tls)), snapshotter_(snapshotter) {}

  Clock& clock() override { return clock_; }
  Random& random() override { return random_; }

  std::unique_ptr<Etcd> connect_to_etcd(Duration timeout) override {
    return std::make_unique<GrpcEtcd>(access_, timeout);
  }

  Result<Peer, client::Failure> connect_to_peer(const std::string& address,
                                                const ShardIdentity& identity) override {
    const auto parsed = client::parse_address(address);
    if (!parsed) return client::Failure::not_done(parsed.error().message);
    USHER_TRY_LET(opened, client::Connection::open(*parsed, client::deadline_in(kPeerTime),
                                                   {kProtocolVersion, identity.secret}, peer_tls_));
    if (opened.welcome().store != identity.store.id) {
      return client::Failure::not_done(address + " holds another store: check its --advertise");
    }
    return Peer([connection = std::make_shared<client::Connection>(std::move(opened))](
                    msg::Operation operation) {
      return connection->ask(std::move(operation), client::deadline_in(kPeerTime));
    });
  }

  Result<std::unique_ptr<server::Server>> start_server(const server::ServerSettings& settings,
                                                       persistence::Store store,
                                                       server::Replica& replica) override {
    return server::Server::start(settings, std::move(store), clock_, snapshotter_, &replica);
  }

  std::unique_ptr<Routine> repeat(Duration first_pause, Turn turn) override {
    return std::make_unique<ThreadRoutine>(first_pause, std::move(turn));
  }

  int wait_for_signal(Duration wait) override { return server::wait_for_signal(wait); }

 private:
  const EtcdAccess access_;
  const std::optional<TlsContext> peer_tls_;
  server::Snapshotter& snapshotter_;
  SystemClock clock_;
  SystemRandom random_;
};

}  // namespace

Result<void> check_settings(const ClusterSettings& settings) {
  if (settings.shard.empty() != settings.etcd.endpoints.empty()) {
    return Error{"--etcd and --shard go together"};
  }
  const bool is_plain = std::ranges::all_of(settings.shard, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '.' || letter == '_' || letter == '-';
  });
  if (!is_plain || settings.shard.size() > 64) {
    return Error{"--shard: give up to 64 letters, digits, '.', '_' and '-'"};
  }
  USHER_TRY(EtcdAccess::load(settings.etcd));
  if (!settings.peer_ca_file.empty()) USHER_TRY(TlsContext::for_client(settings.peer_ca_file));
  return {};
}

Result<void> serve_shard(const std::string& folder, server::ServerSettings server_settings,
                         const ClusterSettings& settings, server::Snapshotter& snapshotter,
                         const server::ReadAccess& read_access) {
  USHER_TRY(server::prepare_to_serve(server_settings));
  // Before gRPC starts its threads, which would otherwise take these signals.
  server::hold_stop_signals();
  USHER_TRY_LET(access, EtcdAccess::load(settings.etcd));
  USHER_TRY_LET(disk, persistence::open_posix_disk(folder, persistence::FolderAccess::kOwner));

  std::optional<TlsContext> peer_tls;
  if (server_settings.access.tls) {
    USHER_TRY_LET(tls, TlsContext::for_client(settings.peer_ca_file));
    peer_tls = std::move(tls);
  }
  SystemHost host(std::move(access), peer_tls, snapshotter);
  ShardProcess process(host, *disk, settings, std::move(server_settings), read_access);
  RoutingProxy proxy(process.replica(), peer_tls, process.gateway_limits());
  process.replica().proxy = &proxy;
  return process.run([&](const std::string& address) { proxy.set_address(address); });
}

}  // namespace usher::cluster
