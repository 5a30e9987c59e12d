// What `sell` and `book` share: the arguments that describe a payment.
#pragma once

#include <string>
#include <string_view>

#include "api/selling.hpp"
#include "base/money.hpp"

namespace usher::api {

inline constexpr Field kProviderField{"provider", Type::text, "Who took the money, such as stripe"};
inline constexpr Field kMethodField{"method", Type::text, "How it was paid, such as card or cash"};

// The request must have its currency. Money has been taken, so an amount that is finer than that
// currency is not refused: it is kept as it was reported, and buys nothing.
Result<void, Problem> read_payment_amount(const Input& input, auto& request) {
  const std::string text = input.text("amount");
  const std::size_t point = text.find('.');
  std::string_view rounded_down = text;
  if (point != std::string::npos &&
      text.find_first_not_of("0123456789", point + 1) == std::string::npos) {
    const auto decimals = static_cast<std::size_t>(currency_decimals(request.currency));
    if (text.find_first_not_of('0', point + 1 + decimals) != std::string::npos) {
      request.reported_amount = text.substr(0, text.find_last_not_of('0') + 1);
      rounded_down = rounded_down.substr(0, decimals == 0 ? point : point + 1 + decimals);
    }
  }
  const auto amount = read_paid_amount(rounded_down, request.currency);
  USHER_TRY(amount);
  request.amount = *amount;
  return {};
}

}  // namespace usher::api
