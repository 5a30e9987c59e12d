#include "client/cpp/transport/connection.hpp"

#include <cstring>

#include <fmt/format.h>

namespace usher::client {
namespace {

constexpr std::size_t kInputBytes = std::size_t{64} << 10;

}  // namespace

Connection::Connection(Socket socket) : socket_(std::move(socket)), input_(kInputBytes) {}

Result<Connection, Failure> Connection::open(const Address& address, Deadline deadline,
                                             const msg::Hello& hello,
                                             const std::optional<TlsContext>& tls) {
  const std::string where = to_string(address);
  Result<Socket> socket = Socket::connect(address, deadline);
  if (socket && tls) {
    const Result<void> secured = socket->start_tls(*tls, address.host, deadline);
    if (!secured) socket = secured.error();
  }
  if (!socket) {
    return Failure::not_done(
        fmt::format("cannot connect to {}: {}", where, socket.error().message));
  }
  Connection connection(std::move(*socket));
  const auto welcome = expect<msg::Welcome>(connection.ask(hello, deadline));
  if (!welcome && welcome.error().kind == Failure::Kind::refused) return welcome.error();
  if (!welcome) {
    return Failure::not_done(
        fmt::format("{} does not answer like an Usher server ({}): check the port", where,
                    welcome.error().message));
  }
  if (welcome->protocol_version != hello.protocol_version) {
    return Failure::refused(
        msg::Status::unsupported_version,
        {fmt::format("{} speaks protocol version {}, and this client version {}", where,
                     welcome->protocol_version, hello.protocol_version)});
  }
  connection.welcome_ = *welcome;
  connection.max_reply_bytes_ = kMaxReplyBytes;
  return connection;
}

Outcome Connection::ask(msg::Operation operation, Deadline deadline) {
  const bool is_hello = std::holds_alternative<msg::Hello>(operation);
  queue({.id = 1, .body = std::move(operation)});
  std::optional<Outcome> outcome;
  const auto on_reply = [&](msg::Reply& reply) {
    if (outcome) return;
    outcome = reply.status == msg::Status::ok ? Outcome(std::move(reply.body))
                                              : Outcome(Failure::refused(reply));
  };
  while (!outcome) {
    // A server that turns us away may have closed already, and its reason is still worth reading.
    if (!flush()) output_.resize(sent_);
    if (!wait(deadline))
      return Failure::not_done(is_hello ? "no reply to the hello in time" : "no reply in time");
    const Result<void> received = receive(on_reply);
    if (!received && !outcome) return Failure::not_done(received.error().message);
    if (next_frame_bytes() > max_reply_bytes_)
      return Failure::not_done("it speaks another protocol");
  }
  return *std::move(outcome);
}

bool Connection::queue_frame(ByteView frame) {
  if (welcome_.max_frame_bytes != 0 && frame.size() > welcome_.max_frame_bytes) return false;
  append(output_, frame);
  return true;
}

Result<void> Connection::flush() {
  if (!has_unsent()) return {};
  USHER_TRY_LET(written, socket_.write(ByteView(output_).subspan(sent_)));
  sent_ += written;
  if (sent_ >= output_.size() - sent_) {
    output_.erase(output_.begin(), output_.begin() + static_cast<std::ptrdiff_t>(sent_));
    sent_ = 0;
  }
  return {};
}

Result<void> Connection::read() {
  const std::size_t needed = next_frame_bytes();
  if (needed > max_reply_bytes_) {
    return Error{fmt::format("a reply of {} bytes is over the limit", needed)};
  }
  if (taken_ > 0) {
    filled_ -= taken_;
    std::memmove(input_.data(), input_.data() + std::exchange(taken_, 0), filled_);
  }
  if (needed > input_.size()) input_.resize(needed);
  USHER_TRY_LET(count, socket_.read(std::span(input_).subspan(filled_)));
  filled_ += count;
  return {};
}

ByteView Connection::take_frame() {
  ByteView frame(&input_[taken_], next_frame_bytes());
  if (taken_ % msg::kFrameAlignment != 0) {
    aligned_.assign(frame.begin(), frame.end());
    frame = aligned_;
  }
  taken_ += frame.size();
  return frame;
}

}  // namespace usher::client
