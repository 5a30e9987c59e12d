#include "web/routes/layouts.hpp"

#include <functional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "base/split.hpp"
#include "web/dispatch/caching.hpp"

namespace usher::web {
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

  json::array areas;
  for (const msg::Area& area : plan.areas) {
    areas.push_back(json::object{
        {"name", area.name}, {"category", area.category}, {"capacity", area.capacity}});
  }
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
      {"areas", std::move(areas)}};
  layout["seats"] = std::move(columns);
  return layout;
}

}  // namespace

HttpReply Layouts::reply_for(const std::shared_ptr<const client::Plan>& plan) {
  // Held while writing, so that a crowd arriving at once has it written once.
  const std::scoped_lock lock(mutex_);
  if (const auto found = replies_.find(plan); found != replies_.end()) return found->second;
  std::erase_if(replies_, [](const auto& entry) { return entry.first.expired(); });
  return replies_[plan] = prepared(layout_json(plan->layout()));
}

}  // namespace usher::web
