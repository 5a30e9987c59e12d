// Who is let out of a waiting room, and when.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/requests/operations.hpp"

namespace usher::engine {

// For a new order in a showing that has a waiting room: its buyer no longer counts for a free seat.
void end_choosing(State& state, const StoredShowing& showing, std::string_view buyer);

// Refuses a buyer whose turn it is not, if the showing's public sale is open and has a queue.
Checked<void> check_admitted(const State& state, const StoredShowing& showing,
                             std::string_view buyer, Instant now);

// The decisions that the waiting rooms call for, which the caller must commit in this order. Each
// costs one of the budget, as does a room that needs none.
std::vector<Decision> queue_steps(State& state, Instant now, std::uint32_t& budget);

}  // namespace usher::engine
