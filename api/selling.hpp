// Reads the arguments that operations on orders share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/operation.hpp"

namespace usher::api {

inline constexpr Field kOrderField{"order", Type::id, "The order's id", Use::subject};
inline constexpr Field kCurrencyField{"currency", Type::text, "ISO 4217 (default: the order's)"};
inline constexpr Field kItemsField{"items", Type::items,
                                   "Seats or places of one showing, for mixed orders",
                                   Use::optional, "item"};

// The fields, and then `seats`, `area`, `quantity` and `items`.
std::vector<Field> with_item_fields(std::vector<Field> fields);
bool names_items(const Input& input);

struct Basket {
  std::vector<msg::Item> items;
  // That of the first item's showing.
  std::string currency;
};

// Translates those fields. What names no showing of its own is taken in each of `showings`.
Result<Basket, Problem> read_basket(client::Client& client, const Input& input,
                                    const std::vector<std::string>& showings);

// The `currency` argument, or else the fallback.
Result<std::string> read_currency(const Input& input, std::string_view fallback);
// Refuses a `currency` argument that is not the order's.
Result<void, Problem> check_currency(const Input& input, const msg::Order& order);
// Gives minor units. An amount that is too large or too fine is refused as invalid_amount.
Result<std::int64_t, Problem> read_amount(std::string_view text, std::string_view currency);

}  // namespace usher::api
