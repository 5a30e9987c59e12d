#include "cluster/shard_process.hpp"

#include <array>
#include <csignal>

#include <unistd.h>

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

}  // namespace

ShardProcess::ShardProcess(Host& host, persistence::Disk& disk, const ClusterSettings& settings,
                           server::ServerSettings server_settings, server::ReadAccess read_access)
    : settings_(std::move(server_settings)),
      read_access_(std::move(read_access)),
      keys_(settings.etcd.prefix, settings.shard),
      folder_(disk, keys_, settings_.store, host.clock(), host.random()),
      directory_(host.connect_to_etcd(settings.lease / 2), keys_, host.clock()),
      replica_{settings.shard, directory_},
      node_{settings, host, keys_, folder_, replica_} {}

Result<void> ShardProcess::run(const OnListening& on_listening) {
  USHER_TRY(join());
  while (!is_stopping()) {
    USHER_TRY_LET(next, serve_once(on_listening));
    if (next == Next::copy_from_leader) copy_from_leader();
  }
  return {};
}

// Waits for a signal to stop. One to reload is noted for when a server runs.
bool ShardProcess::is_stopping(Duration wait) {
  const int signal = stopping_ ? 0 : node_.host.wait_for_signal(wait);
  wants_reload_ = wants_reload_ || signal == SIGHUP;
  return stopping_ = stopping_ || (signal != 0 && signal != SIGHUP);
}

// A folder that has joined before starts without etcd, and so can say that it has no quorum.
Result<void> ShardProcess::join() {
  USHER_TRY_LET(is_member, folder_.read_membership());
  for (Duration wait{0}; !is_member && !is_stopping(wait); wait = Duration(100)) {
    const Result<void> allowed = node_.check_rights();
    const auto read = !allowed ? allowed.error()
                               : node_.etcd->transact({.then = {KeyStep::get(keys_.identity())}});
    const Result<void, JoinFailure> joined =
        read ? folder_.join(std::string(read->value(0)), *node_.etcd, replica_.directory)
             : JoinFailure(read.error(), true);
    if (!joined && (!joined.error().is_etcds || node_.etcd->was_denied())) return joined.error();
    node_.note(joined ? nullptr : &joined.error());
    if (joined) break;
  }
  return {};
}

Result<Next> ShardProcess::serve_once(const OnListening& on_listening) {
  const auto began = node_.clock.boot();
  USHER_TRY_LET(store, folder_.open());
  server::log_recovery(store, node_.clock.boot() - began);
  auto shared = std::make_unique<SharedLog>(std::move(store.log),
                                            node_.host.connect_to_etcd(node_.settings.lease / 2),
                                            keys_, node_.settings, replica_, node_.clock);
  SharedLog& log = *shared;
  store.log = std::move(shared);

  replica_.leads = replica_.deposed = false;
  replica_.has_quorum = !node_.is_failure_logged;
  replica_.log_full_at_bytes = 0;
  replica_.inbox.set({});
  replica_.leader.set("");
  USHER_TRY_LET(server, node_.host.start_server(settings_, std::move(store), replica_));
  settings_.port = server->port();
  settings_.metrics.port = server->metrics_port();
  node_.address = advertised_address(node_.settings, settings_);
  on_listening(node_.address);
  Member member(node_, *server, log);
  return drive(member, *server);
}

Result<Next> ShardProcess::drive(Member& member, server::Server& server) {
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
server::Access ShardProcess::with_peer_token(server::Access access) const {
  if (access.tokens.empty() || node_.identity.secret.empty()) return access;
  access.tokens.push_back({"peer", msg::Role::admin, gateway::hash_secret(node_.identity.secret)});
  return access;
}

void ShardProcess::copy_from_leader() {
  const std::string leader = replica_.leader.get();
  server::log_info("copying the shard's state from " + leader);
  auto peer = node_.host.connect_to_peer(leader, node_.identity);
  const Result<void> copied = peer ? folder_.copy_from(*peer, [this] { return is_stopping(); })
                                   : Error{peer.error().message};
  if (copied) return;
  server::log_warning("the copy failed, and will be tried again: " + copied.error().message);
  is_stopping(std::chrono::seconds(1));
}

}  // namespace usher::cluster
