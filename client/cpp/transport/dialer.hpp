#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/cpp/options.hpp"
#include "client/cpp/transport/connection.hpp"

namespace usher::client {

// A connection with nothing in flight, and what its other end was when it was opened.
struct Line {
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
  enum class Pace { brisk, patient };

  // The options must outlive it, and have an atlas. With no shard, it takes that of the first
  // engine that it meets.
  Dialer(const Options& options, std::string shard, std::vector<Address> addresses);

  // Tries each address once, the likeliest first.
  Result<Line, Failure> dial(Want want, Pace pace, Deadline deadline);
  // Whether another engine than the line's says that it leads. The next dial starts with that one.
  bool finds_successor(const Line& line, Deadline deadline);
  void try_last(const Address& address);

  const std::string& shard() const { return shard_; }
  // Of the last hello; none before the first.
  const std::optional<Uuid>& store() const { return store_; }
  bool has_choice() const { return addresses_.size() > 1; }

 private:
  Result<Line, Failure> open(const Address& address, const msg::Hello& hello, Deadline deadline);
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
