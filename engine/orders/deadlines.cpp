#include "engine/orders/deadlines.hpp"

#include <algorithm>

#include "engine/fairness/buyer_limits.hpp"

namespace usher::engine {

Decision lapse_of(const State& state, const StoredOrder& order, const Context& context) {
  OrderFacts facts = next_facts(state, order);
  const bool could_be_met = order.deadline > context.serving_since;
  if (is_unpaid(order.state)) {
    if (!could_be_met) return OrderExpired{std::move(facts)};
    return OrderExpired{std::move(facts),
                        strike_for(state, order, Offence::abandoned_lock, context.now)};
  }
  if (order.state == OrderState::sold && could_be_met && !order.visit()->times.is_cut_short) {
    return OrderNoShow{std::move(facts), strike_for(state, order, Offence::no_show, context.now)};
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
