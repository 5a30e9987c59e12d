// Which orders are visits, and the times that they get.
#pragma once

#include <optional>
#include <span>

#include "engine/orders/claims.hpp"

namespace usher::engine {

// The slots of a visit must follow one another, and not be over.
Checked<void> check_visit(const State& state, const Claim& claim, Instant now);

// For an order in these showings that is sold now. Empty unless one of them takes a check-in.
std::optional<VisitPlan> plan_visit(const State& state, std::span<const ShowingHandle> showings,
                                    Instant now);

// For an order that goes on with only these tickets. Empty unless it is a visit.
std::optional<VisitPlan> replan_visit(const State& state, const StoredOrder& order,
                                      const TicketsByShowing& kept, Instant now);

}  // namespace usher::engine
