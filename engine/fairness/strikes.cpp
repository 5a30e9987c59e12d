#include "engine/fairness/strikes.hpp"

#include <algorithm>

#include "engine/fairness/buyer_limits.hpp"
#include "engine/state.hpp"

namespace usher::engine {
namespace {

struct OffenceRule {
  Offence offence;
  std::string_view plural;
  const PolicyKey<Limit, Combine::lowest>& limit;
  const PolicyKey<OptionalTime, Combine::highest>& pause;
  // How long a count lasts without a new strike.
  Duration memory;
};

constexpr std::array kOffenceRules{
    OffenceRule{Offence::abandoned_lock, "abandoned locks", keys::abandon_limit,
                keys::abandon_pause, std::chrono::hours(1)},
    OffenceRule{Offence::no_show, "no-shows", keys::no_show_limit, keys::no_show_pause,
                std::chrono::days(30)}};

}  // namespace

const Strike* Strikes::find(std::string_view buyer, std::string_view venue, Offence offence,
                            Instant now) const {
  const Offender* offender = table_.get(bytes_of(buyer));
  if (offender == nullptr) return nullptr;
  for (const Strike& strike : offender->strikes) {
    if (strike.venue == venue && strike.offence == offence && now < strike.void_at) return &strike;
  }
  return nullptr;
}

bool Strikes::has_any(std::string_view buyer, Instant now) const {
  const Offender* offender = table_.get(bytes_of(buyer));
  return offender != nullptr && now < offender->deadline;
}

void Strikes::put(std::string_view buyer, const Strike& strike) {
  Handle<Offender> handle = table_.find(bytes_of(buyer));
  if (handle) {
    wheel_.cancel(table_, handle);
  } else {
    handle = table_.insert({std::string(buyer)});
  }
  Offender& offender = table_[handle];
  std::erase_if(offender.strikes, [&](const Strike& old) {
    return old.venue == strike.venue && old.offence == strike.offence;
  });
  offender.strikes.push_back(strike);
  offender.deadline = std::ranges::max(offender.strikes, {}, &Strike::void_at).void_at;
  wheel_.add(table_, handle);
}

bool Strikes::erase(std::string_view buyer) {
  const Handle<Offender> handle = table_.find(bytes_of(buyer));
  if (!handle) return false;
  wheel_.cancel(table_, handle);
  table_.erase(handle);
  return true;
}

const Offender* Strikes::next_to_forget(Instant now, std::uint32_t& budget) {
  const Handle<Offender> handle = wheel_.next_due(table_, now, budget);
  return handle ? &table_[handle] : nullptr;
}

Result<void> apply(State& state, Stamp /*stamp*/, const OffenderForgotten& decision) {
  if (!state.strikes.erase(decision.buyer)) return Error{"the buyer to forget has no strikes"};
  return {};
}

Obstacle check_not_paused(const State& state, const Claim& claim, std::string_view buyer,
                          Instant now) {
  for (const OffenceRule& rule : kOffenceRules) {
    const auto limit = combined(state, claim.showings, rule.limit);
    if (!limit) continue;
    // An order that is overdue may be the one that earns a pause.
    if (const OrderHandle overdue = find_overdue_of(state, buyer, now)) return ExpireFirst{overdue};
    const Name& venue = state.showings[claim.showings[0]].details.venue;
    const Instant steady = state.clock.steady(now);
    const Strike* strike = state.strikes.find(buyer, venue, rule.offence, steady);
    if (strike == nullptr || strike->paused_until <= steady) continue;
    const Duration left = strike->paused_until - steady;
    return refuse_rate(rule.limit.name, *limit, left,
                       fmt::format("after repeated {}, this buyer is paused until {}", rule.plural,
                                   format_instant(now + left)));
  }
  return {};
}

std::optional<Strike> strike_for(const State& state, const StoredOrder& order, Offence offence,
                                 Instant now) {
  // The buyer did not ask for an offer's seats just then.
  if (offence == Offence::abandoned_lock && order.terms() && order.terms()->is_offer)
    return std::nullopt;
  const OffenceRule& rule = kOffenceRules[static_cast<std::size_t>(offence)];
  std::optional<std::uint32_t> limit;
  OptionalTime pause;
  for (const Part& part : order.parts) {
    const StoredShowing& showing = state.showings[part.showing];
    // Nobody is to blame for staying away from what was cancelled.
    if (showing.closure.is_winding_up()) return std::nullopt;
    if (!(showing.policy.*rule.limit.field)) continue;
    rule.limit.combine(limit, showing.policy);
    rule.pause.combine(pause, showing.policy);
  }
  if (!limit) return std::nullopt;
  const Name& venue = state.showings[order.parts[0].showing].details.venue;
  const Instant steady = state.clock.steady(now);
  const Strike* last = state.strikes.find(state.orders.buyer_of(order), venue, offence, steady);
  Strike strike = last != nullptr ? *last : Strike{std::string(venue), offence};
  if (++strike.count >= *limit) {
    strike.count = 0;
    strike.paused_until = std::max(strike.paused_until, steady + pause.value_or(Duration()));
  }
  strike.void_at = std::max(strike.paused_until, strike.count > 0 ? steady + rule.memory : steady);
  return strike;
}

}  // namespace usher::engine
