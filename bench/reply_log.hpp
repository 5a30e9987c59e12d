#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/time.hpp"
#include "bench/sale.hpp"

namespace usher::bench {

// Numbers every send and every reply in the order in which the generator saw them. A request
// answered before another was sent was decided before it; that needs no clock to tell.
using Step = std::uint32_t;
inline constexpr Step kNever = UINT32_MAX;

// What the server has said about one attempt to lock a pair. Times are the server's.
struct Entry {
  Instant created_at;
  // The latest deadline that was promised.
  Instant expires_at;
  Pair pair = 0;
  std::uint32_t version = 0;
  Step sent = 0;
  Step answered = kNever;
  Step release_sent = kNever;
  // When we learned that the lock was over: sold, released, expired or `denied`.
  Step closed = kNever;
  // The answer to the lock.
  msg::Status status = msg::Status::internal_error;
  msg::OrderState state = msg::OrderState::locked;
  // A renewal, release, checkout or payment was refused as if the lock were over.
  bool denied : 1 = false;
  // A reply was lost that may have held a later deadline.
  bool deadline_unsure : 1 = false;
  // A reply described some other order than the one that was asked for.
  bool misdescribed : 1 = false;

  bool granted() const { return status == msg::Status::ok; }
  bool is(msg::OrderState wanted) const { return granted() && state == wanted; }
  // Whether it holds its seats until a deadline.
  bool is_unpaid() const {
    return is(msg::OrderState::locked) || is(msg::OrderState::awaiting_payment);
  }
};

// The generator's own record of a run: one entry for each lock sent, indexed by order number.
// It only takes notes, in constant time; the audit does the comparing. The caller keeps at most
// one request in flight for each order. The sale must outlive it. For the driver's thread.
class ReplyLog {
 public:
  explicit ReplyLog(const Sale& sale) : sale_(sale) {}

  // Takes the page faults of this many entries now, outside the timed part.
  void prepare(std::size_t orders);

  // Each notes a request as sent and returns it.
  Task begin_lock(Action kind, Pair pair);
  Task begin(Action action, OrderNumber order);

  // Returns whether the reply shows a change of state. `resent` says that the request went out
  // more than once.
  bool note(const Task& task, msg::ReplyView reply, bool resent);

  const Sale& sale() const { return sale_; }
  const std::vector<Entry>& entries() const { return entries_; }

  // Bounds on the server's time at a step, from the locks that were granted before and after it.
  Instant earliest_time(Step step) const;
  Instant latest_time(Step step, Instant end_of_run) const;

 private:
  void note_refusal(Entry& entry, msg::Status status) const;

  const Sale& sale_;
  std::vector<Entry> entries_;
  Step step_ = 0;
  // Each rise of the server's time, as replies showed it.
  std::vector<std::pair<Step, Instant>> times_;
};

}  // namespace usher::bench
