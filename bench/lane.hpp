#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "bench/leader.hpp"
#include "bench/sale.hpp"
#include "client/cpp/transport/connection.hpp"

namespace usher::bench {

// One of the driver's connections, with the requests that are unanswered on it. They outlast the
// connection. A request's id names its slot, so no look-up is needed.
class Lane {
 public:
  struct Flight {
    // 0 in an empty slot.
    std::uint64_t id = 0;
    Task task;
    bool resent = false;
    client::Deadline started;
  };

  Lane(Requests& requests, std::size_t in_flight, msg::Hello hello);

  // Replaces the connection and queues all that is unanswered. The new hello voids whatever the
  // server had not yet taken from the old connection.
  Result<void, client::Failure> open(const client::Address& address, client::Deadline deadline,
                                     const std::optional<TlsContext>& tls);
  void close() { connection_.reset(); }
  bool is_open() const { return connection_.has_value(); }
  const client::Connection& connection() const { return *connection_; }

  // Whether a request was larger than the server takes. It will never be answered.
  bool overflowed() const { return overflowed_; }
  bool has_room() const { return !free_.empty(); }
  void queue(const Task& task, client::Deadline started);

  // These two close the lane on any error.
  void flush() {
    if (connection_ && !connection_->flush()) close();
  }

  // Reads once, and calls on_reply(const Flight&, const msg::Reply&) for each answer. A
  // refusal that points to another engine is none: it closes the lane, and the request is kept.
  template <class OnReply>
  void receive(OnReply&& on_reply) {
    bool stray = false;
    const Result<void> received = connection_->receive([&](const msg::Reply& reply) {
      const auto slot = static_cast<std::uint32_t>(reply.id);
      if (stray || reply.id == 0 || slot >= flights_.size() || flights_[slot].id != reply.id ||
          asks_elsewhere(reply.status)) {
        stray = true;
        return;
      }
      on_reply(flights_[slot], reply);
      flights_[slot].id = 0;
      free_.push_back(slot);
    });
    if (!received || stray) close();
  }

 private:
  Requests* requests_;
  msg::Hello hello_;
  std::optional<client::Connection> connection_;
  std::vector<Flight> flights_;
  std::vector<std::uint32_t> free_;
  std::uint64_t queued_ = 0;
  bool overflowed_ = false;
};

}  // namespace usher::bench
