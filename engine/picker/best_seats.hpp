// Items that ask for the best seats. docs/reference/orders.md has the rules.
#pragma once

#include <optional>
#include <vector>

#include "engine/orders/claims.hpp"

namespace usher::engine {

// Refuses a request for best seats that is ill-formed for this showing. It looks at no stock.
Checked<void> check_best_seats(const StoredShowing& showing, const msg::BestSeats& best);

// Adds seats to the claim for each item that asks for the best, in the order of the items, or
// returns what stands in the way. The claim must have been resolved from those items, and must
// still pass check_claim. Sets `split` if an item's seats are not all side by side.
std::optional<Verdict> pick_best_seats(const State& state, const std::vector<msg::Item>& items,
                                       Instant now, Claim& claim, bool& split);

}  // namespace usher::engine
