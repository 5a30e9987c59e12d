#include "api/plans/layout_json.hpp"

#include <functional>
#include <unordered_map>

#include <fmt/format.h>

#include "base/split.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::api {
namespace {

// Numbers names in the order in which they first come.
class NameList {
 public:
  std::size_t number(std::string_view name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, names_.size());
    if (is_new) names_.emplace_back(name);
    return entry->second;
  }
  const json::array& names() const { return names_; }

 private:
  std::unordered_map<std::string_view, std::size_t> numbers_;
  json::array names_;
};

// As people wrote it: 0.63, where the float itself is 0.6299999952316284.
double short_number(float number) {
  return parse_number<double>(fmt::to_string(number)).value_or(0);
}

}  // namespace

json::object layout_json(const msg::Plan& plan) {
  NameList sections;
  NameList categories;
  for (const std::string& category : plan.categories) categories.number(category);
  json::object columns;
  const auto add_column = [&](std::string_view name, const auto& cell) {
    json::array& column = columns[name].emplace_array();
    column.reserve(plan.seats.size());
    for (const msg::Seat& seat : plan.seats) column.emplace_back(std::invoke(cell, seat));
  };
  add_column("id", &msg::Seat::id);
  add_column("x", [](const msg::Seat& seat) { return short_number(seat.x); });
  add_column("y", [](const msg::Seat& seat) { return short_number(seat.y); });
  add_column("section", [&](const msg::Seat& seat) { return sections.number(seat.section); });
  add_column("row", &msg::Seat::row);
  add_column("number", &msg::Seat::number);
  add_column("category", [&](const msg::Seat& seat) { return categories.number(seat.category); });
  add_column("kind", [](const msg::Seat& seat) { return static_cast<int>(seat.kind); });
  add_column("joins_next", [](const msg::Seat& seat) { return seat.joins_next ? 1 : 0; });

  const msg::Point focus = plan.focus.value_or(msg::Point{});
  const auto& kinds = msg::kEnumNames<msg::SeatKind>;
  json::object layout{
      {"plan_id", plan.plan_id},
      {"name", plan.name},
      {"seat_count", plan.seat_count},
      {"focus", json::object{{"x", short_number(focus.x)}, {"y", short_number(focus.y)}}},
      {"sections", sections.names()},
      {"categories", categories.names()},
      {"kinds", json::array(kinds.begin(), kinds.end())},
      {"areas", areas_json(plan.areas)}};
  layout["seats"] = std::move(columns);
  return layout;
}

json::array areas_json(const std::vector<msg::Area>& areas) {
  json::array list;
  for (const msg::Area& area : areas)
    list.push_back({{"name", area.name}, {"category", area.category}, {"capacity", area.capacity}});
  return list;
}

}  // namespace usher::api
