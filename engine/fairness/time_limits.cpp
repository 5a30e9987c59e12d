#include <algorithm>

#include "engine/fairness/buyer_limits.hpp"

namespace usher::engine {
namespace {

// Calls `use` with each showing in the claim's venue in which the order has a ticket that the
// claim does not replace.
void for_each_kept(const State& state, const Claim& claim, OrderHandle handle, auto&& use) {
  const Order& order = state.orders[handle];
  for (const Part& part : order.parts) {
    const Showing& showing = state.showings[part.showing];
    if (showing.details.venue != state.showings[claim.showings[0]].details.venue) return;
    if (handle == claim.replaces && claim.is_in(part.showing)) continue;
    if (order.has_tickets_in(part.showing)) use(showing);
  }
}

Checked<void> check_overlap(const State& state, const Claim& claim, std::string_view buyer) {
  for (const ShowingHandle handle : claim.showings) {
    const Showing& showing = state.showings[handle];
    const Showing* clash = nullptr;
    const auto compare = [&](const Showing& other) {
      if (other.details.starts_at < showing.details.ends_at &&
          showing.details.starts_at < other.details.ends_at) {
        clash = &other;
      }
    };
    for (const ShowingHandle other : claim.showings) {
      if (other != handle) compare(state.showings[other]);
    }
    state.orders.for_each_live(buyer, [&](OrderHandle order, const Order&) {
      for_each_kept(state, claim, order, compare);
    });
    if (clash == nullptr) continue;
    return over_limit_in(
        showing, "overlap", 1,
        fmt::format("this buyer has a seat in {} at the same time", clash->details.name.view()));
  }
  return {};
}

// How much of the showing counts toward the day, for one who holds it until `left_at`.
Duration time_on(std::uint32_t day, const Showing& showing, Instant left_at = Instant::max()) {
  const ShowingDetails& details = showing.details;
  if (!showing.policy.time_per_day || details.local_day != day) return {};
  return std::clamp(left_at, details.starts_at, details.ends_at) - details.starts_at;
}

Duration time_held(const State& state, const Claim& claim, std::string_view name,
                   std::uint32_t day) {
  Duration held{};
  const auto add = [&](OrderHandle at, const Order& order) {
    const bool is_over = order.state == OrderState::completed;
    for_each_kept(state, claim, at, [&](const Showing& showing) {
      held += time_on(day, showing, is_over ? order.visit()->ended_at : Instant::max());
    });
  };
  state.orders.for_each_live(name, add);
  state.orders.for_each_completed(name, add);
  return held;
}

Checked<void> check_time_per_day(const State& state, const Claim& claim, std::string_view buyer,
                                 Duration allowed) {
  boost::container::small_vector<std::uint32_t, 2> days;
  for (const ShowingHandle handle : claim.showings) {
    const Showing& showing = state.showings[handle];
    const std::uint32_t day = showing.details.local_day;
    if (!showing.policy.time_per_day || std::ranges::count(days, day) > 0) continue;
    days.push_back(day);
    Duration wanted{};
    for (const ShowingHandle each : claim.showings) wanted += time_on(day, state.showings[each]);
    const Duration held = time_held(state, claim, buyer, day);
    if (held + wanted <= allowed) continue;
    return over_limit_in(
        showing, "time_per_day", allowed.count(),
        fmt::format("one buyer may have {} a day, and this one has {} and asks for {}",
                    format_duration(allowed),
                    format_duration(std::chrono::floor<std::chrono::seconds>(held)),
                    format_duration(wanted)));
  }
  return {};
}

}  // namespace

Obstacle check_time_limits(const State& state, const Claim& claim, std::string_view buyer,
                           Instant now) {
  const bool refuses_overlap = std::ranges::any_of(claim.showings, [&](ShowingHandle showing) {
    return state.showings[showing].policy.overlap == Overlap::refuse;
  });
  const auto per_day = strictest(state, claim.showings, &Policy::time_per_day);
  if (!refuses_overlap && !per_day) return {};
  if (const OrderHandle overdue = find_overdue_of(state, buyer, now)) return ExpireFirst{overdue};
  if (refuses_overlap) USHER_TRY(check_overlap(state, claim, buyer));
  if (per_day) USHER_TRY(check_time_per_day(state, claim, buyer, *per_day));
  return {};
}

}  // namespace usher::engine
