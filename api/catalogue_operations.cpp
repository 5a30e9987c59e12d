// Seat maps.

#include "api/message_json.hpp"
#include "api/seat_map_json.hpp"

namespace usher::api {
namespace {

Response show_seat_map(client::Client& client, const Input& input) {
  const auto map = client.call(
      msg::GetSeatMap{.showing = input.text("showing"), .allocation = input.text("allocation")});
  USHER_TRY(map);
  return seat_map_json(client, *map);
}

}  // namespace

std::vector<Operation> catalogue_operations() {
  return {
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
