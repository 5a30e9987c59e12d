#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>

#include "base/uuid.hpp"
#include "gateway/link.hpp"

namespace usher::gateway {

// A session belongs to its token, so that no other can displace its connection.
struct SessionKey {
  Uuid id;
  std::string_view token_name;

  auto operator<=>(const SessionKey&) const = default;
};

// Which connection speaks for each client session. Ended sessions are remembered up to a bound,
// because an old connection's hello may arrive even after its successor has gone.
class Sessions {
 public:
  explicit Sessions(std::size_t ended_limit) : ended_limit_(ended_limit) {}

  // Whether a later attempt has already said hello.
  bool is_stale(const SessionKey& session, std::uint32_t attempt) const;

  // Gives the session to the connection, and returns the one that had it.
  std::optional<ConnectionId> claim(const SessionKey& session, std::uint32_t attempt,
                                    ConnectionId id);

  // Does nothing unless the connection has the session.
  void leave(const SessionKey& session, ConnectionId id);

 private:
  struct Entry {
    std::uint32_t attempt = 0;
    std::optional<ConnectionId> connection;
  };
  struct Ended {
    SessionKey session;
    std::uint32_t attempt = 0;
  };

  std::size_t ended_limit_;
  // A tree, because clients pick the keys.
  std::map<SessionKey, Entry> entries_;
  std::deque<Ended> ended_;
};

}  // namespace usher::gateway
