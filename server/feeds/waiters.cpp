#include "server/feeds/waiters.hpp"

#include <algorithm>

namespace usher::server {

Result<Waiter, msg::Refusal> Waiters::enter(gateway::ConnectionId connection,
                                            std::uint64_t request_id, std::int64_t wait_ms,
                                            Instant now) {
  if (connection.index >= accounts_.size()) accounts_.resize(connection.index + 1);
  Account& account = accounts_[connection.index];
  if (account.generation != connection.generation) account = {connection.generation};
  if (account.waiting >= most_per_connection_) {
    return msg::Refusal{.message = "too many of this connection's requests wait for a change",
                        .limit = "waiters_per_connection",
                        .allowed = most_per_connection_};
  }
  if (size_ >= most_) {
    return msg::Refusal{
        .message = "too many requests wait for a change", .limit = "waiters", .allowed = most_};
  }
  ++account.waiting;
  ++size_;
  return Waiter{connection, request_id,
                now + std::clamp(Duration(wait_ms), Duration(0), kLongestWait)};
}

void Waiters::leave(const Waiter& waiter) {
  if (!has_hung_up(waiter)) --accounts_[waiter.connection.index].waiting;
  --size_;
}

void Waiters::hang_up(gateway::ConnectionId connection) {
  if (connection.index >= accounts_.size()) return;
  Account& account = accounts_[connection.index];
  if (account.generation == connection.generation) account = {};
}

}  // namespace usher::server
