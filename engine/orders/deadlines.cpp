#include "engine/orders/deadlines.hpp"

#include <algorithm>

#include "engine/fairness/buyer_limits.hpp"

namespace usher::engine {

Decision lapse_of(const State& state, const Order& order, Instant now) {
  OrderFacts facts = next_facts(state, order);
  if (is_unpaid(order.state)) {
    return OrderExpired{std::move(facts), strike_for(state, order, Offence::abandoned_lock, now)};
  }
  if (order.state == OrderState::sold) {
    return OrderNoShow{std::move(facts), strike_for(state, order, Offence::no_show, now)};
  }
  return OrderCompleted{std::move(facts), order.deadline};
}

Timing with_reminder(const State& state, std::span<const ShowingHandle> showings, Instant deadline,
                     Instant now) {
  Duration notice{};
  for (const ShowingHandle showing : showings) {
    notice = std::max(notice, state.showings[showing].policy.remind_before.value_or(notice));
  }
  notice = std::min(notice, (deadline - now) / 2);
  return {deadline, notice > Duration(0) ? deadline - notice : Instant()};
}

}  // namespace usher::engine
