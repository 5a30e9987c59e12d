#include "engine/fairness/buyer_limits.hpp"

#include <algorithm>

#include "base/zone.hpp"

namespace usher::engine {
namespace {

struct SeatLimit {
  const PolicyKey<Allowance, Combine::each>& key;
  std::string_view holder;
  KeyedHash KeyedHashes::* hash;  // null for the buyer
};

constexpr std::array kSeatLimits{
    SeatLimit{keys::seats_per_buyer, "buyer", nullptr},
    SeatLimit{keys::seats_per_device, "device", &KeyedHashes::device},
    SeatLimit{keys::seats_per_identity, "identity", &KeyedHashes::identity},
    SeatLimit{keys::seats_per_address, "address", &KeyedHashes::address}};

// Counts in the showings that share their limits with one showing of a claim.
class ScopeCount {
 public:
  ScopeCount(const State& state, const Claim& claim, ShowingHandle showing)
      : state_(state), claim_(claim), showing_(showing) {}

  std::size_t wanted() const {
    std::size_t count = 0;
    for (std::size_t at = 0; at < claim_.items.size(); ++at) {
      if (covers(claim_.showings[at])) count += claim_.items[at].tickets.size();
    }
    return count;
  }

  std::size_t held_in(const StoredOrder& order) const {
    return order.count_tickets([&](ShowingHandle showing, Place) { return covers(showing); });
  }

  std::size_t held_by(std::string_view buyer) const {
    std::size_t count = 0;
    state_.orders.for_each_live(
        buyer, [&](OrderHandle, const StoredOrder& order) { count += held_in(order); });
    return count - given_up();
  }

  std::size_t held_by(KeyedHash hash) const {
    std::size_t count = 0;
    state_.showings.for_each_sharing(
        showing_, [&](ShowingHandle showing) { count += state_.tallies.count(hash, showing); });
    return count - given_up();
  }

 private:
  bool covers(ShowingHandle showing) const { return state_.showings.share(showing_, showing); }

  std::size_t given_up() const {
    if (claim_.gives.order) {
      return std::ranges::count_if(claim_.gives.tickets, [&](const GivenTicket& ticket) {
        const ShowingHandle showing = state_.showings.find(ticket.showing);
        return showing && covers(showing);
      });
    }
    if (!claim_.replaces) return 0;
    return state_.orders[claim_.replaces].count_tickets(
        [&](ShowingHandle showing, Place) { return covers(showing) && claim_.is_in(showing); });
  }

  const State& state_;
  const Claim& claim_;
  ShowingHandle showing_;
};

// The strictest of the order's showings, also of those that a swap leaves alone.
std::optional<std::uint32_t> seats_allowed(const State& state, const Claim& claim,
                                           const SeatLimit& limit) {
  std::optional<std::uint32_t> allowed;
  const auto consider = [&](ShowingHandle handle) {
    const StoredShowing& showing = state.showings[handle];
    const Limit own =
        (showing.policy.*limit.key.field)
            .seats_of(showing.stock.counts().capacity, showing.policy.seats_per_order);
    if (own && (!allowed || own < allowed)) allowed = own;
  };
  std::ranges::for_each(claim.showings, consider);
  if (claim.replaces)
    std::ranges::for_each(state.orders[claim.replaces].parts, consider, &Part::showing);
  return allowed;
}

// Calls `use` with each showing in the claim's venue in which the order has a ticket that the
// claim does not replace or exchange.
void for_each_kept(const State& state, const Claim& claim, OrderHandle handle, auto&& use) {
  const StoredOrder& order = state.orders[handle];
  for (const Part& part : order.parts) {
    const StoredShowing& showing = state.showings[part.showing];
    if (showing.details.venue != state.showings[claim.showings[0]].details.venue) return;
    if (handle == claim.replaces && claim.is_in(part.showing)) continue;
    const auto given =
        handle == claim.gives.order
            ? std::ranges::count(claim.gives.tickets, showing.details.name, &GivenTicket::showing)
            : 0;
    if (order.count_tickets([&](ShowingHandle in, Place) { return in == part.showing; }) > given)
      use(showing);
  }
}

Checked<void> check_overlap(const State& state, const Claim& claim, std::string_view buyer) {
  for (const ShowingHandle handle : claim.showings) {
    const StoredShowing& showing = state.showings[handle];
    const StoredShowing* clash = nullptr;
    OrderHandle clashing_order;
    const auto compare = [&](const StoredShowing& other, OrderHandle order) {
      const bool either_refuses =
          showing.policy.overlap == Overlap::refuse || other.policy.overlap == Overlap::refuse;
      if (either_refuses && other.details.starts_at < showing.details.ends_at &&
          showing.details.starts_at < other.details.ends_at) {
        clash = &other;
        clashing_order = order;
      }
    };
    for (const ShowingHandle other : claim.showings) {
      if (other != handle) compare(state.showings[other], {});
    }
    state.orders.for_each_live(buyer, [&](OrderHandle order, const StoredOrder&) {
      for_each_kept(state, claim, order,
                    [&](const StoredShowing& other) { compare(other, order); });
    });
    if (clash == nullptr) continue;
    Refused refused = over_limit_in(
        showing, "overlap", 1,
        fmt::format("this buyer has a seat in {} at the same time", clash->details.name.view()));
    if (clashing_order && clashing_order != claim.replaces)
      refused.facts->orders = {to_string(state.orders[clashing_order].id.uuid)};
    return refused;
  }
  return {};
}

// Time in a showing that counts toward a day's limit.
struct Stay {
  const StoredShowing* showing = nullptr;
  Instant until;

  Duration length() const { return until - showing->details.starts_at; }
  // An hour that the room's clock shows twice counts once, so that no day has more than 24.
  Duration length_on_clock() const {
    return length() - repeated_time(showing->details.zone, showing->details.starts_at, until);
  }
};
using Stays = SmallList<Stay, 16>;

void add_stay(Stays& stays, std::uint32_t day, const StoredShowing& showing, Instant left_at) {
  const ShowingDetails& details = showing.details;
  if (showing.policy.time_per_day && details.local_day == day && left_at > details.starts_at) {
    stays.push_back({&showing, std::min(left_at, details.ends_at)});
  }
}

Stays stays_held(const State& state, const Claim& claim, std::string_view buyer,
                 std::uint32_t day) {
  Stays stays;
  const auto add = [&](OrderHandle at, const StoredOrder& order) {
    const bool is_over = order.state == OrderState::completed;
    if (is_over && order.visit()->checked_in_at == Instant()) return;
    for_each_kept(state, claim, at, [&](const StoredShowing& showing) {
      add_stay(stays, day, showing, is_over ? order.visit()->ended_at : Instant::max());
    });
  };
  state.orders.for_each_live(buyer, add);
  state.orders.for_each_completed(buyer, add);
  return stays;
}

Duration sum_of_stays(const Stays& stays, Duration (Stay::*length)() const) {
  Duration sum{};
  for (const Stay& stay : stays) sum += (stay.*length)();
  return sum;
}

// The day's limit is the lowest of all its slots, so it is the same whichever is booked first.
Checked<void> check_day(const State& state, const Claim& claim, std::string_view buyer,
                        const StoredShowing& showing) {
  const std::uint32_t day = showing.details.local_day;
  const Stays held = stays_held(state, claim, buyer, day);
  Stays all = held;
  for (const ShowingHandle each : claim.showings) {
    add_stay(all, day, state.showings[each], Instant::max());
  }
  Duration allowed = Duration::max();
  for (const Stay& stay : all) allowed = std::min(allowed, *stay.showing->policy.time_per_day);
  // Zones are slow to look up, and can only lower the sum.
  if (sum_of_stays(all, &Stay::length) <= allowed) return {};
  const Duration total = sum_of_stays(all, &Stay::length_on_clock);
  if (total <= allowed) return {};
  const Duration had = sum_of_stays(held, &Stay::length_on_clock);
  return over_limit_in(
      showing, "time_per_day", allowed.count(),
      fmt::format("one buyer may have {} a day, and this one has {} and asks for {}",
                  format_duration(allowed),
                  format_duration(std::chrono::floor<std::chrono::seconds>(had)),
                  format_duration(total - had)));
}

Checked<void> check_time_per_day(const State& state, const Claim& claim, std::string_view buyer) {
  SmallList<std::uint32_t, 2> days;
  for (const ShowingHandle handle : claim.showings) {
    const StoredShowing& showing = state.showings[handle];
    const std::uint32_t day = showing.details.local_day;
    if (!showing.policy.time_per_day || std::ranges::count(days, day) > 0) continue;
    days.push_back(day);
    USHER_TRY(check_day(state, claim, buyer, showing));
  }
  return {};
}

}  // namespace

Obstacle check_seat_limits(const State& state, const Claim& claim, std::string_view buyer,
                           Instant now) {
  for (const SeatLimit& limit : kSeatLimits) {
    const KeyedHash hash = limit.hash ? claim.hashes.*limit.hash : KeyedHash::none;
    if (limit.hash && hash == KeyedHash::none) continue;
    const auto allowed = seats_allowed(state, claim, limit);
    if (!allowed) continue;
    for (const ShowingHandle showing : claim.showings) {
      const ScopeCount scope(state, claim, showing);
      const std::size_t held = limit.hash ? scope.held_by(hash) : scope.held_by(buyer);
      if (held + scope.wanted() <= *allowed) continue;
      if (!limit.hash) {
        if (const OrderHandle overdue = find_overdue_of(state, buyer, now)) {
          return ExpireFirst{overdue};
        }
      } else if (Obstacle first = reclaim_from(state, now, [&](const StoredOrder& order) {
                   return order.hashes().*limit.hash == hash && scope.held_in(order) > 0;
                 })) {
        return first;
      }
      return over_limit_in(
          state.showings[showing], limit.key.name, *allowed,
          fmt::format("one {} may hold {} seats, and this one holds {} and asks for {}",
                      limit.holder, *allowed, held, scope.wanted()));
    }
  }
  return {};
}

Obstacle check_time_limits(const State& state, const Claim& claim, std::string_view buyer,
                           Instant now) {
  const bool may_refuse_overlap =
      state.showings.ever_refused_overlap(state.showings[claim.showings[0]].details.venue);
  if (!may_refuse_overlap && !combined(state, claim.showings, keys::time_per_day)) return {};
  if (const OrderHandle overdue = find_overdue_of(state, buyer, now)) return ExpireFirst{overdue};
  if (may_refuse_overlap) USHER_TRY(check_overlap(state, claim, buyer));
  USHER_TRY(check_time_per_day(state, claim, buyer));
  return {};
}

Checked<void> check_fits_in_a_day(const ShowingDetails& showing, const Policy& policy) {
  if (!policy.time_per_day) return {};
  const Duration length = showing.ends_at - showing.starts_at -
                          repeated_time(showing.zone, showing.starts_at, showing.ends_at);
  if (length <= *policy.time_per_day) return {};
  return invalid(fmt::format(
      "{} lasts {}, so nobody could book it within a time_per_day of {}: make it shorter, or set "
      "time_per_day higher or to none",
      showing.name.view(), format_duration(length), format_duration(*policy.time_per_day)));
}

}  // namespace usher::engine
