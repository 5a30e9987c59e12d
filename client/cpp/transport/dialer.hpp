#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/cpp/options.hpp"
#include "client/cpp/transport/connection.hpp"

namespace usher::client {

// What an engine adds to the Options with which it routes for a thin client. It must outlive the
// Router, and may change between its calls.
struct Forwarding {
  // For every hello. A session needs no rising attempt among one Dialer's connections, since each
  // is closed before the next opens, and none gets a request before its welcome.
  Uuid session;
  std::uint32_t attempt = 0;
  // The shard for the route `home`, if not that of the address.
  std::string home;
  // For the whole call.
  Deadline deadline;
  // Asked before a shard is called, and about ten times a second while it is silent.
  std::function<bool(const std::string& shard, Duration silence)> gives_up;
};

// A connection with nothing in flight, and what its other end was when it was opened.
struct EngineConnection {
  Address address;
  Connection connection;
  // A single server is not asked, and has the default.
  msg::ServerStatus status;

  bool decides() const { return status.role != msg::ServerRole::standby; }
};

// Opens connections to a single server, or to the engines of one shard. Not thread-safe.
class Dialer {
 public:
  enum class Want { any_engine, leader };
  enum class Timeout { brief, full };

  // The options must outlive it, and have a ShardCache. With no shard, it takes that of the first
  // engine that it meets.
  Dialer(const Options& options, std::string shard, std::vector<Address> addresses);

  // Tries each address once, the likeliest first.
  Result<EngineConnection, Failure> dial(Want want, Timeout timeout, Deadline deadline);
  // Whether another engine than this one says that it leads. The next dial starts with that one.
  bool finds_successor(const EngineConnection& engine, Deadline deadline);
  void try_last(const Address& address);

  const std::string& shard() const { return shard_; }
  // Of the last hello; none before the first.
  const std::optional<Uuid>& store() const { return store_; }
  bool has_choice() const { return addresses_.size() > 1; }

 private:
  Result<EngineConnection, Failure> open(const Address& address, const msg::Hello& hello,
                                         Deadline deadline);
  void try_first(const Address& address);
  void add_mapped_addresses();
  void ask_other_shards_for_map(Deadline deadline);

  const Options* options_;
  std::string shard_;
  std::vector<Address> addresses_;
  msg::Hello hello_;
  std::optional<Uuid> store_;
};

}  // namespace usher::client
