// A season in an order, and the refunds that follow a resale.
#pragma once

#include <optional>
#include <vector>

#include "engine/orders/claims.hpp"

namespace usher::engine {

// Turns items that name places into the same places in each of the season's showings that is still
// to come, and readies the claim for them.
Checked<std::vector<msg::Item>> spread_over_season(const State& state, std::string_view name,
                                                   const std::vector<msg::Item>& items, Instant now,
                                                   Claim& claim);

// Gives each of such a claim's tickets its showing's part of the season's price.
void price_season(const State& state, std::string_view name, Claim& claim);

// The refund for tickets that have resold, which the caller must commit. Returns none when there is
// no more, or the budget is spent.
std::optional<Decision> next_resale_refund(const State& state, const Context& context,
                                           std::uint32_t& budget);

}  // namespace usher::engine
