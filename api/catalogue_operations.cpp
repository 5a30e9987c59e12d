// Plans and seat maps.

#include <fmt/format.h>

#include "api/message_json.hpp"
#include "api/plans/csv_plan.hpp"
#include "api/seat_map_json.hpp"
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

Response show_seat_map(client::Client& client, const Input& input) {
  const auto map = client.call(
      msg::GetSeatMap{.showing = input.text("showing"), .allocation = input.text("allocation")});
  USHER_TRY(map);
  return seat_map_json(client, *map);
}

}  // namespace

std::vector<Operation> catalogue_operations() {
  constexpr Field kPlan{"name", Type::text, "The plan's name", Use::subject};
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
      {"map",
       "Show the state of every seat",
       "GET /v1/showings/{showing}/map",
       msg::GetSeatMap::kRole,
       {{"showing", Type::text, "The showing's name", Use::subject},
        {"allocation", Type::text, "Show only this allocation's seats"}},
       show_seat_map},
  };
}

}  // namespace usher::api
