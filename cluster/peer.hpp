#pragma once

#include <optional>
#include <string>

#include "client/cpp/client.hpp"
#include "cluster/keys.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::cluster {

// A connection to another engine of the shard, to read what etcd no longer has. For one thread.
class Peer {
 public:
  static Result<Peer, client::Failure> open(const std::string& address,
                                            const ShardIdentity& identity,
                                            const std::optional<TlsContext>& tls);

  // After a failure that is no refusal, it is of no further use.
  client::Client::Outcome ask(msg::Operation operation);

  // Some whole commits' worth of the decisions after `last`, and no further than the peer has.
  Result<server::CommittedRun, client::Failure> read_after(Sequence last);

 private:
  explicit Peer(client::Connection connection) : connection_(std::move(connection)) {}

  client::Connection connection_;
  std::uint64_t next_id_ = 2;
  // What the peer is known to have on disk.
  Sequence durable_ = 0;
};

}  // namespace usher::cluster
