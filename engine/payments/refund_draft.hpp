// The sums of a refund, whether staff ask for it or a showing is cancelled.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/orders/shares.hpp"
#include "engine/records/decision.hpp"
#include "engine/state.hpp"

namespace usher::engine {

// Of an order's payment. Both are zero if it has none.
struct Balance {
  Amount paid;
  Amount refunded;

  Amount left() const { return paid - refunded; }
};

Balance balance_of(const State& state, const StoredOrder& order);

// A refund of some of an order's tickets, while it is being decided. It views the state.
class RefundDraft {
 public:
  RefundDraft(const State& state, const StoredOrder& order);

  // Each adds one of the order's tickets, which must not have been added. take() has it leave the
  // order, which must hold it. cover() pays back what was kept for it, and leaves it as it is.
  void take(const StoredTicket& ticket) { add(ticket, true); }
  void cover(const StoredTicket& ticket) { add(ticket, false); }
  bool has(const StoredTicket& ticket) const { return added_[position_of(ticket)]; }
  bool takes_tickets() const { return taken_ > 0; }
  // No ticket would be left in the order.
  bool takes_the_rest() const;

  // Notes which of the taken tickets have been scanned, so that their places stay off sale.
  void mark_used();

  // What was paid for the added tickets and has not been refunded, as far as the payment covers it.
  Amount usual_amount() const;
  Amount left_of_payment() const { return balance_.left(); }

  // `facts` has the id, reason, showing and amount, which must be within left_of_payment().
  Decision decide(RefundFacts facts, Fingerprint fingerprint, const Name& by, Instant now) &&;

 private:
  std::size_t position_of(const StoredTicket& ticket) const {
    return &ticket - order_.tickets.begin();
  }
  void add(const StoredTicket& ticket, bool taken);
  Amount kept_so_far() const;
  void spread(Amount amount);

  const State& state_;
  const StoredOrder& order_;
  Balance balance_;
  OrderMoney money_;
  std::vector<bool> added_;  // one for each of the order's tickets
  std::vector<RefundLine> lines_;
  std::size_t taken_ = 0;
};

}  // namespace usher::engine
