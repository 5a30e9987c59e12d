#pragma once

#include <functional>
#include <string>

#include "cluster/member.hpp"
#include "cluster/shard_map.hpp"
#include "server/serve.hpp"

namespace usher::cluster {

// The life of a shard's process: join, then open the folder and serve, again after each deposition.
// It belongs to the main thread.
class ShardProcess {
 public:
  // Is told the advertised address each time that a server has started.
  using OnListening = std::function<void(const std::string& address)>;

  // The host, the disk and the cluster's settings must outlive it.
  ShardProcess(Host& host, persistence::Disk& disk, const ClusterSettings& settings,
               server::ServerSettings server_settings, server::ReadAccess read_access);

  // For a proxy, before it runs.
  server::Replica& replica() { return replica_; }
  gateway::GatewayLimits& gateway_limits() { return settings_.gateway; }

  // Returns after a signal to stop, or with an error that is final.
  Result<void> run(const OnListening& on_listening);

 private:
  bool is_stopping(Duration wait = {});
  Result<void> join();
  Result<Member::Step::Next> serve_once(const OnListening& on_listening);
  Result<Member::Step::Next> drive(Member& member, server::Server& server);
  server::Access with_peer_token(server::Access access) const;
  void copy_from_leader();

  server::ServerSettings settings_;
  const server::ReadAccess read_access_;
  const Keys keys_;
  ShardFolder folder_;
  EtcdDirectory directory_;
  server::Replica replica_;
  Node node_;
  bool stopping_ = false;
  bool wants_reload_ = false;
};

}  // namespace usher::cluster
