// Exchanges and transfers. In one decision, tickets leave an order and their money buys another.
#pragma once

#include "engine/orders/order_decisions.hpp"
#include "engine/payments/payment_decisions.hpp"

namespace usher::engine {

// A transfer, or an exchange for which nothing is to pay.
struct TicketsHandedOver {
  static constexpr DecisionType kType{120, "tickets_handed_over"};
  OrderBooked sale;
  Handover handover;
  Name by;
};
USHER_DECISION(TicketsHandedOver, (sale, handover, by))

// A payment sells the lock that an exchange has made.
struct ExchangePaid {
  static constexpr DecisionType kType{121, "exchange_paid"};
  OrderSold sale;
  Handover handover;
};
USHER_DECISION(ExchangePaid, (sale, handover))

// What the old order gives, if such a lock is sold now. None if its tickets are no longer there,
// unused, and worth the credit.
std::optional<Handover> complete_exchange(const State& state, const StoredOrder& lock,
                                          const Context& context);

}  // namespace usher::engine
