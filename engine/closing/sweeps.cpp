// Walks the orders of a cancelled or filed showing, a few at a time.

#include "engine/closing/closing.hpp"
#include "engine/payments/refund_draft.hpp"

namespace usher::engine {
namespace {

using ClosingStep = std::optional<Decision>;

// All that the order paid for the showing goes back, also what was kept of earlier refunds. What
// it paid for other showings stays as it is.
ClosingStep wind_up(const State& state, ShowingHandle handle, const StoredOrder& order,
                    const Context& context) {
  // An unpaid order goes whole: its buyer asked for all or nothing, and may be paying the total.
  if (is_unpaid(order.state)) return OrderReleased{next_facts(state, order)};

  const bool holds_places = occupancy_of(order.state) == SeatState::sold;
  RefundDraft draft(state, order);
  for (const StoredTicket& ticket : order.tickets) {
    if (order.parts[ticket.part].showing != handle) continue;
    if (holds_places && !ticket.refunded) {
      draft.take(ticket);
    } else {
      draft.cover(ticket);
    }
  }
  const Amount amount = draft.usual_amount();
  if (!draft.takes_tickets() && amount == Amount{}) return {};
  if (holds_places && order.state != OrderState::sold && draft.takes_the_rest()) {
    return OrderCompleted{next_facts(state, order), context.now};
  }
  const StoredShowing& showing = state.showings[handle];
  return std::move(draft).decide({.id = {context.random.uuid()},
                                  .amount = amount,
                                  .reason = msg::RefundReason::showing_cancelled,
                                  .showing = showing.details.name},
                                 {}, showing.closure.cancelled_by, context.now);
}

ClosingStep drop(const State& state, ShowingHandle showing, const StoredOrder& order) {
  if (is_abandoned(order.state)) return OrderForgotten{order.id};
  if (archive_of(state, order) == showing) return OrderArchived{order.id};
  return {};
}

ClosingStep sweep_one(State& state, ShowingHandle handle, const Context& context) {
  StoredShowing& showing = state.showings[handle];
  Closure& closure = showing.closure;
  const OrderHandle next =
      closure.swept ? state.orders[closure.swept].links_in(handle).next : showing.orders.first;
  if (!next) {
    if (closure.is_filed()) return ShowingArchived{showing.details.name};
    return ShowingWoundUp{showing.details.name};
  }
  const StoredOrder& order = state.orders[next];
  ClosingStep step =
      closure.is_filed() ? drop(state, handle, order) : wind_up(state, handle, order, context);
  // A visit that this completes is looked at again, for its money.
  if (!step || !std::get_if<OrderCompleted>(&*step)) closure.swept = next;
  return step;
}

}  // namespace

std::optional<Decision> next_closing_step(State& state, const Context& context,
                                          std::uint32_t& budget) {
  const auto& [sweeps, unfiled] = state.closing;
  if (budget > 0 && !unfiled.empty() && unfiled.begin()->first <= context.filed_through) {
    --budget;
    return ShowingFiled{unfiled.begin()->second};
  }
  while (budget > 0 && !sweeps.empty()) {
    --budget;
    ClosingStep step = sweep_one(state, state.showings.find(*sweeps.begin()), context);
    if (step) return step;
  }
  return {};
}

}  // namespace usher::engine
