// Requests that are too slow for the engine's thread. The engine stage hands each to a worker on
// another thread, goes on with later requests, and sends the worker's reply through the usual gate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/bytes.hpp"
#include "base/ring.hpp"
#include "base/sequence.hpp"
#include "gateway/link.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::server {

struct Errand {
  // For the worker. It encodes the reply, so that the engine's thread has only to copy it.
  void answer(msg::Encoder& encoder, msg::Status outcome, msg::Answer body) {
    status = outcome;
    const ByteView frame = encoder.encode(msg::Reply{request.id, outcome, std::move(body)});
    reply.assign(frame.begin(), frame.end());
  }

  gateway::ConnectionId connection;
  msg::Request request;
  // The last decision made before the request. It may not be durable yet.
  Sequence sequence = 0;

  msg::Status status = msg::Status::ok;
  Bytes reply;
};

// Placed by the engine stage (0), answered by a worker (1), collected by the engine stage (2).
using ErrandRing = Ring<Errand, 3>;

// The engine stage's two ends of an ErrandRing.
class ErrandDesk {
 public:
  // The ring must outlive it. `limit` is the name of the ring's capacity, for refusals.
  ErrandDesk(ErrandRing& ring, const char* limit)
      : placed_(ring, 0), answered_(ring, 2), capacity_(ring.capacity()), limit_(limit) {}

  // False if the ring is full.
  bool place(gateway::ConnectionId connection, const msg::Request& request, Sequence sequence) {
    if (placed_.available() == 0) return false;
    placed_[0] = {connection, request, sequence};
    placed_.advance();
    return true;
  }
  std::size_t room() const { return placed_.available(); }
  std::size_t capacity() const { return capacity_; }
  // Hands over what was placed. True if the worker should be woken.
  bool publish() { return placed_.publish(); }

  // Why place() failed.
  msg::Refusal refusal() const {
    return {.message = "too many requests of this kind are waiting",
            .limit = limit_,
            .allowed = capacity_};
  }

  bool has_answers() const { return answered_.available() > 0; }
  // Gives the oldest answered errand to `send`, and frees it. There must be one.
  void collect(auto&& send) {
    send(std::as_const(answered_[0]));
    answered_[0] = {};
    answered_.advance();
    answered_.publish();
  }

 private:
  ErrandRing::Cursor placed_;
  ErrandRing::Cursor answered_;
  const std::size_t capacity_;
  const char* const limit_;
};

}  // namespace usher::server
