#include <fmt/format.h>

#include "api/reports/report.hpp"
#include "api/reports/room_use.hpp"
#include "api/requests.hpp"
#include "api/slots/room_slots.hpp"
#include "api/slots/slot_times.hpp"

namespace usher::api {
namespace {

json::object with_figures(json::object line, const RoomFigures& figures) {
  const auto percent = [](std::optional<double> value) {
    return value ? json::value(*value) : json::value();
  };
  line["slots"] = figures.slots;
  line["bookings"] = figures.bookings;
  line["arrivals"] = figures.arrivals;
  line["cancellations"] = figures.cancellations;
  line["cancellation_percent"] = percent(figures.cancellation_percent());
  line["no_shows"] = figures.no_shows;
  line["open_seat_slots"] = figures.open_seat_slots;
  line["used_seat_slots"] = figures.used_seat_slots;
  line["utilisation_percent"] = percent(figures.utilisation_percent());
  return line;
}

Walked add_room_slots(client::Client& client, const std::vector<std::string>& names, RoomUse& use) {
  const auto showings = get_showings(client, names);
  USHER_TRY(showings);
  for (const msg::Showing& showing : *showings) {
    if (showing.archive == 0) {
      use.add(showing);
      continue;
    }
    // Only its archive still knows how many seats were blocked.
    const auto page = client.call(msg::ReadArchive{showing.archive});
    USHER_TRY(page);
    use.add(page->showing.value_or(showing));
  }
  return {};
}

}  // namespace

Response run_report_room(client::Client& client, const Input& input) {
  const std::string room = input.text("room");
  const auto first = read_room_date(client, input);
  USHER_TRY(first);
  const auto dates = open_dates(*first, input.has("days") ? input.count("days") : 1, {});
  USHER_TRY(dates);
  const auto found = find_slots(client, room, dates->front(), dates->back());
  USHER_TRY(found);
  if (found->slots.empty()) {
    return refuse_no_slots(
        room, dates->size() == 1
                  ? " on " + format_date(*first)
                  : fmt::format(" from {} to {}", format_date(*first), format_date(dates->back())));
  }
  const auto now = server_now(client);
  USHER_TRY(now);
  const std::vector<std::string> names = names_of(found->slots);
  RoomUse use(room, *now);
  USHER_TRY(add_room_slots(client, names, use));
  USHER_TRY(for_each_order(client, names, [&](const msg::Order& order, bool) -> Walked {
    use.add(order);
    return {};
  }));

  const json::object blank = with_figures({{"date", ""}}, {});
  std::vector<ReportLines::Column> columns;
  for (const auto& field : blank) columns.push_back({field.key()});
  ReportLines lines(input, std::move(columns));
  RoomFigures total;
  for (const Date date : *dates) {
    const RoomFigures day = use.on(format_date(date));
    lines.add(with_figures({{"date", format_date(date)}}, day));
    total.add(day);
  }
  json::object report{{"room", room}, {"zone", found->zone}};
  std::move(lines).finish("days", report);
  report["total"] = with_figures({}, total);
  return report;
}

}  // namespace usher::api
