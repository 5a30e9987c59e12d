// The account of requests that wait on the engine's thread for something to change.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"
#include "gateway/link.hpp"
#include "schemas/messages.hpp"

namespace usher::server {

struct Waiter {
  gateway::ConnectionId connection;
  std::uint64_t request_id = 0;
  Instant deadline;
};

// Bounds the waiters, and knows whose connection has ended. The engine stage owns it.
class Waiters {
 public:
  // A longer wait is cut to this.
  static constexpr Duration kLongestWait = std::chrono::seconds(30);

  Waiters(std::size_t most, std::size_t most_per_connection)
      : most_(most), most_per_connection_(most_per_connection) {}

  // Counts one more, or says which limit forbids it.
  Result<Waiter, msg::Refusal> enter(gateway::ConnectionId connection, std::uint64_t request_id,
                                     std::int64_t wait_ms, Instant now);
  // Call it once for each waiter, when it is answered.
  void leave(const Waiter& waiter);
  // The connection takes no more requests. It cannot close until its waiters are answered.
  void hang_up(gateway::ConnectionId connection);

  bool has_hung_up(const Waiter& waiter) const {
    return accounts_[waiter.connection.index].generation != waiter.connection.generation;
  }
  // Whether it must be answered although nothing has changed.
  bool is_over(const Waiter& waiter, Instant now) const {
    return now >= waiter.deadline || has_hung_up(waiter);
  }

 private:
  struct Account {
    // Of the connection that last had this index; 0 once it has hung up.
    std::uint32_t generation = 0;
    std::uint32_t waiting = 0;
  };

  const std::size_t most_;
  const std::size_t most_per_connection_;
  // By the index of a connection, so the gateway's limit on those bounds it.
  std::vector<Account> accounts_;
  std::size_t size_ = 0;
};

}  // namespace usher::server
