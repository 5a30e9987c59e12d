#include "api/selling.hpp"

#include <set>

#include <fmt/format.h>

#include "api/zoned_time.hpp"
#include "base/money.hpp"

namespace usher::api {
namespace {

bool names_places(const Input& input) {
  return input.has("seats") || input.has("area") || input.has("quantity") || input.has("best");
}

// A filter that is ignored would sell seats that the buyer ruled out.
Result<void> check_filters_have_a_use(const Input& input, const std::vector<Input>& items) {
  for (const Input& item : items) USHER_TRY(check_filters_have_a_use(item, {}));
  const auto asks_for_best = [](const Input& item) { return item.has("best"); };
  if (asks_for_best(input) || std::ranges::any_of(items, asks_for_best)) return {};
  for (const Field& field : best_fields()) {
    if (input.has(field.name)) return Error{fmt::format("{} goes with best", field.name)};
  }
  return {};
}

// The same seats in each of the showings. A filter that the item lacks is the whole request's.
Result<void, Problem> add_best_to_basket(client::Client& client, const Input& request,
                                         const Input& item, const std::vector<std::string>& names,
                                         Basket& basket) {
  if (item.has("seats") || item.has("area") || item.has("quantity")) {
    return Error{"give best, seats or an area; for a mix, give several items"};
  }
  const auto showing = client.call(msg::GetShowing{names.front()});
  USHER_TRY(showing);
  if (basket.items.empty()) basket.currency = showing->currency;
  const auto with = [&](std::string_view name) { return item.has(name) ? item : request; };
  msg::BestSeats best{.count = item.count("best"),
                      .category = with("category").text("category"),
                      .section = with("section").text("section"),
                      .accessible = with("accessible").count("accessible"),
                      .allow_split = with("allow_split").boolean("allow_split"),
                      .also_in = {names.begin() + 1, names.end()}};
  const auto read_price = [&](std::string_view name, auto& price) -> Result<void, Problem> {
    if (!with(name).has(name)) return {};
    const auto amount = read_amount(with(name).text(name), showing->currency);
    USHER_TRY(amount);
    price = *amount;
    return {};
  };
  USHER_TRY(read_price("min_price", best.min_price));
  USHER_TRY(read_price("max_price", best.max_price));
  basket.items.push_back({.showing = names.front(), .best = std::move(best)});
  return {};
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
    const auto seats = read_seats(client, showing->plan_id, ids);
    USHER_TRY(seats);
    basket.items.push_back({.showing = name, .seats = *seats});
  }
  if (item.has("area")) {
    basket.items.push_back(
        {.showing = name, .area = item.text("area"), .quantity = item.count("quantity")});
  }
  return {};
}

// The order's showing if it has only one. Refunded tickets count, so that a resend finds the same.
std::vector<std::string> only_showing(const msg::Order& order) {
  std::set<std::string> names;
  for (const msg::OrderItem& item : order.items) names.insert(item.showing);
  for (const msg::OrderItem& item : order.refunded_items) names.insert(item.showing);
  if (names.size() != 1) return {};
  return {*names.begin()};
}

Result<std::int64_t, Problem> minor_units(std::string_view text, const Result<Amount>& amount) {
  if (amount) return amount->minor;
  const bool is_number = text.find_first_not_of("+-.0123456789") == std::string_view::npos;
  if (!is_number) return amount.error();
  return client::Failure::refused(msg::Status::invalid_amount, {amount.error().message});
}

}  // namespace

std::vector<Field> with_item_fields(std::vector<Field> fields) {
  std::ranges::copy(place_fields(), std::back_inserter(fields));
  fields.push_back(kItemsField);
  return fields;
}

bool names_items(const Input& input) { return names_places(input) || input.has("items"); }

Result<Basket, Problem> read_basket(client::Client& client, const Input& input,
                                    const std::vector<std::string>& showings) {
  std::vector<Input> items = input.items("items");
  USHER_TRY(check_filters_have_a_use(input, items));
  if (items.empty() || names_places(input)) items.insert(items.begin(), input);
  Basket basket;
  std::set<std::string> covered;
  for (const Input& item : items) {
    const auto names = item.has("showing") ? std::vector{item.text("showing")} : showings;
    if (names.empty()) return Error{"name the showing that these seats are in"};
    covered.insert(names.begin(), names.end());
    if (item.has("best")) {
      USHER_TRY(add_best_to_basket(client, input, item, names, basket));
      continue;
    }
    for (const std::string& name : names) USHER_TRY(add_to_basket(client, item, name, basket));
  }
  for (const std::string& name : showings) {
    if (!covered.contains(name)) {
      return Error{fmt::format("no seats or places are named for {}", name)};
    }
  }
  return basket;
}

Result<std::vector<std::uint32_t>, Problem> read_seats(client::Client& client,
                                                       std::uint32_t plan_id,
                                                       const std::vector<std::string>& ids) {
  const auto plan = client.plan(plan_id);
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

Result<Basket, Problem> read_basket(client::Client& client, const Input& input,
                                    const msg::Order& order) {
  return read_basket(
      client, input,
      input.has("showing") ? std::vector{input.text("showing")} : only_showing(order));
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
  return minor_units(text, parse_typed_amount(text, currency));
}

Result<std::int64_t, Problem> read_paid_amount(std::string_view text, std::string_view currency) {
  return minor_units(text, parse_amount(text, currency));
}

Result<void, Problem> read_prices(const Input& input, std::string_view currency,
                                  std::vector<msg::Price>& prices) {
  for (const Input& price : input.items("prices")) {
    const auto amount = read_amount(price.text("amount"), currency);
    USHER_TRY(amount);
    prices.push_back({price.text("category"), *amount});
  }
  return {};
}

std::vector<msg::Setting> read_settings(const Input& input, std::string_view name) {
  std::vector<msg::Setting> settings;
  for (const auto& [key, value] : input.map(name)) settings.push_back({key, value});
  return settings;
}

Result<Instant, Problem> server_now(client::Client& client) {
  const auto status = client.call(msg::GetStatus{});
  USHER_TRY(status);
  return instant_from_ms(status->now_at);
}

}  // namespace usher::api
