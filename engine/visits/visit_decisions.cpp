#include "engine/visits/visit_decisions.hpp"

#include "engine/orders/order_changes.hpp"

namespace usher::engine {
namespace {

// Moves the order, and lets `note` write in its visit, with the deadline that it had.
Result<void> move_visit(State& state, Stamp stamp, const auto& decision, OrderState to,
                        Timing timing, auto&& note) {
  const auto handle = next_version(state, decision.order);
  USHER_TRY(handle);
  StoredOrder& order = state.orders[*handle];
  if (order.visit() == nullptr) return Error{"the order takes no check-in"};
  note(*order.extras->visit, order.deadline);
  if constexpr (requires { decision.change; }) {
    order.note_change(decision.change.id, decision.change.fingerprint);
  }
  return move_order(state, *handle, to, timing, stamp.sequence);
}

}  // namespace

void set_visit(State& state, OrderHandle handle, const std::optional<VisitPlan>& plan) {
  if (!plan) return;
  StoredOrder& order = state.orders[handle];
  std::optional<Visit>& visit = order.need_extras().visit;
  if (!visit) visit = Visit{};
  visit->times = plan->times;
  for (const Part& part : order.parts) state.showings[part.showing].had_visits = true;
  state.orders.set_state(handle, order.state, plan->timing);
}

Result<void> apply(State& state, Stamp stamp, const OrderCheckedIn& decision) {
  return move_visit(state, stamp, decision, OrderState::checked_in, {decision.ends_at},
                    [&](Visit& visit, Instant) {
                      if (visit.checked_in_from == 0) visit.checked_in_at = stamp.at;
                      visit.checked_in_from = decision.order.version - 1;
                    });
}

Result<void> apply(State& state, Stamp stamp, const OrderSteppedOut& decision) {
  return move_visit(
      state, stamp, decision, OrderState::away, decision.timing,
      [&](Visit& visit, Instant) { visit.stepped_out_from = decision.order.version - 1; });
}

Result<void> apply(State& state, Stamp stamp, const OrderCompleted& decision) {
  return move_visit(state, stamp, decision, OrderState::completed, {},
                    [&](Visit& visit, Instant) { visit.ended_at = decision.ended_at; });
}

Result<void> apply(State& state, Stamp stamp, const OrderNoShow& decision) {
  if (decision.strike) state.strikes.put(decision.order.buyer, *decision.strike);
  return move_visit(state, stamp, decision, OrderState::no_show, {},
                    [](Visit& visit, Instant deadline) { visit.ended_at = deadline; });
}

}  // namespace usher::engine
