// The checks of what a server said in a run. They borrow the log and the violations, which must
// outlive them, and belong to the driver's thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "bench/driver.hpp"
#include "bench/reply_log.hpp"
#include "bench/workloads/buyers.hpp"

namespace usher::bench {

// All are counted, and the first few are described.
struct Violations {
  static constexpr std::size_t kDescribed = 10;

  template <class... Values>
  void add(fmt::format_string<Values...> words, Values&&... values) {
    if (++count <= kDescribed) first.push_back(fmt::format(words, std::forward<Values>(values)...));
  }

  std::uint64_t count = 0;
  std::vector<std::string> first;
};

// Checks that the replies of a run agree with each other: no pair had two holders at once, none
// was refused while nobody could have held it, and no live lock was treated as over. It reports
// only what no order of events could explain. `end_of_run` is the server's time after the last
// reply.
void audit_history(const ReplyLog& log, Instant end_of_run, Violations& violations);

// Compares the log of a finished run with the server's state. As a script it asks for every
// order, refused ones too, and then for every seat map.
//
// Locks go on expiring meanwhile. So what time could explain is only noted, and judged by finish().
class StateAudit final : public Script {
 public:
  // `started_at` is the server's time before the first request.
  StateAudit(const ReplyLog& log, Instant started_at, Violations& violations);

  std::uint64_t requests() const { return entries_.size() + sale_.showings().size(); }
  Task next() override;
  bool answered(const Task& task, msg::ReplyView reply, bool resent) override;

  // `ended_at` is the server's time after the last reply.
  void finish(Instant ended_at);

 private:
  enum class Absence : std::uint8_t { forgotten, expired, seats_free };
  struct Doubt {
    OrderNumber order;
    Absence absence;
  };

  void check_order(OrderNumber order, msg::ReplyView reply);
  void check_granted_order(OrderNumber order, msg::OrderView seen);
  void check_map(Pair first_pair, msg::ReplyView reply);
  void check_pair(Pair pair, msg::SeatState seen);
  void report(OrderNumber order, std::string_view what) {
    violations_.add("{} {}", sale_.describe(order, entries_[order].pair), what);
  }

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

// Checks a waiting room in which nobody is moving. As a script it asks for every buyer's place, and
// then has each who joined do so again. Run the two rounds one after the other.
class JoinAudit final : public Script {
 public:
  // `joined` says whose join was confirmed, and `queue` is what the server says of the whole room.
  JoinAudit(std::vector<bool> joined, const msg::Queue& queue, Violations& violations);

  // How many requests each round takes.
  std::uint64_t looks() const { return joined_.size(); }
  std::uint64_t second_joins() const { return confirmed_; }

  Task next() override;
  bool answered(const Task& task, msg::ReplyView reply, bool resent) override;
  // Reports the places in line that nobody had.
  void finish();

 private:
  static constexpr std::uint32_t kNotWaiting = UINT32_MAX;

  void check_place(OrderNumber buyer, msg::QueuePlaceView place);

  std::vector<bool> joined_;
  std::uint64_t confirmed_;
  Violations& violations_;
  // By buyer: how many were ahead at the first look.
  std::vector<std::uint32_t> ahead_;
  // By place in line.
  std::vector<bool> taken_;
  OrderNumber looked_ = 0;
  OrderNumber rejoined_ = 0;
};

// The policy that the buyers were meant to meet.
struct BuyerLimits {
  std::uint32_t seats_per_order = SimulatedBuyers::kLargestParty;
  std::uint32_t seats_per_buyer = SimulatedBuyers::kLargestParty;
  std::uint32_t seats_per_device = 8;
  // Short, since the queue waits this long for a script's account that its device keeps from
  // buying.
  Duration admit_time = std::chrono::seconds(3);
};

// Checks that no order, buyer or device passed a limit, that nobody locked before their turn, that
// no seat was sold twice, and that the map, read after the run, shows just their sales.
void audit_buyers(std::span<const BuyerOrder> orders, const BuyerLimits& rules,
                  const msg::SeatMap& map, Violations& violations);

// What a buyer was told through HTTP about the one order that they tried for.
struct Receipt {
  enum class Stage : std::uint8_t {
    // They never asked, or were refused.
    no_order,
    // Their lock got no reply.
    unknown,
    locked,
    paid,
  };

  std::string buyer;
  Stage stage = Stage::no_order;
  std::string order;
  std::vector<std::string> seats;
  // Set once it has been sent.
  std::string payment;
};

// Checks that the orders of a showing are just those of the receipts, and then as audit_buyers.
void audit_receipts(std::span<const Receipt> receipts, std::span<const msg::Order> stored,
                    const msg::SeatMap& map, Violations& violations);

}  // namespace usher::bench
