#include "engine/visits/visits.hpp"

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/order_operations.hpp"
#include "engine/requests/fingerprint.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/validation.hpp"
#include "engine/showings/sale_window.hpp"

namespace usher::engine {
namespace {

bool is_visit(const State& state, std::span<const ShowingHandle> showings) {
  return std::ranges::any_of(showings, [&](ShowingHandle showing) {
    return state.showings[showing].policy.takes_check_in();
  });
}

VisitPlan plan_for(const State& state, std::span<const ShowingHandle> showings, Instant now) {
  VisitTimes times{.starts_at = Instant::max()};
  for (const ShowingHandle showing : showings) {
    times.starts_at = std::min(times.starts_at, state.showings[showing].details.starts_at);
    times.ends_at = std::max(times.ends_at, state.showings[showing].details.ends_at);
  }
  const auto before = combined(state, showings, keys::check_in_before);
  const auto after = combined(state, showings, keys::check_in_after);
  times.check_in_opens_at = before ? std::max(times.starts_at - *before, Instant()) : now;
  times.check_in_closes_at =
      after ? std::min(std::max(times.starts_at, now) + *after, times.ends_at) : times.ends_at;
  times.is_cut_short = now > times.starts_at && (!after || now + *after > times.ends_at);
  return {times, with_reminder(state, showings, times.check_in_closes_at, now)};
}

// As with_own_order(), and refuses a sold order that takes no check-in.
Verdict with_own_visit(const State& state, const auto& request, Instant now,
                       std::string_view action, auto&& decide_for) {
  return with_own_order(state, request, now, [&](const StoredOrder& order) -> Verdict {
    if (order.visit() != nullptr) return decide_for(order, *order.visit());
    if (order.state != OrderState::sold) return refuse_in_state(order, action);
    return refuse(Status::wrong_state,
                  fmt::format("order {} takes no check-in: its policy had neither check_in_before "
                              "nor check_in_after",
                              to_string(request.order)));
  });
}

// A client that names no version reads it first, so only the operation tells a resend by its id.
template <class Op>
MadeChange change_of(const Op& request) {
  return {{request.change}, fingerprint_of(Op{})};
}

Checked<void> check_at_door(const State& state, const StoredOrder& order, bool is_remote) {
  for (const Part& part : order.parts) {
    const StoredShowing& showing = state.showings[part.showing];
    if (is_remote && showing.policy.check_in_by == CheckInBy::door) {
      return refuse_in(showing, Status::door_only, "this room takes check-ins only at its door");
    }
  }
  return {};
}

// Moves the order, and lets `note` write in its visit, with the deadline that it had.
Result<void> move_visit(State& state, Stamp stamp, const auto& decision, OrderState to,
                        Timing timing, auto&& note) {
  USHER_TRY_LET(handle, next_version(state, decision.order));
  StoredOrder& order = state.orders[handle];
  if (order.visit() == nullptr) return Error{"the order takes no check-in"};
  note(*order.extras->visit, order.deadline);
  if constexpr (requires { decision.change; }) {
    order.note_change(decision.change.id, decision.change.fingerprint);
  }
  return move_order(state, handle, to, timing, stamp.sequence);
}

}  // namespace

Checked<void> check_visit(const State& state, const Claim& claim, Instant now) {
  if (claim.replaces || !is_visit(state, claim.showings)) return {};
  ShowingList slots = claim.showings;
  const auto details = [&](ShowingHandle slot) -> const ShowingDetails& {
    return state.showings[slot].details;
  };
  std::ranges::sort(slots, {}, [&](ShowingHandle slot) { return details(slot).starts_at; });
  for (std::size_t at = 1; at < slots.size(); ++at) {
    if (details(slots[at - 1]).ends_at == details(slots[at]).starts_at) continue;
    return invalid(fmt::format(
        "a booking has one check-in, so its slots must follow one another, and {} does not start "
        "when {} ends",
        details(slots[at]).name.view(), details(slots[at - 1]).name.view()));
  }
  if (now < details(slots.back()).ends_at) return {};
  return refuse_in(state.showings[slots.back()], Status::not_on_sale,
                   fmt::format("{} is over", details(slots.back()).name.view()));
}

std::optional<VisitPlan> plan_visit(const State& state, std::span<const ShowingHandle> showings,
                                    Instant now) {
  if (!is_visit(state, showings)) return std::nullopt;
  return plan_for(state, showings, now);
}

std::optional<VisitPlan> replan_visit(const State& state, const StoredOrder& order,
                                      const TicketsByShowing& kept, Instant now) {
  if (order.visit() == nullptr) return std::nullopt;
  ShowingList slots;
  for (std::size_t part = 0; part < kept.size(); ++part) {
    if (!kept[part].tickets.empty()) slots.push_back(order.parts[part].showing);
  }
  VisitPlan plan = plan_for(state, slots, now);
  const VisitTimes& old = order.visit()->times;
  if (order.state == OrderState::sold && plan.times.starts_at != old.starts_at) return plan;
  plan.times.check_in_opens_at = old.check_in_opens_at;
  plan.times.check_in_closes_at = std::min(old.check_in_closes_at, plan.times.ends_at);
  plan.times.is_cut_short = old.is_cut_short || plan.times.ends_at < old.check_in_closes_at;
  plan.timing.expires_at = std::min(order.deadline, plan.times.ends_at);
  const Instant remind_at = state.orders.remind_at(order);
  plan.timing.remind_at = remind_at < plan.timing.expires_at ? remind_at : Instant();
  return plan;
}

Verdict decide(const State& state, const msg::CheckIn& request, const Context& context) {
  const Instant now = context.now;
  const auto check_in = [&](const StoredOrder& order, const Visit& visit) -> Verdict {
    const MadeChange change = change_of(request);
    if (Obstacle made = check_new_change(order, change)) return *std::move(made);
    const bool is_resend = request.version != 0 && request.version <= visit.checked_in_from;
    if (is_resend || order.state == OrderState::checked_in) return Unchanged{};
    if (!can_move(order.state, OrderState::checked_in)) return refuse_in_state(order, "checked in");
    if (request.version != 0) USHER_TRY(check_version(order, request.version));
    USHER_TRY(check_not_frozen(state, order));
    USHER_TRY(check_at_door(state, order, request.remote || context.role == msg::Role::sales));
    if (const Instant opens_at = visit.times.check_in_opens_at; now < opens_at) {
      return Refused{Status::too_early,
                     {.message = "check-in opens at " + format_instant(opens_at),
                      .retry_after_ms = (opens_at - now).count()}};
    }
    return OrderCheckedIn{next_facts(state, order), visit.times.ends_at, change};
  };
  return with_own_visit(state, request, now, "checked in", check_in);
}

Verdict decide(const State& state, const msg::StepOut& request, const Context& context) {
  const Instant now = context.now;
  const auto step_out = [&](const StoredOrder& order, const Visit& visit) -> Verdict {
    const MadeChange change = change_of(request);
    if (Obstacle made = check_new_change(order, change)) return *std::move(made);
    const bool is_resend = request.version != 0 && request.version <= visit.stepped_out_from;
    if (is_resend || order.state == OrderState::away) return Unchanged{};
    if (!can_move(order.state, OrderState::away)) return refuse_in_state(order, "stepped out of");
    USHER_TRY(check_version(order, request.version));
    USHER_TRY(check_not_frozen(state, order));
    const ShowingList showings = showings_of(order);
    const auto away_time = combined(state, showings, keys::away_time);
    if (!away_time) {
      return refuse(Status::wrong_state, "the room's policy has no away_time: stay, or leave");
    }
    const Instant return_by = std::min(now + *away_time, visit.times.ends_at);
    return OrderSteppedOut{next_facts(state, order), with_reminder(state, showings, return_by, now),
                           change};
  };
  return with_own_visit(state, request, now, "stepped out of", step_out);
}

Verdict decide(const State& state, const msg::Leave& request, const Context& context) {
  const auto leave = [&](const StoredOrder& order, const Visit&) -> Verdict {
    if (order.state == OrderState::completed) return Unchanged{};
    if (order.state != OrderState::checked_in && order.state != OrderState::away) {
      return refuse_in_state(order, "left");
    }
    USHER_TRY(check_not_frozen(state, order));
    return OrderCompleted{next_facts(state, order), context.now};
  };
  return with_own_visit(state, request, context.now, "left", leave);
}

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

std::optional<msg::Event> event_of(const OrderCheckedIn& arrival) {
  return order_event(EventType::order_checked_in, arrival.order, OrderState::checked_in,
                     arrival.ends_at);
}

Result<void> apply(State& state, Stamp stamp, const OrderSteppedOut& decision) {
  return move_visit(
      state, stamp, decision, OrderState::away, decision.timing,
      [&](Visit& visit, Instant) { visit.stepped_out_from = decision.order.version - 1; });
}

std::optional<msg::Event> event_of(const OrderSteppedOut& away) {
  return order_event(EventType::order_stepped_out, away.order, OrderState::away,
                     away.timing.expires_at);
}

Result<void> apply(State& state, Stamp stamp, const OrderCompleted& decision) {
  return move_visit(state, stamp, decision, OrderState::completed, {},
                    [&](Visit& visit, Instant) { visit.ended_at = decision.ended_at; });
}

std::optional<msg::Event> event_of(const OrderCompleted& completed) {
  return order_event(EventType::order_completed, completed.order, OrderState::completed);
}

Result<void> apply(State& state, Stamp stamp, const OrderNoShow& decision) {
  if (decision.strike) state.strikes.put(decision.order.buyer, *decision.strike);
  return move_visit(state, stamp, decision, OrderState::no_show, {},
                    [](Visit& visit, Instant deadline) { visit.ended_at = deadline; });
}

std::optional<msg::Event> event_of(const OrderNoShow& absent) {
  return order_event(EventType::order_no_show, absent.order, OrderState::no_show);
}

Answered answer(const State& state, const msg::GetRoomDay& request, Instant now,
                msg::RoomDay& out) {
  constexpr std::size_t kMostBytes = 1 << 20;
  constexpr std::size_t kBytesPerSlot = 200;
  const std::string prefix = request.room + "/" + request.date + "/";
  if (request.room.empty() || request.date.empty() || !is_name(prefix)) {
    return invalid(name_rule("a room and a date together"));
  }
  out = {.room = request.room, .date = request.date};
  std::size_t bytes = 0;
  const auto& showings = state.showings.by_name();
  for (auto entry = showings.lower_bound(Name(prefix));
       entry != showings.end() && entry->first.view().starts_with(prefix); ++entry) {
    const StoredShowing& showing = state.showings[entry->second];
    const ShowingDetails& details = showing.details;
    bytes += kBytesPerSlot + showing.stock.states().size();
    if (bytes > kMostBytes) {
      return over_limit("room_day_bytes", kMostBytes,
                        "the day is too large for one reply: ask for each slot's seat map");
    }
    if (out.slots.empty()) out.zone = details.zone;
    msg::Slot& slot = out.slots.emplace_back();
    slot = {.showing = std::string(details.name),
            .state = sale_state(showing, now),
            .plan_id = static_cast<std::uint32_t>(details.plan_id),
            .starts_at = to_ms(details.starts_at),
            .ends_at = to_ms(details.ends_at)};
    if (showing.closure.is_frozen()) continue;
    slot.states = showing.stock.states();
    slot.counts = showing.stock.counts();
  }
  if (out.slots.empty()) {
    return refuse(Status::unknown_showing,
                  fmt::format("{} has no slots on {}", request.room, request.date));
  }
  std::ranges::sort(out.slots, {},
                    [](const msg::Slot& slot) { return std::tie(slot.starts_at, slot.showing); });
  return {};
}

}  // namespace usher::engine
