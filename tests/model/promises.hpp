// What must hold whatever the rules say. These checks use none of the rules, so a mistake that the
// engine and the rules share does not get past them.
#pragma once

#include "engine/records/decision.hpp"
#include "tests/model/model.hpp"

namespace usher::model {

// No place has two owners, and every payment is a sale or due back.
Result<void> check_world(const World& world);

// With the tickets that the engine's own record gives the order, nobody is over a limit of a
// showing in which they gained. The world is the one before the decision.
// The old tickets of an exchange, which `terms` name, do not count.
Result<void> check_seat_limits(const World& world, const engine::OrderFacts& after,
                               const std::optional<engine::OrderTerms>& terms, const Step&);

}  // namespace usher::model
