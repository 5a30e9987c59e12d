#include <algorithm>

#include "engine/fairness/buyer_limits.hpp"

namespace usher::engine {
namespace {

struct OffenceRule {
  Offence offence;
  std::string_view key;
  std::string_view deeds;
  std::optional<std::uint32_t> Policy::* limit;
  std::optional<Duration> Policy::* pause;
  // How long a count lasts without a new strike.
  Duration memory;
};

constexpr std::array kOffenceRules{
    OffenceRule{Offence::abandoned_lock, "abandon_limit", "abandoned locks", &Policy::abandon_limit,
                &Policy::abandon_pause, std::chrono::hours(1)},
    OffenceRule{Offence::no_show, "no_show_limit", "no-shows", &Policy::no_show_limit,
                &Policy::no_show_pause, std::chrono::days(30)}};

}  // namespace

Checked<void> check_not_banned(const State& state, std::string_view buyer, KeyedHash device,
                               Instant now) {
  if (state.bans.all().empty()) return {};
  const BanAdded* ban = state.bans.find({.name = Name(buyer)}, now);
  if (ban == nullptr) ban = state.bans.find(device, now);
  if (ban == nullptr) return {};
  return Refused{Status::banned,
                 {.message = fmt::format("this {} is on the block list",
                                         ban->target.is_device ? "device" : "buyer"),
                  .limit = "ban",
                  .retry_after_ms = (ban->until.value_or(now) - now).count()}};
}

Obstacle check_conduct(const State& state, const Claim& claim, std::string_view buyer,
                       Instant now) {
  USHER_TRY(check_not_banned(state, buyer, claim.marks.device, now));
  for (const OffenceRule& rule : kOffenceRules) {
    const auto limit = strictest(state, claim.showings, rule.limit);
    if (!limit) continue;
    // An order that is overdue may be the last straw.
    if (const OrderHandle overdue = find_overdue_of(state, buyer, now)) return ExpireFirst{overdue};
    const Name& venue = state.showings[claim.showings[0]].details.venue;
    const Instant steady = state.clock.steady(now);
    const Strike* strike = state.strikes.find(buyer, venue, rule.offence, steady);
    if (strike == nullptr || strike->paused_until <= steady) continue;
    const Duration left = strike->paused_until - steady;
    return refuse_rate(rule.key, *limit, left,
                       fmt::format("after repeated {}, this buyer is paused until {}", rule.deeds,
                                   format_instant(now + left)));
  }
  return {};
}

std::optional<Strike> strike_for(const State& state, const StoredOrder& order, Offence offence,
                                 Instant now) {
  const OffenceRule& rule = kOffenceRules[static_cast<std::size_t>(offence)];
  std::optional<std::uint32_t> limit;
  Duration pause{};
  for (const Part& part : order.parts) {
    const StoredShowing& showing = state.showings[part.showing];
    // Nobody is to blame for staying away from what was cancelled.
    if (showing.closure.is_winding_up()) return std::nullopt;
    if (!(showing.policy.*rule.limit)) continue;
    tighten(limit, showing.policy.*rule.limit);
    pause = std::max(pause, (showing.policy.*rule.pause).value_or(pause));
  }
  if (!limit) return std::nullopt;
  const Name& venue = state.showings[order.parts[0].showing].details.venue;
  const Instant steady = state.clock.steady(now);
  const Strike* last = state.strikes.find(state.orders.buyer_of(order), venue, offence, steady);
  Strike strike = last != nullptr ? *last : Strike{std::string(venue), offence};
  if (++strike.count >= *limit) {
    strike.count = 0;
    strike.paused_until = std::max(strike.paused_until, steady + pause);
  }
  strike.void_at = std::max(strike.paused_until, strike.count > 0 ? steady + rule.memory : steady);
  return strike;
}

}  // namespace usher::engine
