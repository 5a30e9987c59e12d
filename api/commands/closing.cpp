// Cancelling and archiving showings. The server finishes both by itself; these only wait for it.

#include "api/catalogue.hpp"
#include "api/requests.hpp"
#include "api/slots/room_slots.hpp"
#include "base/money.hpp"

namespace usher::api {
namespace {

Response report_winding_up(client::Client& client, const std::string& name) {
  constexpr std::size_t kListedRefunds = 100;
  const auto showing = await_showing(client, name, is_wound_up);
  USHER_TRY(showing);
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
                      {"state", msg::name_of(showing->state)},
                      {"cancelled_at", format_instant(instant_from_ms(showing->cancelled_at))},
                      {"refund_count", count},
                      {"refund_total", format_amount(total, showing->currency)},
                      {"still_due", format_amount(due, showing->currency)},
                      {"currency", showing->currency},
                      {"refunds", std::move(listed)}};
}

Response await_archives(client::Client& client, const std::vector<std::string>& names,
                        bool needs_files) {
  if (needs_files) USHER_TRY(client.call_where(names, msg::TakeSnapshot{}));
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

Response run_cancel_showing(client::Client& client, const Input& input) {
  const std::string name = input.text("showing");
  USHER_TRY(client.call(msg::CancelShowing{name}));
  Response report = report_winding_up(client, name);
  if (report) return report;
  return unfinished(name + " is cancelled", report.error());
}

Response run_archive_showing(client::Client& client, const Input& input) {
  const Result<bool> by_room = selects_slots(input, "names");
  USHER_TRY(by_room);
  if (!*by_room) {
    if (!input.has("names")) return Error{"name the showings, or a room"};
    return archive_named(client, input.texts("names"));
  }
  auto room = select_slots(client, input);
  USHER_TRY(room);
  const auto now = server_now(client);
  USHER_TRY(now);
  // Only those that are over, so that the same command can run every night. A cancelled slot that
  // is still to come could then never reopen, so it goes only if a range asks for it.
  std::erase_if(room->slots, [&](const msg::Slot& slot) {
    if (slot.state == msg::ShowingState::cancelled) {
      return slot.ends_at > to_ms(*now) && !input.has("to");
    }
    return slot.state != msg::ShowingState::ended && slot.state != msg::ShowingState::archiving;
  });
  return archive_named(client, names_of(room->slots));
}

}  // namespace usher::api
