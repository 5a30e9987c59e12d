// Arriving, stepping out and leaving.

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/orders/deadlines.hpp"
#include "engine/requests/fingerprint.hpp"

namespace usher::engine {
namespace {

// As with_own_order(), and refuses a sold order that takes no check-in.
Verdict with_own_visit(const State& state, const auto& request, Instant now, std::string_view deed,
                       auto&& decide_for) {
  return with_own_order(state, request, now, [&](const StoredOrder& order) -> Verdict {
    if (order.visit() != nullptr) return decide_for(order, *order.visit());
    if (order.state != OrderState::sold) return refuse_in_state(order, deed);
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

// Set if the request's id has been used: by this operation, which is a resend, or by another.
Obstacle check_new_change(const StoredOrder& order, const MadeChange& change) {
  const MadeChange* made = order.find_change(change.id);
  if (made == nullptr) return {};
  if (made->fingerprint == change.fingerprint) return Unchanged{};
  return refuse_reused_change(change.id.uuid);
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

}  // namespace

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
      Refused refused = refuse(Status::too_early, "check-in opens at " + format_instant(opens_at));
      refused.facts.retry_after_ms = (opens_at - now).count();
      return refused;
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
    const auto away_time = strictest(state, showings, &Policy::away_time);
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

}  // namespace usher::engine
