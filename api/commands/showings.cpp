// Making, finding, cancelling and archiving showings. The server finishes the last two by itself;
// these only wait for it.

#include <map>

#include "api/catalogue.hpp"
#include "api/programme/showing_patterns.hpp"
#include "api/requests.hpp"
#include "api/slots/room_slots.hpp"
#include "api/slots/slot_times.hpp"
#include "api/zoned_time.hpp"
#include "base/money.hpp"

namespace usher::api {
namespace {

// Narrows the request to the starts that the arguments select.
Result<void, Problem> read_starts(client::Client& client, const Input& input,
                                  msg::ListShowings& request) {
  if (input.has("date") && (input.has("from") || input.has("to"))) {
    return Error{"give a date, or from and to"};
  }
  if (input.has("room") && !input.has("date") && !input.has("from") && !input.has("to")) {
    USHER_TRY(check_room_name(request.room));
    USHER_TRY_LET(any, client.call(msg::ListShowings{.limit = 1, .room = request.room}));
    if (any.showings.empty()) return refuse_no_slots(request.room, "");
    return {};
  }
  if (input.has("room")) {
    ArgumentList whole_day(endpoints::kListShowings.parameters);
    whole_day.set_text("room", input.text("room"));
    for (const char* end : {"from", "to"}) whole_day.set_text(end, input.text("date"));
    USHER_TRY_LET(room, select_slots(client, input.has("date") ? Input(whole_day.all()) : input));
    request.from_at = room.slots.front().starts_at;
    request.to_at = room.slots.back().starts_at + 1;
    return {};
  }
  const Units units{input.text("zone")};
  for (const auto& [name, time] : {std::pair("from", &request.from_at), {"to", &request.to_at}}) {
    const ArgumentReader reader{client, units, input, name, msg::Unit::time};
    if (input.has(name)) USHER_TRY(reader.read(*time));
  }
  if (input.has("date")) {
    if (!input.has("zone")) return Error{"a date needs a zone, such as Asia/Shanghai or UTC"};
    USHER_TRY_LET(day, parse_day(input.text("date"), input.text("zone")));
    request.from_at = to_ms(day.starts_at);
    request.to_at = to_ms(day.ends_at);
  }
  return {};
}

Response report_winding_up(client::Client& client, const std::string& name) {
  constexpr std::size_t kListedRefunds = 100;
  USHER_TRY_LET(showing, await_showing(client, name, is_wound_up));
  JsonWriter writer(client);
  json::array listed;
  std::uint64_t count = 0;
  Amount total;
  Amount due;
  const msg::ListRefunds request{.include_settled = true, .showing = name};
  USHER_TRY(for_each_page(client, request, [&](const msg::RefundPage& page) {
    for (const msg::Refund& refund : page.refunds) {
      if (refund.amount == 0) continue;
      if (count++ < kListedRefunds) listed.push_back(writer.object(refund));
      total += {refund.amount};
      if (refund.settled_at == 0) due += {refund.amount};
    }
  }));
  return json::object{{"name", name},
                      {"state", msg::name_of(showing.state)},
                      {"cancelled_at", format_instant(instant_from_ms(showing.cancelled_at))},
                      {"refund_count", count},
                      {"refund_total", format_amount(total, showing.currency)},
                      {"still_due", format_amount(due, showing.currency)},
                      {"currency", showing.currency},
                      {"refunds", std::move(listed)}};
}

Response await_archives(client::Client& client, const std::vector<std::string>& names,
                        bool needs_files) {
  if (needs_files) {
    // For a token that is for some venues, the server takes the snapshot unasked.
    const auto taken = client.call_where(names, msg::TakeSnapshot{});
    if (!taken && !taken.error().is(msg::Status::unauthorized)) return taken.error();
  }
  json::array archived;
  for (const std::string& name : names) {
    const auto showing = await_showing(client, name, [](const msg::Showing& now) {
      return now.state == msg::ShowingState::archived;
    });
    USHER_TRY(showing);
    archived.push_back(json::object{
        {"name", name}, {"state", msg::name_of(showing->state)}, {"archive", showing->archive}});
  }
  return json::object{{"archived", std::move(archived)}};
}

Response archive_named(client::Client& client, const std::vector<std::string>& names) {
  // Freezing cannot be undone, so a misspelt name must stop the command before it.
  USHER_TRY(get_showings(client, names));
  bool needs_files = false;
  for (const std::string& name : names) {
    const auto showing = client.call(msg::ArchiveShowing{name});
    if (!showing && needs_files) {
      return unfinished("the showings named before it are being archived", showing.error());
    }
    USHER_TRY(showing);
    needs_files |= showing->archive == 0;
  }
  Response report = await_archives(client, names, needs_files);
  if (report) return report;
  return unfinished("archiving has begun", report.error());
}

}  // namespace

Response run_add_showing(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, ShowingPatterns(client, input).read());
  return answer(client, input, std::move(request));
}

Response run_get_showing(client::Client& client, const Input& input) {
  Response shown = answer(client, input.without_output(), msg::GetShowing{input.text("showing")});
  USHER_TRY(shown);
  const auto allocations = client.call(msg::ListAllocations{input.text("showing")});
  if (!allocations && allocations.error().is(msg::Status::unauthorized)) return shown;
  // An archived showing has none.
  if (!allocations && allocations.error().is(msg::Status::wrong_state)) return shown;
  USHER_TRY(allocations);
  (*shown)["allocations"] = JsonWriter(client).object(*allocations).at("allocations");
  return shown;
}

Response run_list_showings(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::ListShowings>(client, input));
  if (request.no_slots && !request.room.empty()) return Error{"give room or no_slots, not both"};
  USHER_TRY(read_starts(client, input, request));
  return listing(client, input, request, kDefaultListed);
}

Response run_get_seat_map(client::Client& client, const Input& input) {
  USHER_TRY_LET(map, client.call(msg::GetSeatMap{.showing = input.text("showing"),
                                                 .allocation = input.text("allocation")}));
  return respond_with_seats(client, input, map);
}

Response run_cancel_showing(client::Client& client, const Input& input) {
  const std::string name = input.text("showing");
  USHER_TRY(client.call(msg::CancelShowing{name}));
  Response report = report_winding_up(client, name);
  if (report) return report;
  return unfinished(name + " is cancelled", report.error());
}

Response run_archive_showing(client::Client& client, const Input& input) {
  USHER_TRY_LET(by_room, selects_slots(input, "names"));
  if (!by_room) {
    if (!input.has("names")) return Error{"name the showings, or a room"};
    return archive_named(client, input.texts("names"));
  }
  USHER_TRY_LET(room, select_slots(client, input));
  USHER_TRY_LET(now, server_now(client));
  // Only those that are over, so that the same command can run every night. A cancelled slot that
  // is still to come could then never reopen, so it goes only if a range asks for it.
  std::erase_if(room.slots, [&](const msg::Slot& slot) {
    if (slot.state == msg::ShowingState::cancelled) {
      return slot.ends_at > to_ms(now) && !input.has("to");
    }
    return slot.state != msg::ShowingState::ended && slot.state != msg::ShowingState::archiving;
  });
  return archive_named(client, names_of(room.slots));
}

Response run_list_venues(client::Client& client, const Input& /*input*/) {
  std::map<std::string, json::array> halls;
  JsonWriter writer(client);
  USHER_TRY(for_each_page(client, msg::ListHalls{}, [&](const msg::HallPage& page) {
    for (const msg::Hall& hall : page.halls) halls[hall.venue].push_back(writer.object(hall));
  }));
  json::array venues;
  for (auto& [venue, own] : halls)
    venues.push_back(json::object{{"venue", venue}, {"halls", std::move(own)}});
  return json::object{{"venues", std::move(venues)}};
}

}  // namespace usher::api
