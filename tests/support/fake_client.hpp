#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gateway/gateway.hpp"
#include "schemas/cpp/codec.hpp"
#include "schemas/cpp/version.hpp"

namespace usher::testing {

inline Bytes frame_of(std::uint64_t id, msg::Operation body) {
  msg::Encoder encoder;
  const ByteView frame = encoder.encode(msg::Request{id, std::move(body)});
  return {frame.begin(), frame.end()};
}

// Both ends of a connection to a gateway, with no socket between them. Nothing happens until
// pump() is called.
class FakeClient final : public gateway::ByteStream {
 public:
  static std::shared_ptr<FakeClient> connect(gateway::Gateway& gateway) {
    auto client = std::make_shared<FakeClient>(gateway);
    client->id_ = gateway.on_open(client);
    return client;
  }
  explicit FakeClient(gateway::Gateway& gateway) : gateway_(gateway) {}

  void send_bytes(ByteView bytes) { append(unsent_, bytes); }
  void send(std::uint64_t id, msg::Operation body) { send_bytes(frame_of(id, std::move(body))); }
  void say_hello(const Uuid& session = {}, std::uint32_t attempt = 0, std::string secret = "") {
    send(1, msg::Hello{kProtocolVersion, std::move(secret), session, attempt});
  }
  void half_close() { half_closed_ = true; }
  // How many more bytes the client reads before it stalls.
  void set_window(std::size_t bytes) { window_bytes_ = bytes; }

  // Gives the gateway the events that are due. False if there were none.
  bool pump() {
    if (closed_) return false;
    const bool writable = blocked_ && window_bytes_ > 0;
    if (writable) {
      blocked_ = false;
      gateway_.on_writable(id_);
    }
    if (!reading_ || (unsent_.empty() && !half_closed_)) return writable;
    const std::span<std::uint8_t> into = *std::exchange(reading_, std::nullopt);
    const std::size_t count = std::min(into.size(), unsent_.size());
    std::copy_n(unsent_.begin(), count, into.begin());
    unsent_.erase(unsent_.begin(), unsent_.begin() + static_cast<std::ptrdiff_t>(count));
    count > 0 ? gateway_.on_read(id_, count) : gateway_.on_read_end(id_);
    return true;
  }

  // The whole replies that have come since the last call.
  std::vector<msg::Reply> take_replies() {
    std::vector<msg::Reply> replies;
    ByteView rest = received_;
    while (rest.size() >= msg::kSizePrefixBytes && rest.size() >= msg::frame_bytes(rest.data())) {
      const ByteView frame = rest.first(msg::frame_bytes(rest.data()));
      USHER_CHECK(msg::decode_reply(Bytes(frame.begin(), frame.end()), replies.emplace_back()));
      rest = rest.subspan(frame.size());
    }
    received_ = Bytes(rest.begin(), rest.end());
    return replies;
  }

  gateway::ConnectionId id() const { return id_; }
  std::size_t unsent_bytes() const { return unsent_.size(); }
  std::size_t server_writes() const { return server_writes_; }
  bool saw_end() const { return saw_end_; }
  bool closed() const { return closed_; }

 private:
  void read(std::span<std::uint8_t> into) override {
    USHER_CHECK(!closed_ && !reading_ && !into.empty());
    reading_ = into;
  }
  std::size_t write(ByteView bytes) override {
    USHER_CHECK(!closed_ && !saw_end_ && !blocked_);
    const std::size_t count = std::min(bytes.size(), window_bytes_);
    append(received_, bytes.first(count));
    window_bytes_ -= count;
    blocked_ = count < bytes.size();
    ++server_writes_;
    return count;
  }
  void end_writes() override { saw_end_ = true; }
  void close() override { closed_ = true; }

  gateway::Gateway& gateway_;
  gateway::ConnectionId id_;
  Bytes unsent_;
  Bytes received_;
  std::optional<std::span<std::uint8_t>> reading_;
  std::size_t window_bytes_ = SIZE_MAX;
  std::size_t server_writes_ = 0;
  bool blocked_ = false;
  bool half_closed_ = false;
  bool saw_end_ = false;
  bool closed_ = false;
};

// The ids and statuses of replies, to compare at a glance.
using Outcomes = std::vector<std::pair<std::uint64_t, msg::Status>>;

inline Outcomes outcomes_of(const std::vector<msg::Reply>& replies) {
  Outcomes outcomes;
  for (const msg::Reply& reply : replies) outcomes.emplace_back(reply.id, reply.status);
  return outcomes;
}

}  // namespace usher::testing
