#pragma once

#include <boost/describe/class.hpp>

#include "engine/orders/order_decisions.hpp"

namespace usher::engine {

// An order's tickets in some of its showings were replaced. A place that it keeps is in both lists.
struct OrderSwapped {
  static constexpr DecisionType kType{30, "order_swapped"};
  OrderFacts order;
  // A swap changes neither of these two.
  OrderState state{};
  Instant expires_at;
  TicketsByShowing replaced;  // all that it held in those showings
  Fingerprint fingerprint{};
};
BOOST_DESCRIBE_STRUCT(OrderSwapped, (), (order, state, expires_at, replaced, fingerprint))

Result<void> apply(State& state, Stamp stamp, const OrderSwapped& decision);

}  // namespace usher::engine
