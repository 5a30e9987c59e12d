#include "web/live/seat_json.hpp"

#include <optional>

#include "web/crypto.hpp"

namespace usher::web {
namespace {

json::object with_counts(json::object object, const std::optional<msg::Counts>& given) {
  const msg::Counts counts = given.value_or(msg::Counts{});
  msg::Counts::fields(counts,
                      [&](const msg::FieldInfo& info, auto count) { object[info.name] = count; });
  return object;
}

json::object map_summary(const msg::SeatMap& map) {
  json::object summary = with_counts({{"showing", map.showing},
                                      {"plan_id", map.plan_id},
                                      {"version", map.version},
                                      {"seat_count", map.seat_count}},
                                     map.counts);
  json::array& areas = summary["areas"].emplace_array();
  for (const msg::AreaCounts& area : map.areas) {
    areas.push_back(with_counts({{"name", area.name}}, area.counts));
  }
  return summary;
}

}  // namespace

json::object whole_map_json(const msg::SeatMap& map) {
  json::object whole = map_summary(map);
  whole["states"] =
      to_base64({reinterpret_cast<const char*>(map.states.data()), map.states.size()});
  return whole;
}

json::object map_change_json(const msg::SeatMap& map, const std::vector<std::uint32_t>& seats) {
  json::object change = map_summary(map);
  change["seats"] = json::array(seats.begin(), seats.end());
  json::array& states = change["to"].emplace_array();
  for (const std::uint32_t seat : seats)
    states.emplace_back(static_cast<int>(msg::seat_state(map, seat)));
  return change;
}

}  // namespace usher::web
