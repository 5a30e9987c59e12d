// The gateway's answer to a hello.
#include <algorithm>

#include <fmt/format.h>

#include "gateway/gateway.hpp"
#include "schemas/cpp/version.hpp"

namespace usher::gateway {

void Gateway::greet(ClientConnection& connection, const msg::RequestHeader& header,
                    ByteView frame) {
  if (header.type != msg::operation_type<msg::Hello>()) {
    refuse(connection, msg::Status::malformed_frame,
           {.message = "the first request on a connection must be a hello"});
    return;
  }
  const auto& hello = std::get<msg::Hello>(hello_decoder_.decode(frame).body);
  if (hello.protocol_version != kProtocolVersion) {
    refuse(connection, msg::Status::unsupported_version,
           {.message = fmt::format("the client speaks protocol version {}, and Usher {} speaks {}",
                                   hello.protocol_version, release_version(), kProtocolVersion),
            .limit = "protocol_version",
            .allowed = kProtocolVersion});
    return;
  }
  const Token* token = tokens_.find(hello.token);
  if (token == nullptr) {
    refuse(connection, msg::Status::unauthorized,
           {.message = hello.token.empty()
                           ? "this server needs a token: give --token, or set USHER_TOKEN"
                           : "this server does not know the token"});
    return;
  }
  if (!hello.session.is_nil()) {
    const SessionKey session{hello.session, token->name};
    if (sessions_.is_stale(session, hello.attempt)) {
      refuse(connection, msg::Status::invalid_request,
             {.message = "a later connection of this session has already said hello"});
      return;
    }
    connection.session = session;
    if (const auto older = sessions_.claim(session, hello.attempt, connection.id)) {
      drop(*find(*older));
    }
  }
  const bool imports_plans =
      token->role >= msg::operation_info(msg::operation_type<msg::ImportPlan>()).role;
  connection.max_frame_bytes = static_cast<std::uint32_t>(
      imports_plans ? limits_.frame_bytes : std::min(limits_.frame_bytes, limits_.request_bytes));
  connection.token = token;
  counts_.add(header.type, msg::Status::ok);
  connection.phase = ClientConnection::Phase::serving;
  connection.read_deadline = ClientConnection::kNever;
  const msg::Welcome welcome{.protocol_version = kProtocolVersion,
                             .server_version = std::string(release_version()),
                             .store = store_,
                             .role = token->role,
                             .max_frame_bytes = connection.max_frame_bytes,
                             .shard = shard_};
  send(connection, encoder_.encode(msg::Reply{.id = header.id, .body = welcome}));
}

}  // namespace usher::gateway
