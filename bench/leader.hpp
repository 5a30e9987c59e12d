#pragma once

#include <optional>

#include "client/cpp/transport/connection.hpp"

namespace usher::bench {

// As Connection::open, for a single server or the leader of a shard. A standby is refused as
// not_leader, with the leader that it knows of in the facts.
Result<client::Connection, client::Failure> open_leader(const client::Address& address,
                                                        client::Deadline deadline,
                                                        const msg::Hello& hello,
                                                        const std::optional<TlsContext>& tls);

// Whether the engine did nothing, and another of its shard may be able to.
inline bool asks_elsewhere(msg::Status status) {
  return status == msg::Status::not_leader || status == msg::Status::no_quorum;
}

}  // namespace usher::bench
