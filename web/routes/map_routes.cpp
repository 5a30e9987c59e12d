// What a seat map is drawn from: layouts, seat states and their stream.

#include <functional>
#include <unordered_map>

#include <fmt/format.h>

#include "api/message_json.hpp"
#include "base/split.hpp"
#include "web/live/seat_feed.hpp"
#include "web/message.hpp"
#include "web/routes/routes.hpp"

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

json::object layout_json(client::Client& client, const msg::Plan& plan) {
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
  for (const msg::Area& area : plan.areas) areas.push_back(api::JsonWriter(client).object(area));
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

HttpReply show_layout(Call& call) {
  USHER_TRY_LET(plan, call.engine.plan(call.input().count("plan_id")));
  return layout_json(call.engine, plan->layout());
}

HttpReply show_seat_states(Call& call) {
  USHER_TRY_LET(map, call.engine.call(msg::GetSeatMap{call.input().text("showing")}));
  return packed_map_json(call.engine, map);
}

HttpReply open_stream(Call& call) {
  HttpReply reply;
  reply.watch = call.input().text("showing");
  // EventSource gives up after a refusal, which is right for a showing that does not exist.
  USHER_TRY(call.engine.call(msg::GetShowing{reply.watch}));
  reply.content_type = "text/event-stream";
  // Otherwise nginx holds events back until its buffer is full.
  return std::move(reply).with("X-Accel-Buffering", "no");
}

}  // namespace

std::vector<HttpRoute> map_routes() {
  // Every visitor's page needs a layout, so its size is not held against them.
  return {{api::endpoints::kGetLayout, show_layout, RunsOn::worker, /*counts_size=*/false},
          {api::endpoints::kPackedMap, show_seat_states},
          {api::endpoints::kStream, open_stream, RunsOn::fiber}};
}

}  // namespace usher::web
