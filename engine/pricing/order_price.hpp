// What a new order costs: its tickets' types, its voucher, the shop's adjustments, and the fees.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/orders/claims.hpp"

namespace usher::engine {

// Gives the claim's tickets these types, in order, at their prices. The rest stay standard.
Checked<void> give_types(const State& state, const std::vector<msg::TypeCount>& types,
                         bool by_staff, Claim& claim);

// The same with one name for each ticket. A ticket that cannot have its type stays standard.
void carry_types(const State& state, std::span<const std::string_view> types, bool by_staff,
                 Claim& claim);

// Gives one of the item's tickets a type of the showing's, and that type's price.
Checked<void> set_type(const StoredShowing& showing, TypeNumber type, ShowingTickets& item,
                       PricedPlace& ticket);

// Sets each ticket's fee by today's tariffs, and returns the sums by name. An order over several
// showings pays an order fee of one name once, at the highest. Types for staff alone pay nothing.
std::vector<StoredAdjustment> charge_fees(const State& state, TicketsByShowing& items);

// Sets the total and the adjustments of a new order, whose tickets are in the claim, and notes its
// fees. `facts` must have its currency.
Checked<void> price_order(const State& state, const std::vector<msg::Adjustment>& asked,
                          Claim& claim, OrderFacts& facts,
                          std::vector<StoredAdjustment>& adjustments,
                          std::optional<OrderTerms>& terms);

}  // namespace usher::engine
