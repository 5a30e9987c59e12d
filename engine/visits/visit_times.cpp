#include "engine/visits/visit_times.hpp"

#include <algorithm>

#include "engine/orders/deadlines.hpp"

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
  const auto before = strictest(state, showings, &Policy::check_in_before);
  const auto after = strictest(state, showings, &Policy::check_in_after);
  times.check_in_opens_at = before ? std::max(times.starts_at - *before, Instant()) : now;
  times.check_in_closes_at =
      after ? std::min(std::max(times.starts_at, now) + *after, times.ends_at) : times.ends_at;
  times.is_cut_short = now > times.starts_at && (!after || now + *after > times.ends_at);
  return {times, with_reminder(state, showings, times.check_in_closes_at, now)};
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
  const Instant remind_at = order.extras->remind_at;
  plan.timing.remind_at = remind_at < plan.timing.expires_at ? remind_at : Instant();
  return plan;
}

}  // namespace usher::engine
