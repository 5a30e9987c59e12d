// Reads the arguments that operations on orders and showings share.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "api/message_json.hpp"
#include "api/operation.hpp"

namespace usher::api {

inline constexpr Field kOrderField{"order", Type::id, "The order's id", Use::subject};
inline constexpr Field kBuyerField{"buyer", Type::text, "The buyer's name in your shop",
                                   Use::required};
inline constexpr Field kVersionField{"version", Type::count,
                                     "Only if the order is at this version (default: as read now)"};
inline constexpr Field kSettingsField{"settings", Type::map,
                                      "Policy keys, such as lock_time, and their values",
                                      Use::optional, "set"};
inline constexpr Field kStrictField{"strict", Type::boolean, "Refuse settings that give a warning"};
inline constexpr Pair kPricePair{
    "[CATEGORY=]AMOUNT",
    {{{"category", Type::text, "Without one, every category that is not named"},
      {"amount", Type::amount, "The price", Use::required}}}};
inline constexpr Field kCurrencyField{"currency", Type::text, "ISO 4217 (default: the order's)"};
inline constexpr Field kItemsField{"items", Type::items,
                                   "Seats or places of one showing, for mixed orders",
                                   Use::optional, "item"};
inline constexpr Field kZoneField{"zone", Type::text,
                                  "The zone of times without an offset (default: the showing's)"};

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
// For a change to an order: the showing is the `showing` argument, or else the order's only one.
Result<Basket, Problem> read_basket(client::Client& client, const Input& input,
                                    const msg::Order& order);

// Turns seat ids into indexes in the plan.
Result<std::vector<std::uint32_t>, Problem> read_seats(client::Client& client,
                                                       std::uint32_t plan_id,
                                                       const std::vector<std::string>& ids);

// The `zone` argument, or else the showing's. None if that is UTC, which is also what a showing
// has when its times were given with offsets.
std::string zone_for(const Input& input, const msg::Showing& showing);
// Reads those of the named arguments that are given.
Result<void> read_times(const Input& input, std::string_view zone,
                        std::initializer_list<std::pair<std::string_view, std::int64_t*>> times_ms);

// The `state` argument, if there is one.
template <class State>
Result<std::optional<State>> read_state(const Input& input) {
  const std::optional<State> state = msg::enum_named<State>(input.text("state"));
  if (state || !input.has("state")) return state;
  return Error{fmt::format("'{}' is not a state: give one of {}", input.text("state"),
                           fmt::join(msg::kEnumNames<State>, ", "))};
}

// The `currency` argument, or else the fallback.
Result<std::string> read_currency(const Input& input, std::string_view fallback);
// Refuses a `currency` argument that is not the order's.
Result<void, Problem> check_currency(const Input& input, const msg::Order& order);
// Gives minor units. An amount that is too large, too fine or ambiguous is refused as
// invalid_amount.
Result<std::int64_t, Problem> read_amount(std::string_view text, std::string_view currency);
// For the amount of a payment. The money has been taken, and a provider's "10.000" is a decimal, so
// that is not refused as ambiguous.
Result<std::int64_t, Problem> read_paid_amount(std::string_view text, std::string_view currency);

Result<void, Problem> read_prices(const Input& input, std::string_view currency,
                                  std::vector<msg::Price>& prices);
std::vector<msg::Setting> read_settings(const Input& input, std::string_view name);

// The server's clock decides what "now" and "today" are, and this machine's may differ.
Result<Instant, Problem> server_now(client::Client& client);

// The row of an operation that takes only an order and its buyer.
template <class Op>
Operation buyer_operation(std::string_view words, std::string_view summary,
                          std::string_view route) {
  return {words,
          summary,
          route,
          Op::kRole,
          {kOrderField, kBuyerField},
          [](client::Client& client, const Input& input) {
            return answer(client, Op{input.id("order"), input.text("buyer")});
          }};
}

}  // namespace usher::api
