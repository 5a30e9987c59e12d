#include "bench/leader.hpp"

#include <fmt/format.h>

namespace usher::bench {

Result<client::Connection, client::Failure> open_leader(const client::Address& address,
                                                        client::Deadline deadline,
                                                        const msg::Hello& hello,
                                                        const std::optional<TlsContext>& tls) {
  using client::Failure;
  auto connection = client::Connection::open(address, deadline, hello, tls);
  if (!connection || connection->welcome().shard.empty()) return connection;

  std::optional<msg::Reply> answer;
  connection->queue({.id = 2, .body = msg::GetStatus{}});
  while (!answer) {
    const bool is_alive = connection->flush() && connection->wait(deadline) &&
                          connection->receive([&](const msg::Reply& reply) { answer = reply; });
    if (!is_alive) return Failure::not_done(to_string(address) + " did not say if it leads");
  }
  const auto* status = std::get_if<msg::ServerStatus>(&answer->body);
  if (status == nullptr) return Failure::refused(*answer);
  if (status->role == msg::ServerRole::leader) return connection;
  return Failure::refused(
      msg::Status::not_leader,
      {.message = fmt::format("{} is a standby of shard {}", to_string(address), status->shard),
       .leader = status->leader});
}

}  // namespace usher::bench
