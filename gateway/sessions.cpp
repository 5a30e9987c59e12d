#include "gateway/sessions.hpp"

#include <utility>

namespace usher::gateway {

bool Sessions::is_stale(const SessionKey& session, std::uint32_t attempt) const {
  const auto found = entries_.find(session);
  return found != entries_.end() && attempt < found->second.attempt;
}

std::optional<ConnectionId> Sessions::claim(const SessionKey& session, std::uint32_t attempt,
                                            ConnectionId id) {
  return std::exchange(entries_[session], Entry{attempt, id}).connection;
}

void Sessions::leave(const SessionKey& session, ConnectionId id) {
  const auto found = entries_.find(session);
  if (found == entries_.end() || found->second.connection != id) return;
  found->second.connection.reset();
  ended_.push_back({session, found->second.attempt});
  if (ended_.size() <= ended_limit_) return;

  const auto oldest = entries_.find(ended_.front().session);
  if (oldest != entries_.end() && !oldest->second.connection &&
      oldest->second.attempt == ended_.front().attempt) {
    entries_.erase(oldest);
  }
  ended_.pop_front();
}

}  // namespace usher::gateway
