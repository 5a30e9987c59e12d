#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "cluster/etcd/etcd.hpp"
#include "cluster/keys.hpp"
#include "cluster/store_copy.hpp"
#include "server/server.hpp"

namespace usher::cluster {

// Work on a thread of its own. Destroying it waits for the turn that is under way.
class Routine {
 public:
  virtual ~Routine() = default;
};

// All that an engine of a shard gets from its machine, apart from the disk: time, chance, the
// network, threads and signals. The simulator supplies its own, so the code above it must wait in
// no other way. Only the main thread calls it, and it outlives all that it makes.
class Host {
 public:
  // Returns the pause before the next turn, or none to end.
  using Turn = std::function<std::optional<Duration>()>;
  // For a peer to take a connection, and to answer each request.
  static constexpr Duration kPeerTime = std::chrono::seconds(3);

  virtual ~Host() = default;

  virtual Clock& clock() = 0;
  virtual Random& random() = 0;

  // `timeout` is for each member of etcd. It connects on first use.
  virtual std::unique_ptr<Etcd> connect_to_etcd(Duration timeout) = 0;
  virtual Result<Peer, client::Failure> connect_to_peer(const std::string& address,
                                                        const ShardIdentity& identity) = 0;
  // As Server::start().
  virtual Result<std::unique_ptr<server::Server>> start_server(
      const server::ServerSettings& settings, persistence::Store store,
      server::Replica& replica) = 0;

  virtual std::unique_ptr<Routine> repeat(Duration first_pause, Turn turn) = 0;
  // As server::wait_for_signal().
  virtual int wait_for_signal(Duration wait) = 0;
};

}  // namespace usher::cluster
