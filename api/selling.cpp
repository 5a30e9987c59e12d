#include "api/selling.hpp"

#include <fmt/format.h>

#include "api/zoned_time.hpp"
#include "base/money.hpp"

namespace usher::api {
namespace {

bool names_places(const Input& input) {
  return input.has("seats") || input.has("area") || input.has("quantity");
}

Result<void, Problem> add_to_basket(client::Client& client, const Input& item,
                                    const std::string& name, Basket& basket) {
  if (item.has("area") != item.has("quantity")) return Error{"area and quantity go together"};
  const auto showing = client.call(msg::GetShowing{name});
  USHER_TRY(showing);
  if (basket.items.empty()) basket.currency = showing->currency;
  if (item.has("seats") || !item.has("area")) {
    const std::vector<std::string> ids = item.texts("seats");
    if (ids.empty()) {
      return client::Failure::refused(msg::Status::no_seats, {"name seats, or an area"});
    }
    const auto seats = read_seats(client, *showing, ids);
    USHER_TRY(seats);
    basket.items.push_back({.showing = name, .seats = *seats});
  }
  if (item.has("area")) {
    basket.items.push_back(
        {.showing = name, .area = item.text("area"), .quantity = item.count("quantity")});
  }
  return {};
}

}  // namespace

std::vector<Field> with_item_fields(std::vector<Field> fields) {
  for (const Field& field : item_fields()) {
    if (field.name != "showing") fields.push_back(field);
  }
  fields.push_back(kItemsField);
  return fields;
}

bool names_items(const Input& input) { return names_places(input) || input.has("items"); }

Result<Basket, Problem> read_basket(client::Client& client, const Input& input,
                                    const std::vector<std::string>& showings) {
  std::vector<Input> items = input.items("items");
  if (items.empty() || names_places(input)) items.insert(items.begin(), input);
  Basket basket;
  for (const Input& item : items) {
    const auto names = item.has("showing") ? std::vector{item.text("showing")} : showings;
    if (names.empty()) return Error{"name the showing"};
    for (const std::string& name : names) USHER_TRY(add_to_basket(client, item, name, basket));
  }
  for (const std::string& name : showings) {
    if (std::ranges::count(basket.items, name, &msg::Item::showing) == 0) {
      return Error{fmt::format("no seats or places are named for {}", name)};
    }
  }
  return basket;
}

Result<std::vector<std::uint32_t>, Problem> read_seats(client::Client& client,
                                                       const msg::Showing& showing,
                                                       const std::vector<std::string>& ids) {
  const auto plan = client.plan(showing.plan_id);
  USHER_TRY(plan);
  auto seats = (*plan)->indexes(ids);
  USHER_TRY(seats);
  return *std::move(seats);
}

std::string zone_for(const Input& input, const msg::Showing& showing) {
  return input.has("zone") || showing.zone == "UTC" ? input.text("zone") : showing.zone;
}

Result<void> read_times(
    const Input& input, std::string_view zone,
    std::initializer_list<std::pair<std::string_view, std::int64_t*>> times_ms) {
  if (input.has("zone")) USHER_TRY(check_zone(input.text("zone")));
  for (const auto& [name, time_ms] : times_ms) {
    if (!input.has(name)) continue;
    const Result<Instant> instant = parse_time(input.text(name), zone);
    USHER_TRY(instant);
    *time_ms = to_ms(*instant);
  }
  return {};
}

Result<std::string> read_currency(const Input& input, std::string_view fallback) {
  if (!input.has("currency")) return std::string(fallback);
  std::string code = input.text("currency");
  for (char& letter : code)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  if (is_currency_code(code)) return code;
  return Error{fmt::format("'{}' is not a currency: give a code like CNY or EUR", code)};
}

Result<void, Problem> check_currency(const Input& input, const msg::Order& order) {
  const Result<std::string> currency = read_currency(input, order.currency);
  USHER_TRY(currency);
  if (*currency == order.currency) return {};
  return client::Failure::refused(
      msg::Status::invalid_amount,
      {fmt::format("the order is in {}, not {}", order.currency, *currency)});
}

Result<std::int64_t, Problem> read_amount(std::string_view text, std::string_view currency) {
  const Result<Amount> amount = parse_amount(text, currency);
  if (amount) return amount->minor;
  const bool is_number = text.find_first_not_of("+-.0123456789") == std::string_view::npos;
  if (!is_number) return amount.error();
  return client::Failure::refused(msg::Status::invalid_amount, {amount.error().message});
}

}  // namespace usher::api
