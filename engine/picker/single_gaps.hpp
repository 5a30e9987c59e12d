// The policy single_gaps=refuse, for seats that a buyer has picked by hand.
#pragma once

#include "engine/orders/claims.hpp"

namespace usher::engine {

// Refuses free seats that would leave a single one beside them, if so many seats side by side in
// that category can be had without that. The seats of `replaces`, if there is one, count as free.
Checked<void> check_single_gaps(const StoredShowing& showing, Pool pool, const ShowingTickets& item,
                                OrderHandle replaces);

}  // namespace usher::engine
