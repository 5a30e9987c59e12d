// The parts of check_claim that concern who asks, and not what is free.
#pragma once

#include <optional>
#include <string_view>

#include "engine/orders/claims.hpp"

namespace usher::engine {

// Pauses after abandoned locks or no-shows.
Obstacle check_not_paused(const State& state, const Claim& claim, std::string_view buyer,
                          Instant now);
// What the order's buyer earns by the offence, if its policy counts that.
std::optional<Strike> strike_for(const State& state, const StoredOrder& order, Offence offence,
                                 Instant now);

// Seats per buyer, device, identity and address.
Obstacle check_seat_limits(const State& state, const Claim& claim, std::string_view buyer,
                           Instant now);

// The keys overlap and time_per_day.
Obstacle check_time_limits(const State& state, const Claim& claim, std::string_view buyer,
                           Instant now);
// Refuses a showing that is longer than its own time_per_day.
Checked<void> check_fits_in_a_day(const ShowingDetails& showing, const Policy& policy);

}  // namespace usher::engine
