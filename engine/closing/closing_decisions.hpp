// The decisions by which a showing is cancelled or archived. closure.hpp shows their order.
#pragma once

#include <boost/describe/class.hpp>

#include "engine/payments/payment_decisions.hpp"

namespace usher::engine {

struct ShowingCancelled {
  static constexpr DecisionType kType{60, "showing_cancelled"};
  Name showing;
  Name by;
};
BOOST_DESCRIBE_STRUCT(ShowingCancelled, (), (showing, by))

struct ShowingWoundUp {
  static constexpr DecisionType kType{62, "showing_wound_up"};
  Name showing;
};
BOOST_DESCRIBE_STRUCT(ShowingWoundUp, (), (showing))

struct ShowingFrozen {
  static constexpr DecisionType kType{63, "showing_frozen"};
  Name showing;
  Name by;
};
BOOST_DESCRIBE_STRUCT(ShowingFrozen, (), (showing, by))

// No request leads to this, only the server's knowing that the file is durable. It is no event.
struct ShowingFiled {
  static constexpr DecisionType kType{64, "showing_filed"};
  Name showing;
};
BOOST_DESCRIBE_STRUCT(ShowingFiled, (), (showing))

// An order that is in an archive file leaves memory. This is housekeeping and no event.
struct OrderArchived {
  static constexpr DecisionType kType{65, "order_archived"};
  OrderId order;
};
BOOST_DESCRIBE_STRUCT(OrderArchived, (), (order))

struct ShowingArchived {
  static constexpr DecisionType kType{66, "showing_archived"};
  Name showing;
};
BOOST_DESCRIBE_STRUCT(ShowingArchived, (), (showing))

Result<void> apply(State& state, Stamp stamp, const ShowingCancelled& decision);
Result<void> apply(State& state, Stamp stamp, const ShowingWoundUp& decision);
Result<void> apply(State& state, Stamp stamp, const ShowingFrozen& decision);
Result<void> apply(State& state, Stamp stamp, const ShowingFiled& decision);
Result<void> apply(State& state, Stamp stamp, const OrderArchived& decision);
Result<void> apply(State& state, Stamp stamp, const ShowingArchived& decision);

// Gives a showing that was just loaded from a snapshot its closure.
Result<void> restore_closure(State& state, const Name& showing, const Closure& closure);

}  // namespace usher::engine
