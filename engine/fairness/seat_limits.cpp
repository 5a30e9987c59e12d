#include <algorithm>

#include "engine/fairness/buyer_limits.hpp"

namespace usher::engine {
namespace {

struct SeatLimit {
  std::string_view key;
  std::string_view holder;
  Allowance Policy::* allowance;
  KeyedHash Marks::* mark;  // null for the buyer
};

constexpr std::array kSeatLimits{
    SeatLimit{"seats_per_buyer", "buyer", &Policy::seats_per_buyer, nullptr},
    SeatLimit{"seats_per_device", "device", &Policy::seats_per_device, &Marks::device},
    SeatLimit{"seats_per_identity", "identity", &Policy::seats_per_identity, &Marks::identity},
    SeatLimit{"seats_per_address", "address", &Policy::seats_per_address, &Marks::address}};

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

  std::size_t held_by(KeyedHash mark) const {
    std::size_t count = 0;
    state_.showings.for_each_sharing(
        showing_, [&](ShowingHandle showing) { count += state_.tallies.count(mark, showing); });
    return count - given_up();
  }

 private:
  bool covers(ShowingHandle showing) const { return state_.showings.share(showing_, showing); }

  std::size_t given_up() const {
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
  const auto heed = [&](ShowingHandle handle) {
    const StoredShowing& showing = state.showings[handle];
    tighten(allowed,
            (showing.policy.*limit.allowance)
                .seats_of(showing.stock.counts().capacity, showing.policy.seats_per_order));
  };
  std::ranges::for_each(claim.showings, heed);
  if (claim.replaces)
    std::ranges::for_each(state.orders[claim.replaces].parts, heed, &Part::showing);
  return allowed;
}

}  // namespace

Obstacle check_seat_limits(const State& state, const Claim& claim, std::string_view buyer,
                           Instant now) {
  for (const SeatLimit& limit : kSeatLimits) {
    const KeyedHash mark = limit.mark ? claim.marks.*limit.mark : KeyedHash::none;
    if (limit.mark && mark == KeyedHash::none) continue;
    const auto allowed = seats_allowed(state, claim, limit);
    if (!allowed) continue;
    for (const ShowingHandle showing : claim.showings) {
      const ScopeCount scope(state, claim, showing);
      const std::size_t held = limit.mark ? scope.held_by(mark) : scope.held_by(buyer);
      if (held + scope.wanted() <= *allowed) continue;
      if (!limit.mark) {
        if (const OrderHandle overdue = find_overdue_of(state, buyer, now)) {
          return ExpireFirst{overdue};
        }
      } else if (Obstacle first = reclaim_from(state, now, [&](const StoredOrder& order) {
                   return order.marks().*limit.mark == mark && scope.held_in(order) > 0;
                 })) {
        return first;
      }
      return over_limit_in(
          state.showings[showing], limit.key, *allowed,
          fmt::format("one {} may hold {} seats, and this one holds {} and asks for {}",
                      limit.holder, *allowed, held, scope.wanted()));
    }
  }
  return {};
}

}  // namespace usher::engine
