// The gateway's way from bytes to requests, and its answer to a hello.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "gateway/gateway.hpp"
#include "gateway/tcp_transport.hpp"
#include "schemas/cpp/enums.hpp"
#include "schemas/cpp/version.hpp"
#include "schemas/operations.hpp"

namespace usher::gateway {
namespace {

bool is_setup(msg::OperationType type) {
  return type == msg::operation_type<msg::ImportPlan>() ||
         type == msg::operation_type<msg::AddShowing>() ||
         type == msg::operation_type<msg::CheckChanges>() ||
         type == msg::operation_type<msg::StageChanges>() ||
         type == msg::operation_type<msg::AddVoucher>() ||
         type == msg::operation_type<msg::GenerateVouchers>() ||
         type == msg::operation_type<msg::PlaceVenue>();
}

std::uint16_t line_of(const ClientConnection& connection) {
  const Uuid& session = connection.session.id;
  if (session.is_nil()) return static_cast<std::uint16_t>(connection.id.index);
  return static_cast<std::uint16_t>(session.bytes[14] << 8 | session.bytes[15]);
}

bool imports_plans(const Token& token) { return token.role >= msg::ImportPlan::kRole; }

}  // namespace

bool Gateway::take_requests() {
  for (; !shares_.empty() && shares_.front().position < ring_.published(1); shares_.pop_front()) {
    budget_used_bytes_ -= shares_.front().bytes;
    setups_in_ring_ -= shares_.front().is_setup ? 1 : 0;
    wake_waiting();
  }
  if (ready_.empty() && hung_up_.empty() && frames_back_.available() == 0) return false;

  std::size_t room = requests_.available();
  for (; room > 0 && !hung_up_.empty(); --room) {
    RequestSlot& slot = requests_[0];
    slot.connection = hung_up_.back();
    slot.kind = RequestSlot::Kind::hang_up;
    hung_up_.pop_back();
    requests_.advance();
  }
  while (room > 0 && frames_back_.available() > 0) {
    take_back(std::move(frames_back_[0]), room);
    frames_back_.advance();
    frames_back_.publish();
    wake_waiting();
  }
  for (std::size_t turns = ready_.size(); turns > 0 && room > 0; --turns) {
    const ConnectionId id = ready_.front();
    ready_.pop_front();
    ClientConnection* connection = find(id);
    if (connection != nullptr && take_turn(*connection, room) == Turn::more) ready_.push_back(id);
  }
  return requests_.publish();
}

Gateway::Turn Gateway::take_turn(ClientConnection& connection, std::size_t& room) {
  for (std::size_t taken = 0; connection.takes_requests(); ++taken) {
    const ByteView pending = connection.input.pending();
    std::size_t size = msg::kSizePrefixBytes;
    if (pending.size() >= size) {
      size = msg::frame_bytes(pending.data());
      if (!accept_size(connection, size)) break;
    }
    if (pending.size() < size) {
      connection.wants_input = true;
      touch(connection);
      break;
    }
    connection.paused = must_pause(connection);
    if (connection.paused) break;
    if (room == 0 || taken == limits_.requests_per_turn) return Turn::more;

    if (size > InputBuffer::kUsualBytes) {
      set_aside(connection);
      break;
    }
    // The copy is what gets verified, because it is aligned.
    RequestSlot& slot = requests_[0];
    slot.store(pending.first(size));
    const Verified header = msg::verify_request(slot.frame());
    const bool sets_up = header && is_setup(header->type) && !connection.routed;
    if (sets_up && setups_in_ring_ >= limits_.setup_requests) {
      slot.release();
      // It lines up behind those that have had none, or it would keep that budget to itself.
      if (taken > 0) return Turn::more;
      waiting_for_budget_.push_back(connection.id);
      break;
    }
    connection.input.consume(size);
    take_frame(connection, header, room);
  }
  return Turn::over;
}

void Gateway::set_aside(ClientConnection& connection) {
  connection.read_deadline = ClientConnection::kNever;
  if (frames_aside_.available() == 0) return waiting_for_budget_.push_back(connection.id);
  frames_aside_[0] = {.connection = connection.id,
                      .reserved_bytes = std::exchange(connection.reserved_bytes, 0),
                      .may_prepare = connection.token != nullptr && !connection.routed &&
                                     imports_plans(*connection.token),
                      .frame = connection.input.take_long_frame()};
  frames_aside_.advance();
  frames_aside_.publish();
}

void Gateway::take_back(LongFrame back, std::size_t& room) {
  ClientConnection* connection = find(back.connection);
  if (connection == nullptr || !connection->takes_requests()) {
    return release_budget(back.reserved_bytes);
  }
  connection->reserved_bytes = back.reserved_bytes;
  requests_[0].adopt(std::move(back.frame), std::move(back.preparation));
  take_frame(*connection, back.header, room);
  ready_.push_back(back.connection);
}

// The frame is in the ring's next slot.
void Gateway::take_frame(ClientConnection& connection, const Verified& header, std::size_t& room) {
  RequestSlot& slot = requests_[0];
  if (!address_slot(connection, header, slot)) return slot.release();
  if (const bool sets_up = is_setup(header->type); sets_up || connection.reserved_bytes > 0) {
    shares_.push_back({requests_.position(), std::exchange(connection.reserved_bytes, 0), sets_up});
    setups_in_ring_ += sets_up ? 1 : 0;
    connection.read_deadline = ClientConnection::kNever;
  }
  ++connection.owed;
  requests_.advance();
  --room;
}

// False if the connection was refused, or must wait for the budget.
bool Gateway::accept_size(ClientConnection& connection, std::size_t frame_size) {
  if (connection.phase == ClientConnection::Phase::greeting) {
    if (frame_size <= limits_.hello_bytes) return true;
    refuse(connection, msg::Status::frame_too_large,
           {.message = "this port speaks Usher's binary protocol, and what came is not its hello",
            .limit = "hello_bytes",
            .allowed = limits_.hello_bytes});
    return false;
  }
  if (const std::size_t allowed = connection.max_frame_bytes; frame_size > allowed) {
    refuse(
        connection, msg::Status::frame_too_large,
        {.message = fmt::format("the frame has {} bytes, and the limit is {}", frame_size, allowed),
         .limit = allowed == limits_.frame_bytes ? "frame_bytes" : "request_bytes",
         .allowed = allowed});
    return false;
  }
  if (frame_size <= limits_.large_frame_bytes || connection.reserved_bytes > 0) return true;
  if (budget_used_bytes_ + frame_size > limits_.large_frames_budget_bytes) {
    waiting_for_budget_.push_back(connection.id);
    return false;
  }
  budget_used_bytes_ += frame_size;
  connection.reserved_bytes = frame_size;
  connection.read_deadline = clock_.boot() + limits_.large_frame_time;
  return true;
}

// True if the slot is to be published.
bool Gateway::address_slot(ClientConnection& connection, const Verified& header,
                           RequestSlot& slot) {
  if (!header || header->id == 0) {
    refuse(connection, msg::Status::malformed_frame,
           {.message = header ? "a request's id must not be 0" : header.error().message});
    return false;
  }
  if (connection.phase == ClientConnection::Phase::greeting) {
    greet(connection, *header, slot.frame());
    return false;
  }

  slot.connection = connection.id;
  slot.token = connection.token;
  slot.line = line_of(connection);
  slot.kind = RequestSlot::Kind::request;
  const auto refuse_in_order = [&](msg::Status status, std::string message) {
    slot.release();
    slot.store(encode_refusal(header->id, status, {.message = std::move(message)}));
    slot.kind = RequestSlot::Kind::refusal;
    counts_.add(header->type, status);
  };
  if (header->type >= msg::kOperationTypes) {
    refuse_in_order(msg::Status::unknown_operation,
                    fmt::format("Usher {} has no operation {}", release_version(), header->type));
    return true;
  }
  const Token& token = *connection.token;
  const msg::OperationInfo& operation = msg::kOperations[header->type - 1];
  if (operation.handler == msg::Handler::gateway) {
    refuse_in_order(msg::Status::invalid_request, "this connection has already said hello");
  } else if (token.role != msg::Role::admin && token.role < operation.role) {
    refuse_in_order(
        msg::Status::unauthorized,
        fmt::format("{} needs the role {}, and the token '{}' has the role {}", operation.name,
                    msg::name_of(operation.role), token.name, msg::name_of(token.role)));
  } else if (connection.routed && operation.route != msg::ShardRoute::any) {
    if (hand_to_proxy(connection, *header, slot.frame())) return false;
    refuse_in_order(msg::Status::busy, "this engine has too many requests to route");
  } else {
    connection.may_wait |= operation.handler == msg::Handler::feeds;
  }
  return true;
}

bool Gateway::hand_to_proxy(ClientConnection& connection, const msg::RequestHeader& header,
                            ByteView frame) {
  if (!connection.routed->submit(header, frame)) return false;
  ++connection.owed;
  release_budget(std::exchange(connection.reserved_bytes, 0));
  connection.read_deadline = ClientConnection::kNever;
  return true;
}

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
  connection.max_frame_bytes = static_cast<std::uint32_t>(
      imports_plans(*token) ? limits_.frame_bytes
                            : std::min(limits_.frame_bytes, limits_.request_bytes));
  connection.token = token;
  counts_.add(header.type, msg::Status::ok);
  connection.phase = ClientConnection::Phase::serving;
  connection.read_deadline = ClientConnection::kNever;
  if (hello.route && proxy_ != nullptr) {
    connection.routed = proxy_->open(hello, [this, id = connection.id](Bytes reply) {
      transport_->post([this, id, reply = std::move(reply)] { deliver(id, reply, 1); });
    });
  }
  const msg::Welcome welcome{.protocol_version = kProtocolVersion,
                             .server_version = std::string(release_version()),
                             .store = store_,
                             .role = token->role,
                             .max_frame_bytes = connection.max_frame_bytes,
                             .shard = shard_,
                             .routes = connection.routed != nullptr,
                             .venues = token->venues};
  send(connection, encoder_.encode(msg::Reply{.id = header.id, .body = welcome}));
}

void Gateway::release_budget(std::size_t bytes) {
  if (bytes == 0) return;
  budget_used_bytes_ -= bytes;
  wake_waiting();
}

void Gateway::wake_waiting() {
  ready_.insert(ready_.begin(), waiting_for_budget_.begin(), waiting_for_budget_.end());
  waiting_for_budget_.clear();
}

bool Gateway::must_pause(const ClientConnection& connection) const {
  return connection.owed >= limits_.requests_in_flight ||
         connection.output.pending().size() >= limits_.unread_pause_bytes;
}

ByteView Gateway::encode_refusal(std::uint64_t id, msg::Status status, msg::Refusal refusal) {
  return encoder_.encode(msg::Reply{.id = id, .status = status, .body = std::move(refusal)});
}

}  // namespace usher::gateway
