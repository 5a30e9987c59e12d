#pragma once

#include <cstdint>
#include <vector>

#include "bench/audits/violations.hpp"
#include "bench/ledger.hpp"
#include "bench/script.hpp"

namespace usher::bench {

// Compares the ledger of a finished run with the server's state. As a script it asks for every
// order, refused ones too, and then for every seat map.
//
// Locks go on expiring meanwhile. So what time could explain is only noted, and judged by finish().
class StateAudit final : public Script {
 public:
  // `started_at` is the server's time before the first request.
  StateAudit(const ReplyLog& ledger, Instant started_at, Violations& violations);

  std::uint64_t requests() const { return entries_.size() + sale_.showings().size(); }
  Task next() override;
  bool answered(const Task& task, const msg::Reply& reply, bool resent) override;

  // `ended_at` is the server's time after the last reply.
  void finish(Instant ended_at);

 private:
  enum class Absence : std::uint8_t { forgotten, expired, seats_free };
  struct Doubt {
    OrderNumber order;
    Absence absence;
  };

  void check_order(OrderNumber order, const msg::Reply& reply);
  void check_granted_order(OrderNumber order, const msg::Order& seen);
  void check_map(Pair first_pair, const msg::Reply& reply);
  void check_pair(Pair pair, msg::SeatState seen);
  void report(OrderNumber order, const auto& describe);

  const Sale& sale_;
  const std::vector<Entry>& entries_;
  Instant started_at_;
  Violations& violations_;
  // For each pair, the order that bought it, else the unreleased one with the last deadline.
  std::vector<OrderNumber> holders_;
  // At most two for each order.
  std::vector<Doubt> doubts_;
  std::uint64_t asked_ = 0;
};

}  // namespace usher::bench
