// Blocks and allocations.

#include "api/catalogue.hpp"
#include "api/requests.hpp"
#include "api/slots/room_slots.hpp"
#include "api/slots/term_blocks.hpp"

namespace usher::api {
namespace {

// The slots of a room in which seats can still change. Without `from`, the past stays as it was.
Result<RoomSlots, Problem> read_block_slots(client::Client& client, const Input& input) {
  auto room = select_slots(client, input);
  USHER_TRY(room);
  std::erase_if(room->slots, [&](const msg::Slot& slot) {
    return !is_changeable(slot) || (slot.state == msg::ShowingState::ended && !input.has("from"));
  });
  if (room->slots.empty())
    return refuse_no_slots(input.text("room"), " in that time that can still change");
  if (input.has("zone")) room->zone = input.text("zone");
  return room;
}

// The name and plan of each showing, and the zone if they share one.
Result<RoomSlots, Problem> read_block_targets(client::Client& client, const Input& input) {
  USHER_TRY_LET(by_room, selects_slots(input, "showings"));
  if (by_room) return read_block_slots(client, input);
  if (!input.has("showings")) return Error{"name the showings, or a room"};
  USHER_TRY_LET(showings, get_showings(client, input.texts("showings")));
  RoomSlots targets;
  for (const msg::Showing& showing : showings) {
    USHER_TRY_LET(own, units_of(input, showing));
    targets.zone = targets.slots.empty() || targets.zone == own.zone ? own.zone : "";
    targets.slots.push_back({.showing = showing.name, .plan_id = showing.plan_id});
  }
  return targets;
}

template <class Op>
Result<Op, Problem> read_block(client::Client& client, const Input& input) {
  const std::vector<std::string> ids = input.texts("seats");
  // An empty list, as from an unset shell variable, must not end a whole allocation.
  if (ids.empty() && (input.has("seats") || !input.has("allocation")) && !input.has("area")) {
    return client::Failure::refused(msg::Status::no_seats, {"name the seats"});
  }
  USHER_TRY(given_units(input));
  USHER_TRY_LET(targets, read_block_targets(client, input));
  auto request = read_request<Op>(client, input, {targets.zone});
  USHER_TRY(request);
  for (const msg::Slot& target : targets.slots) {
    USHER_TRY_LET(seats, read_seats(client, target.plan_id, ids));
    request->items.push_back(
        {target.showing, seats, input.text("area"), input.count("quantity"), target.plan_id});
  }
  return request;
}

// A line for each entry of `moved`. Many slots lose the same seats, so only the first few are
// named.
void warn_of_moves(const json::array& moved, json::array& warnings) {
  constexpr std::size_t kMostNamed = 10;
  for (std::size_t at = 0; at < std::min(moved.size(), kMostNamed); ++at) {
    const json::object& entry = moved[at].as_object();
    std::vector<std::string> seats;
    for (const json::value& seat : entry.at("seats").as_array())
      seats.emplace_back(seat.as_string());
    if (seats.size() > kMostNamed) {
      seats[kMostNamed - 1] += fmt::format(" and {} more", seats.size() - kMostNamed);
      seats.resize(kMostNamed);
    }
    const json::value* allocation = entry.if_contains("from_allocation");
    const std::string from(allocation != nullptr ? std::string_view(allocation->as_string()) : "");
    warnings.emplace_back(fmt::format(
        "in {}, {} {}", std::string_view(entry.at("showing").as_string()), fmt::join(seats, ", "),
        from.empty() ? "had been blocked, and can now be sold" : "left the allocation " + from));
  }
  if (moved.size() > kMostNamed) {
    warnings.emplace_back(
        fmt::format("the JSON's `moved` lists {} more such changes", moved.size() - kMostNamed));
  }
}

template <class Op>
Result<msg::BlockedShowings, Problem> send_at_once(client::Client& client, Op request) {
  USHER_TRY_LET(changed, client.call(std::move(request)));
  return std::move(changed);
}

template <class Op>
Response send_block(client::Client& client, const Input& input, Op request, json::array warnings) {
  USHER_TRY_LET(changed, input.has("room") && needs_change_set(request)
                             ? change_term_seats(client, request)
                             : send_at_once(client, std::move(request)));
  Response response = respond_to_change(client, input.without_output(), changed);
  if (!response) return response;
  warn_of_moves(response->at("moved").as_array(), warnings);
  (*response)["warnings"] = std::move(warnings);
  return response;
}

}  // namespace

Response run_block_seats(client::Client& client, const Input& input) {
  if (input.has("area") != input.has("quantity")) return Error{"area and quantity go together"};
  USHER_TRY_LET(request, read_block<msg::BlockSeats>(client, input));
  return send_block(client, input, std::move(request), {});
}

Response run_unblock_seats(client::Client& client, const Input& input) {
  // Taking so many away would not be safe to send again.
  if (input.has("quantity")) {
    return Error{
        "unblock returns all of an allocation's free places in an area: leave quantity out, or "
        "use block to set how many it keeps"};
  }
  USHER_TRY_LET(request, read_block<msg::UnblockSeats>(client, input));
  request.all = !input.has("seats");
  // A missing allocation is no refusal, since a repeat must succeed. But it may be a slip.
  json::array warnings;
  for (const msg::ShowingSeats& item : request.items) {
    if (request.allocation.empty()) break;
    USHER_TRY_LET(listed, client.call(msg::ListAllocations{item.showing}));
    if (std::ranges::count(listed.allocations, request.allocation, &msg::Allocation::name) == 0) {
      warnings.emplace_back(
          fmt::format("{} has no allocation {}", item.showing, request.allocation));
    }
  }
  return send_block(client, input, std::move(request), std::move(warnings));
}

Response run_show_allocations(client::Client& client, const Input& input) {
  const std::string showing = input.text("showing");
  USHER_TRY_LET(listed, client.call(msg::ListAllocations{showing}));
  JsonWriter writer(client);
  json::array allocations;
  for (const msg::Allocation& allocation : listed.allocations) {
    USHER_TRY_LET(map,
                  client.call(msg::GetSeatMap{.showing = showing, .allocation = allocation.name}));
    USHER_TRY_LET(plan, client.plan(map.plan_id));
    json::array seats;
    for (std::uint32_t seat = 0; seat < map.seat_count; ++seat) {
      if (msg::seat_state(map, seat) != msg::SeatState::blocked) seats.emplace_back(plan->id(seat));
    }
    json::array areas;
    for (const msg::AreaCounts& area : map.areas) {
      if (area.counts && area.counts->capacity > 0) areas.push_back(writer.object(area));
    }
    json::object& fields = allocations.emplace_back(writer.object(allocation)).as_object();
    fields["seats"] = std::move(seats);
    fields["areas"] = std::move(areas);
  }
  USHER_TRY_LET(answer, to_json(client, listed));
  answer["allocations"] = std::move(allocations);
  return std::move(answer);
}

}  // namespace usher::api
