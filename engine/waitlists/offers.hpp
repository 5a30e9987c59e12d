// Seats that come free go to a waiting list before anyone else.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/orders/claims.hpp"

namespace usher::engine {

// Whether an entry of the showing's list fits what is free. It must have a list.
bool is_offer_due(const State& state, ShowingHandle showing, Instant now);

// What to do first, before anyone takes or blocks seats of the showing.
inline Obstacle offer_first(const State& state, ShowingHandle showing, Instant now) {
  const WaitingList* list = state.showings[showing].waitlist;
  if (list == nullptr || !list->may_offer_at(now) || !is_offer_due(state, showing, now)) return {};
  return OfferFirst{showing};
}

// For a showing with an offer due: the offer; or the end of an overdue order that is in its way; or
// the end of the entry, if its buyer may not have the seats.
Decision make_offer(const State& state, ShowingHandle showing, const Context& context);

// The next decision that the lists call for, which the caller must commit. Returns none when there
// is no more, or the budget is spent.
std::optional<Decision> next_waitlist_step(const State& state, const Context& context,
                                           std::uint32_t& budget);

}  // namespace usher::engine
