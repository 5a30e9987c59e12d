// A voucher in an order: what it opens, what it takes off, and whether it has uses left.
#pragma once

#include <string_view>

#include "engine/orders/claims.hpp"

namespace usher::engine {

// The label under which an order shows a voucher's discount among its adjustments.
inline constexpr std::string_view kVoucherLabel = "voucher";

// Gives a claim whose showings are known the voucher with that code, and what it opens.
Checked<void> present_voucher(const State& state, std::string_view code, Instant now, Claim& claim);

// What a voucher takes off each ticket. Nothing if it takes off a share, or if the number is 0.
inline Amount amount_off(const State& state, VoucherNumber voucher) {
  return voucher == 0 ? Amount{} : state.vouchers[voucher].terms().off_amount;
}

inline Amount amount_off(const State& state, const StoredOrder& order) {
  return amount_off(state, order.terms() ? order.terms()->voucher : 0);
}

// These two are for a claim that has a voucher, and all its tickets.
Amount discount_for(const State& state, const Claim& claim);
Obstacle check_uses_left(const State& state, const Claim& claim, std::string_view buyer,
                         Instant now);

}  // namespace usher::engine
