// What operations on an order that exists share, and what time does to one.
#pragma once

#include <span>

#include "engine/orders/claims.hpp"

namespace usher::engine {

// Ends an order that is overdue: it expires, is a no-show, or is completed. Only a buyer who had
// the whole time is blamed.
Decision lapse_of(const State& state, const StoredOrder& order, const Context& context);

// A deadline that is set now, with the reminder that the showings ask for.
Timing with_reminder(const State& state, std::span<const ShowingHandle> showings, Instant deadline,
                     Instant now);

// Calls `decide_for` with the buyer's order, once it is sure not to be overdue.
Verdict with_own_order(const State& state, const auto& request, Instant now, auto&& decide_for) {
  USHER_TRY_LET(handle, find_own_order(state, request.order, request.buyer));
  const StoredOrder& order = state.orders[handle];
  if (order.is_overdue(now)) return ExpireFirst{handle};
  return decide_for(order);
}

}  // namespace usher::engine
