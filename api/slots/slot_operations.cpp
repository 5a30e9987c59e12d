// Study rooms: cancelling slots, a day at a glance, and the list of rooms.

#include <algorithm>
#include <map>

#include "api/catalogue.hpp"
#include "api/message_json.hpp"
#include "api/requests.hpp"
#include "api/slots/room_slots.hpp"
#include "api/slots/slot_changes.hpp"
#include "api/slots/slot_times.hpp"

namespace usher::api {
namespace {

// A row for each seat id. A plan may have been imported anew between two slots, so rows are matched
// by id, and a slot that lacks a seat has null there.
Result<json::array, Problem> seats_by_slots(client::Client& client,
                                            const std::vector<msg::Slot>& slots) {
  json::array rows;
  std::map<std::string, std::size_t> row_of;
  for (std::size_t column = 0; column < slots.size(); ++column) {
    USHER_TRY_LET(plan, client.plan(slots[column].plan_id));
    const msg::SeatMap map{.states = slots[column].states};
    for (std::uint32_t seat = 0; seat < plan->layout().seats.size(); ++seat) {
      const auto [row, is_new] = row_of.try_emplace(plan->id(seat), rows.size());
      if (is_new) {
        rows.push_back(json::object{{"id", row->first}, {"states", json::array(slots.size())}});
      }
      if (seat / 4 >= map.states.size()) continue;
      rows[row->second].at("states").at(column) = msg::name_of(msg::seat_state(map, seat));
    }
  }
  return rows;
}

}  // namespace

Response run_get_room_day(client::Client& client, const Input& input) {
  USHER_TRY_LET(date, read_room_date(client, input, ZoneSearch::near_today));
  USHER_TRY_LET(day, client.call(msg::GetRoomDay{input.text("room"), format_date(date)}));
  USHER_TRY_LET(seats, seats_by_slots(client, day.slots));
  JsonWriter writer(client);
  json::array slots;
  for (const msg::Slot& slot : day.slots) {
    json::object& fields = slots.emplace_back(writer.object(slot)).as_object();
    fields["time"] = slot.showing.substr(slot.showing.rfind('/') + 1);
  }
  return json::object{{"room", day.room},
                      {"date", day.date},
                      {"zone", day.zone},
                      {"slots", std::move(slots)},
                      {"seats", std::move(seats)}};
}

// A slot that has ended is left alone: it was used, and cancelling would refund it.
Response run_cancel_slots(client::Client& client, const Input& input) {
  USHER_TRY_LET(room, select_slots(client, input));
  std::erase_if(room.slots, [](const msg::Slot& slot) {
    return slot.state == msg::ShowingState::ended ||
           (!is_changeable(slot) && slot.state != msg::ShowingState::cancelled);
  });
  USHER_TRY_LET(slots, get_showings(client, names_of(room.slots)));
  std::vector<PlannedChange> changes;
  json::array cancelled;
  for (const msg::Showing& slot : slots) {
    changes.push_back(planned_for(slot, {.cancel = msg::CancelShowing{slot.name}}));
    cancelled.push_back(json::object{{"name", slot.name}});
  }
  USHER_TRY(make_changes(client, changes));
  return json::object{{"cancelled", std::move(cancelled)}};
}

Response run_list_rooms(client::Client& client, const Input& input) {
  USHER_TRY_LET(now, server_now(client));
  Date first_date = date_at(now, "UTC") - std::chrono::days(1);
  if (input.has("from")) {
    USHER_TRY_LET(given, parse_date(input.view("from")));
    first_date = given;
  }
  const msg::ListRoomDates request{.venue = input.text("venue"),
                                   .from_date = format_date(first_date)};
  // A room's slots may be in several venues.
  std::map<std::string, std::map<std::string, json::object>> dates_by_room;
  USHER_TRY(for_each_page(client, request, [&](const msg::RoomDatesPage& page) {
    for (const auto& [venue, room, dates] : page.rooms) {
      for (const msg::RoomDate& day : dates) {
        const std::string today = format_date(date_at(now, day.zone));
        if (day.date < today && !input.has("from")) continue;
        dates_by_room[room].try_emplace(day.date, json::object{{"room", room},
                                                               {"title", day.title},
                                                               {"venue", venue},
                                                               {"zone", day.zone},
                                                               {"plan", day.plan},
                                                               {"today", today},
                                                               {"first_date", day.date}});
      }
    }
  }));
  json::array listed;
  for (auto& [room, dates] : dates_by_room) {
    json::object& first = dates.begin()->second;
    first["last_date"] = dates.rbegin()->first;
    listed.push_back(std::move(first));
  }
  return json::object{{"rooms", std::move(listed)}};
}

}  // namespace usher::api
