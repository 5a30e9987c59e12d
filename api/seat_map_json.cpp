#include "api/seat_map_json.hpp"

#include "api/message_json.hpp"

namespace usher::api {

Response seat_map_json(client::Client& client, const msg::SeatMap& map,
                       const std::vector<std::uint32_t>* only) {
  const auto plan = client.plan(map.plan_id);
  USHER_TRY(plan);
  if (map.states.size() * 4 < map.seat_count || map.seat_count != (*plan)->layout().seats.size()) {
    return client::Failure::not_done("the server's seat map does not fit its plan");
  }
  msg::SeatMap summary = map;
  summary.states.clear();
  Response response = to_json(client, summary);
  USHER_TRY(response);
  response->erase("states");
  json::array& seats = (*response)["seats"].emplace_array();
  for (std::uint32_t at = 0; at < (only != nullptr ? only->size() : map.seat_count); ++at) {
    const std::uint32_t seat = only != nullptr ? (*only)[at] : at;
    seats.push_back(json::object{{"id", (*plan)->id(seat)},
                                 {"state", msg::name_of(msg::seat_state(map, seat))}});
  }
  return response;
}

}  // namespace usher::api
