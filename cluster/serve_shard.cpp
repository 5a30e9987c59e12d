// The life of a shard's process: join, then open the folder and serve, again after each deposition.
#include "cluster/serve_shard.hpp"

#include <algorithm>
#include <csignal>

#include <unistd.h>

#include "cluster/member.hpp"
#include "cluster/routing/routing_proxy.hpp"
#include "cluster/shard_map.hpp"
#include "persistence/disk/posix_disk.hpp"
#include "server/logging.hpp"

namespace usher::cluster {
namespace {

using Next = Member::Step::Next;

std::string advertised_address(const ClusterSettings& settings,
                               const server::ServerSettings& server) {
  if (!settings.advertise.empty()) return settings.advertise;
  std::array<char, 256> name{};
  const bool is_wildcard = server.host == "0.0.0.0" || server.host == "::";
  const bool is_named = is_wildcard && ::gethostname(name.data(), name.size() - 1) == 0;
  return client::to_string({is_named ? name.data() : server.host, server.port});
}

class ShardProcess {
 public:
  ShardProcess(Node& node, server::ServerSettings settings, server::Snapshotter& snapshotter,
               const server::ReadAccess& read_access)
      : node_(node),
        settings_(std::move(settings)),
        snapshotter_(snapshotter),
        read_access_(read_access) {
    node_.replica.proxy = &proxy_;
  }

  Result<void> run() {
    USHER_TRY(join());
    while (!is_stopping()) {
      USHER_TRY_LET(next, serve_once());
      if (next == Next::copy_from_leader) copy_from_leader();
    }
    return {};
  }

 private:
  // Waits for a signal to stop. One to reload is noted for when a server runs.
  bool is_stopping(Duration wait = {}) {
    const int signal = stopping_ ? 0 : server::wait_for_signal(wait);
    wants_reload_ = wants_reload_ || signal == SIGHUP;
    return stopping_ = stopping_ || (signal != 0 && signal != SIGHUP);
  }

  // A folder that has joined before starts without etcd, and so can say that it has no quorum.
  Result<void> join() {
    USHER_TRY_LET(is_member, node_.folder.read_membership());
    for (Duration wait{0}; !is_member && !is_stopping(wait); wait = Duration(100)) {
      const auto read = node_.etcd.transact({.then = {KeyStep::get(node_.keys.identity())}});
      if (!read && node_.etcd.was_denied()) return read.error();
      node_.note(read ? nullptr : &read.error());
      if (!read) continue;
      return node_.folder.join(std::string(read->value(0)), node_.etcd, node_.replica.directory);
    }
    return {};
  }

  Result<Next> serve_once() {
    server::Replica& replica = node_.replica;
    const auto began = node_.clock.boot();
    USHER_TRY_LET(store, node_.folder.open());
    server::log_recovery(store, node_.clock.boot() - began);
    auto shared = std::make_unique<SharedLog>(
        std::move(store.log), Etcd(node_.access, node_.settings.lease / 2), node_.keys,
        node_.settings.patience(), replica, node_.clock);
    SharedLog& log = *shared;
    store.log = std::move(shared);

    replica.leads = replica.deposed = false;
    replica.has_quorum = !node_.is_failure_logged;
    replica.log_full_at_bytes = 0;
    replica.inbox.set({});
    replica.leader.set("");
    USHER_TRY_LET(server, server::Server::start(settings_, std::move(store), node_.clock,
                                                snapshotter_, &replica));
    settings_.port = server->port();
    settings_.metrics.port = server->metrics_port();
    node_.address = advertised_address(node_.settings, settings_);
    proxy_.set_address(node_.address);
    Member member(node_, *server, log);
    return drive(member, *server);
  }

  Result<Next> drive(Member& member, server::Server& server) {
    std::string secret;
    for (Duration wait{0}; !is_stopping(wait);) {
      USHER_TRY_LET(step, member.step());
      if (step.next != Next::go_on) return step.next;
      wait = step.wait;
      const bool reloaded = std::exchange(wants_reload_, false) &&
                            server::reload_access(settings_.access, read_access_);
      if (std::exchange(secret, node_.identity.secret) != node_.identity.secret || reloaded) {
        server.set_access(with_peer_token(settings_.access));
      }
      if (reloaded) server::log_reload(settings_.access);
    }
    member.hand_over();
    return Next::go_on;
  }

  // A server without tokens lets everyone in as it is.
  server::Access with_peer_token(server::Access access) const {
    if (access.tokens.empty() || node_.identity.secret.empty()) return access;
    access.tokens.push_back(
        {"peer", msg::Role::admin, gateway::hash_secret(node_.identity.secret)});
    return access;
  }

  void copy_from_leader() {
    const std::string leader = node_.replica.leader.get();
    server::log_info("copying the shard's state from " + leader);
    auto peer = Peer::open(leader, node_.identity, node_.peer_tls);
    const Result<void> copied =
        peer ? node_.folder.copy_from(*peer, [this] { return is_stopping(); })
             : Error{peer.error().message};
    if (copied) return;
    server::log_warning("the copy failed, and will be tried again: " + copied.error().message);
    is_stopping(std::chrono::seconds(1));
  }

  Node& node_;
  server::ServerSettings settings_;
  server::Snapshotter& snapshotter_;
  const server::ReadAccess& read_access_;
  RoutingProxy proxy_{node_.replica, node_.peer_tls, settings_.gateway};
  bool stopping_ = false;
  bool wants_reload_ = false;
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

  SystemClock clock;
  const Keys keys(settings.etcd.prefix, settings.shard);
  ShardFolder shard_folder(*disk, keys, server_settings.store, clock);
  EtcdDirectory directory(Etcd(access, settings.lease / 2), keys, clock);
  server::Replica replica{settings.shard, directory};
  Node node{settings, access, keys, clock, shard_folder, replica};
  if (server_settings.access.tls) {
    USHER_TRY_LET(tls, TlsContext::for_client(settings.peer_ca_file));
    node.peer_tls = std::move(tls);
  }
  return ShardProcess(node, std::move(server_settings), snapshotter, read_access).run();
}

}  // namespace usher::cluster
