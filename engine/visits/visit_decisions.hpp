// The decisions that follow a visit from its sale to its end.
#pragma once

#include <optional>

#include <boost/describe/class.hpp>

#include "engine/orders/order_decisions.hpp"

namespace usher::engine {

// On arrival, and on each return.
struct OrderCheckedIn {
  static constexpr DecisionType kType{50, "order_checked_in"};
  OrderFacts order;
  Instant ends_at;
  MadeChange change;
};
BOOST_DESCRIBE_STRUCT(OrderCheckedIn, (), (order, ends_at, change))

struct OrderSteppedOut {
  static constexpr DecisionType kType{51, "order_stepped_out"};
  OrderFacts order;
  Timing timing;
  MadeChange change;
};
BOOST_DESCRIBE_STRUCT(OrderSteppedOut, (), (order, timing, change))

struct OrderCompleted {
  static constexpr DecisionType kType{52, "order_completed"};
  OrderFacts order;
  Instant ended_at;
};
BOOST_DESCRIBE_STRUCT(OrderCompleted, (), (order, ended_at))

struct OrderNoShow {
  static constexpr DecisionType kType{53, "order_no_show"};
  OrderFacts order;
  std::optional<Strike> strike;
};
BOOST_DESCRIBE_STRUCT(OrderNoShow, (), (order, strike))

Result<void> apply(State& state, Stamp stamp, const OrderCheckedIn& decision);
Result<void> apply(State& state, Stamp stamp, const OrderSteppedOut& decision);
Result<void> apply(State& state, Stamp stamp, const OrderCompleted& decision);
Result<void> apply(State& state, Stamp stamp, const OrderNoShow& decision);

// Gives an order whose places are sold its visit, or new times for it.
void set_visit(State& state, OrderHandle handle, const std::optional<VisitPlan>& plan);

}  // namespace usher::engine
