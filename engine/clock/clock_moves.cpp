#include "engine/clock/clock_moves.hpp"

#include <algorithm>

#include "engine/orders/claims.hpp"

namespace usher::engine {
namespace {

// Zero is no time, and stays so.
Instant carried(const ClockMoves& moves, Instant time) {
  if (time == Instant()) return time;
  return std::clamp(time + (moves.to - moves.from), instant_from_ms(1), kMaxInstant);
}

void carry_admissions(const ClockMoves& moves, WaitingRoom& room) {
  room.for_each_time([&](Instant& time) { time = carried(moves, time); });
}

// A sale that was to open at once must not wait for the time at which it seemed to be added.
void keep_open(const ClockMoves& moves, ShowingDetails& showing) {
  if (showing.opens_at != showing.default_opens_at) return;
  showing.opens_at = showing.default_opens_at = std::min(showing.opens_at, moves.to);
}

void carry_order(State& state, OrderHandle handle) {
  const ClockMoves& moves = state.clock;
  StoredOrder& order = state.orders[handle];
  Timing timing{carried(moves, order.deadline), carried(moves, state.orders.remind_at(order))};
  if (is_unpaid(order.state) || is_abandoned(order.state)) {
    // max_lock_time counts from it.
    order.created.at = carried(moves, order.created.at);
    state.orders.set_state(handle, order.state, timing);
  } else if (order.state == OrderState::away) {
    timing.expires_at = std::min(timing.expires_at, order.visit()->times.ends_at);
    if (timing.remind_at >= timing.expires_at) timing.remind_at = {};
    state.orders.set_state(handle, order.state, timing);
  } else if (order.state == OrderState::sold && order.visit() != nullptr &&
             !combined(state, showings_of(order), keys::check_in_before)) {
    // Its check-in, too, was to open at once.
    Instant& opens_at = order.extras->visit->times.check_in_opens_at;
    opens_at = std::min(opens_at, moves.to);
  }
}

std::optional<OrderId> id_of_order(const State& state, OrderHandle order) {
  return order ? std::optional(state.orders[order].id) : std::nullopt;
}

Result<void> carry_next_order(State& state, CarryPosition& position) {
  const ShowingHandle showing = state.showings.find(position.showing);
  const OrderHandle handle = state.orders.find(*position.next_order);
  if (!handle || !state.orders[handle].is_in(showing)) {
    return Error{"the order whose deadline is to be carried next is not in its showing"};
  }
  // An order over several showings is met in each.
  if (state.orders[handle].parts[0].showing == showing) carry_order(state, handle);
  position.next_order = id_of_order(state, state.orders[handle].links_in(showing).next);
  return {};
}

Result<void> carry_next(State& state) {
  CarryPosition& position = *state.clock.carrying;
  if (position.next_order) return carry_next_order(state, position);
  auto& rooms = state.queues.rooms;
  const auto& showings = state.showings.by_name();
  if (const auto room = rooms.upper_bound(position.last_queue); room != rooms.end()) {
    position.last_queue = room->first;
    carry_admissions(state.clock, room->second);
  } else if (const auto next = showings.upper_bound(position.showing); next != showings.end()) {
    StoredShowing& showing = state.showings[next->second];
    position.showing = next->first;
    position.next_order = id_of_order(state, showing.orders.first);
    if (!showing.closure.is_frozen()) keep_open(state.clock, showing.details);
  } else {
    state.clock.carrying.reset();
  }
  return {};
}

}  // namespace

Result<void> apply(State& state, Stamp stamp, const ClockMoved& decision) {
  const Instant steady_at = state.clock.steady(decision.from);
  if (state.clock.carrying || steady_at < Instant() || steady_at > kMaxInstant) {
    return Error{"the clock's last move is unfinished, or this one is out of range"};
  }
  state.clock = {decision.from, stamp.at, steady_at, CarryPosition{}};
  state.queues.next_round = {};
  for (const auto& [name, list] : state.waitlists.all()) state.waitlists.stir(&list);
  state.orders.deadlines().turn_back_to(stamp.at);
  return {};
}

Result<void> apply(State& state, Stamp /*stamp*/, const DeadlinesCarried& decision) {
  if (!state.clock.carrying) return Error{"there are no deadlines to carry"};
  for (std::uint32_t left = decision.count; left > 0 && state.clock.carrying; --left) {
    USHER_TRY(carry_next(state));
  }
  return {};
}

}  // namespace usher::engine
