#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace usher {

// A count of a currency's minor units.
struct Amount {
  std::int64_t minor = 0;

  auto operator<=>(const Amount&) const = default;
  Amount operator+(Amount other) const { return {minor + other.minor}; }
  Amount operator-(Amount other) const { return {minor - other.minor}; }
  Amount operator-() const { return {-minor}; }
  Amount& operator+=(Amount other) { return *this = *this + other; }
};

// The bound on any price, total or payment. Nine million such amounts sum without overflow.
inline constexpr Amount kMaxAmount{1'000'000'000'000};

constexpr bool is_payable(Amount amount) { return amount >= Amount{} && amount <= kMaxAmount; }

// Parts of `total` in proportion to the weights, or equal ones if those are all zero. They add up
// to it: units that rounding leaves over go to the largest fractions, the earlier of equals first.
// Nothing passed in may be below zero. Orders that 0.1.0 stored get their shares from this, so what
// it computes must never change.
std::vector<Amount> share_out(Amount total, std::span<const Amount> weights);

// ISO 4217's code for "no currency", used where the shop names none. We give it two decimals.
inline constexpr std::string_view kNoCurrency = "XXX";

// Three capital letters. The list of codes changes, so an unknown one is only warned of.
bool is_currency_code(std::string_view text);
// The digits after the point: two, unless ISO 4217 says otherwise.
int currency_decimals(std::string_view currency);

// Takes "45", "45.5" or "-5.00". It never rounds: a digit beyond the currency's must be zero.
Result<Amount> parse_amount(std::string_view text, std::string_view currency);
// For an amount that a person may have typed. It also refuses "10.000" and "1,000", which are
// thousands in some countries and decimals in others. The first is taken in a currency that has
// three decimals.
Result<Amount> parse_typed_amount(std::string_view text, std::string_view currency);
std::string format_amount(Amount amount, std::string_view currency);

}  // namespace usher
