// Plans, showings and seat maps.

#include <fmt/format.h>

#include "api/message_json.hpp"
#include "api/plans/csv_plan.hpp"
#include "api/selling.hpp"
#include "api/zoned_time.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

Response import_plan(client::Client& client, const Input& input) {
  Result<msg::ImportPlan> plan =
      read_csv_plan(input.text("file"), input.has("file_name") ? input.text("file_name") : "plan");
  USHER_TRY(plan);
  plan->name = input.text("name");
  if (input.has("focus")) {
    const std::string text = input.text("focus");
    const std::vector<std::string_view> parts = split(text, ',');
    const std::optional<float> x = parse_coordinate(parts.front());
    const std::optional<float> y = parse_coordinate(parts.back());
    if (parts.size() != 2 || !x || !y) return Error{fmt::format("focus: '{}' is not X,Y", text)};
    plan->focus = {*x, *y};
  }
  Response stored = answer(client, std::move(*plan));
  if (stored) stored->erase("seats");
  return stored;
}

Response show_plan(client::Client& client, const Input& input) {
  const auto current = client.call(msg::GetPlan{.name = input.text("name")});
  USHER_TRY(current);
  const auto plan = client.plan(current->plan_id);
  USHER_TRY(plan);
  return to_json(client, (*plan)->layout());
}

Response create_showing(client::Client& client, const Input& input) {
  const Result<std::string> currency = read_currency(input, "");
  USHER_TRY(currency);
  msg::AddShowing showing{.name = input.text("name"),
                          .plan = input.text("plan"),
                          .zone = input.text("zone"),
                          .title = input.text("title"),
                          .venue = input.text("venue"),
                          .hall = input.text("hall"),
                          .group = input.text("group"),
                          .currency = *currency,
                          .preset = input.text("policy")};
  if (input.has("zone")) USHER_TRY(check_zone(showing.zone));
  for (const auto& [name, time_ms] :
       {std::pair("starts_at", &showing.starts_at), std::pair("ends_at", &showing.ends_at),
        std::pair("opens_at", &showing.opens_at), std::pair("closes_at", &showing.closes_at)}) {
    if (!input.has(name)) continue;
    const Result<Instant> instant = parse_time(input.text(name), showing.zone);
    USHER_TRY(instant);
    *time_ms = to_ms(*instant);
  }
  for (const auto& [category, text] : input.pairs("prices")) {
    const auto amount = read_amount(text, *currency);
    USHER_TRY(amount);
    showing.prices.push_back({category, *amount});
  }
  for (const auto& [key, value] : input.pairs("settings")) {
    if (key.empty()) return Error{fmt::format("'{}' is not KEY=VALUE", value)};
    showing.settings.push_back({key, value});
  }
  return answer(client, std::move(showing));
}

Response show_seat_map(client::Client& client, const Input& input) {
  const auto map = client.call(msg::GetSeatMap{.showing = input.text("showing")});
  USHER_TRY(map);
  const auto plan = client.plan(map->plan_id);
  USHER_TRY(plan);
  const std::vector<msg::Seat>& layout = (*plan)->layout().seats;
  if (map->states.size() * 4 < layout.size()) {
    return client::Failure::not_done("the server's seat map is shorter than its plan");
  }
  Response response = to_json(client, *map);
  USHER_TRY(response);
  response->erase("states");
  json::array& seats = (*response)["seats"].emplace_array();
  for (std::uint32_t seat = 0; seat < layout.size(); ++seat) {
    seats.push_back(json::object{{"id", layout[seat].id},
                                 {"state", msg::name_of(msg::seat_state(*map, seat))}});
  }
  return response;
}

}  // namespace

std::vector<Operation> catalogue_operations() {
  constexpr Field kPlan{"name", Type::text, "The plan's name", Use::subject};
  constexpr Field kShowing{"name", Type::text, "The showing's name", Use::subject};
  return {
      {"plan import",
       "Store a seating plan from a CSV file",
       "PUT /v1/plans/{name}",
       msg::ImportPlan::kRole,
       {kPlan,
        {"file", Type::document, "A line per seat, with the columns row and seat", Use::subject},
        {"file_name", Type::text, "What messages call the file"},
        {"focus", Type::text, "X,Y of the best place (default: the middle of the front row)"}},
       import_plan,
       std::chrono::minutes(1)},
      {"plan show",
       "List a plan's seats and areas",
       "GET /v1/plans/{name}",
       msg::GetPlan::kRole,
       {kPlan},
       show_plan},
      {"showing create",
       "Put a plan on sale for a time",
       "PUT /v1/showings/{name}",
       msg::AddShowing::kRole,
       {kShowing,
        {"plan", Type::text, "The plan's name", Use::required},
        {"starts_at", Type::time, "The start, like 2027-01-15T19:30+08:00", Use::required,
         "starts"},
        {"ends_at", Type::time, "The end (default: two hours later)", Use::optional, "ends"},
        {"zone", Type::text, "The time zone, also for times without an offset"},
        {"title", Type::text, "The title (default: the name)"},
        {"venue", Type::text, "The venue (default: main)"},
        {"hall", Type::text, "The hall (default: the plan's name)"},
        {"group", Type::text, "A group of showings, such as a tour"},
        {"prices", Type::pairs, "[CATEGORY=]AMOUNT (default: free)", Use::optional, "price"},
        {"currency", Type::text, "The ISO 4217 code of the prices"},
        {"opens_at", Type::time, "When the sale opens (default: now)", Use::optional, "opens"},
        {"closes_at", Type::time, "When it closes (default: the end)", Use::optional, "closes"},
        {"policy", Type::text, "A preset: cinema, concert or study-room"},
        {"settings", Type::pairs, "A policy key, like lock_time=2m", Use::optional, "set"}},
       create_showing},
      {"showing list",
       "List showings by their start",
       "GET /v1/showings",
       msg::ListShowings::kRole,
       {kLimitField, kAfterField},
       [](client::Client& client, const Input& input) {
         return listing(client, input, msg::ListShowings{}, &msg::ShowingPage::showings);
       }},
      {"showing show",
       "Show a showing's times, prices, policy and sales",
       "GET /v1/showings/{name}",
       msg::GetShowing::kRole,
       {kShowing},
       [](client::Client& client, const Input& input) {
         return answer(client, msg::GetShowing{input.text("name")});
       }},
      {"map",
       "Show the state of every seat",
       "GET /v1/showings/{showing}/map",
       msg::GetSeatMap::kRole,
       {{"showing", Type::text, "The showing's name", Use::subject}},
       show_seat_map},
  };
}

}  // namespace usher::api
