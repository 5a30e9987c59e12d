#include "engine/orders/order_operations.hpp"

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/fairness/buyer_limits.hpp"
#include "engine/payments/refund_draft.hpp"

namespace usher::engine {
namespace {

// A max_lock_time that was lowered after the lock takes back no time that had been granted.
Instant next_deadline(const State& state, const StoredOrder& order, const auto& key, Instant now) {
  const ShowingList showings = showings_of(order);
  const Instant last = order.created.at + combined(state, showings, keys::max_lock_time);
  return std::min(now + combined(state, showings, key), std::max(order.deadline, last));
}

bool repeats_checkout(const StoredOrder& order, const msg::Checkout& request) {
  const auto same = [](const StoredAdjustment& made, const msg::Adjustment& asked) {
    return made.label == asked.label && made.amount.minor == asked.amount;
  };
  // Without adjustments, a second checkout asks for nothing that the first has not done.
  return request.adjustments.empty() ||
         (order.extras &&
          std::ranges::equal(order.extras->checkout_adjustments, request.adjustments, same));
}

Checked<void> check_cancel_in_time(const State& state, const StoredOrder& order, Instant now) {
  for (const Part& part : order.parts) {
    const StoredShowing& showing = state.showings[part.showing];
    const std::optional<Duration> notice = showing.policy.cancel_before;
    if (!notice || !order.has_tickets_in(part.showing)) continue;
    if (now < showing.details.starts_at - *notice) continue;
    return refuse_in(
        showing, Status::too_late,
        "the time to cancel ended at " + format_instant(showing.details.starts_at - *notice),
        {.limit = "cancel_before", .allowed = static_cast<std::uint64_t>(notice->count())});
  }
  return {};
}

}  // namespace

Verdict decide(const State& state, const msg::Renew& request, const Context& context) {
  return with_own_order(state, request, context.now, [&](const StoredOrder& order) -> Verdict {
    if (!is_unpaid(order.state)) return refuse_in_state(order, "renewed");
    USHER_TRY(check_still_sellable(state, order, context.now));
    if (order.state == OrderState::awaiting_payment) return Unchanged{};
    const Instant deadline = next_deadline(state, order, keys::lock_time, context.now);
    if (deadline <= order.deadline) return Unchanged{};
    return OrderRenewed{next_facts(state, order), deadline};
  });
}

Verdict decide(const State& state, const msg::Checkout& request, const Context& context) {
  return with_own_order(state, request, context.now, [&](const StoredOrder& order) -> Verdict {
    if (is_unpaid(order.state)) USHER_TRY(check_still_sellable(state, order, context.now));
    if (order.state == OrderState::awaiting_payment) {
      if (repeats_checkout(order, request)) return Unchanged{};
      return refuse_in_state(order, "given other adjustments");
    }
    if (!can_move(order.state, OrderState::awaiting_payment)) {
      return refuse_in_state(order, "checked out");
    }
    const std::size_t earlier = order.extras ? order.extras->adjustments.size() : 0;
    OrderFacts facts = next_facts(state, order);
    USHER_TRY_LET(adjustments,
                  check_adjustments(request.adjustments, earlier, facts.total, facts.currency));
    facts.total += sum_of(adjustments);
    share_by_price(facts);
    const Instant deadline = next_deadline(state, order, keys::pay_time, context.now);
    return OrderCheckedOut{std::move(facts), std::move(adjustments),
                           with_reminder(state, showings_of(order), deadline, context.now)};
  });
}

Verdict decide(const State& state, const msg::Release& request, const Context& context) {
  return with_own_order(state, request, context.now, [&](const StoredOrder& order) -> Verdict {
    if (order.state == OrderState::released) return Unchanged{};
    if (!can_move(order.state, OrderState::released)) return refuse_in_state(order, "released");
    return OrderReleased{next_facts(state, order)};
  });
}

Verdict decide(const State& state, const msg::Cancel& request, const Context& context) {
  return with_own_order(state, request, context.now, [&](const StoredOrder& order) -> Verdict {
    if (order.state == OrderState::cancelled) return Unchanged{};
    if (!can_move(order.state, OrderState::cancelled)) return refuse_in_state(order, "cancelled");
    if (balance_of(state, order).paid > Amount{}) {
      return refuse(Status::wrong_state, fmt::format("order {} was paid for: refund it instead",
                                                     to_string(request.order)));
    }
    if (order.has_scans()) {
      return refuse(Status::wrong_state, "a ticket of the order has been used at the door");
    }
    USHER_TRY(check_not_frozen(state, order));
    USHER_TRY(check_cancel_in_time(state, order, context.now));
    return OrderCancelled{next_facts(state, order)};
  });
}

Verdict decide(const State& state, const msg::GetOrder& request, const Context& context) {
  const OrderHandle order = state.orders.find({request.order});
  if (order && state.orders[order].is_overdue(context.now)) return ExpireFirst{order};
  return Unchanged{};
}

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
  const Duration asked = combined(state, showings, keys::remind_before).value_or(Duration());
  const Duration notice = std::min(asked, (deadline - now) / 2);
  return {deadline, notice > Duration(0) ? deadline - notice : Instant()};
}

}  // namespace usher::engine
