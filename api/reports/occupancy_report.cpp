// How full each showing is, and how many of its tickets came through the door.

#include "api/reports/report.hpp"
#include "api/reports/sales_selection.hpp"
#include "api/requests.hpp"
#include "api/zoned_time.hpp"
#include "schemas/cpp/slot_name.hpp"

namespace usher::api {
namespace {

struct Occupancy {
  std::uint64_t capacity = 0;
  std::uint64_t blocked = 0;
  std::uint64_t sold = 0;
  std::uint64_t admitted = 0;
  std::uint64_t to_come = 0;

  void add(const msg::Counts& counts, const msg::Attendance& door) {
    capacity += counts.capacity;
    blocked += counts.blocked;
    sold += counts.sold;
    admitted += door.admitted;
    to_come += door.to_come;
  }

  json::object after(json::object line) const {
    line["capacity"] = capacity;
    line["blocked"] = blocked;
    line["sold"] = sold;
    line["occupancy_percent"] = number_or_null(percent_of(sold, capacity - blocked));
    line["admitted"] = admitted;
    line["attendance_percent"] = number_or_null(percent_of(admitted, admitted + to_come));
    return line;
  }
};

Walked add_occupancy(client::Client& client, const std::vector<msg::Showing>& showings,
                     ReportLines& lines, Occupancy& total) {
  std::vector<msg::Operation> requests;
  requests.reserve(showings.size());
  for (const msg::Showing& showing : showings)
    requests.emplace_back(msg::GetAttendance{showing.name});
  std::vector<client::Outcome> outcomes = client.call_all(std::move(requests));
  for (std::size_t at = 0; at < showings.size(); ++at) {
    const msg::Showing& showing = showings[at];
    // 0.1.0 kept no attendance of the showings that it archived.
    auto door = client::expect<msg::Attendance>(std::move(outcomes[at]));
    if (!door && door.error().is(msg::Status::wrong_state)) door = msg::Attendance{};
    USHER_TRY(door);
    USHER_TRY_LET(counts, last_counts_of(client, showing));
    total.add(counts, *door);
    Occupancy own;
    own.add(counts, *door);
    const Instant start = instant_from_ms(showing.starts_at);
    lines.add(own.after({{"showing", showing.name},
                         {"title", showing.title},
                         {"venue", showing.venue},
                         {"hall", showing.hall},
                         {"starts_at", lines.is_csv() ? format_zoned_time(start, showing.zone)
                                                      : format_instant(start)},
                         {"zone", showing.zone}}));
  }
  return {};
}

}  // namespace

Response run_report_occupancy(client::Client& client, const Input& input) {
  constexpr std::size_t kShowingsAtOnce = 250;
  USHER_TRY(given_units(input));
  ReportLines lines(input, {"showing", "title", "venue", "hall", "starts_at", "capacity", "blocked",
                            "sold", "occupancy_percent", "admitted", "attendance_percent"});
  Occupancy total;
  std::vector<msg::Showing> batch;
  USHER_TRY(for_each_selected_showing(client, input, [&](const msg::Showing& showing) -> Walked {
    // A slot's seats are free again after each visit, so its counts say nothing of its use.
    if (showing.cancelled_at == 0 && !msg::parse_slot_name(showing.name)) batch.push_back(showing);
    if (batch.size() < kShowingsAtOnce) return {};
    return add_occupancy(client, std::exchange(batch, {}), lines, total);
  }));
  USHER_TRY(add_occupancy(client, batch, lines, total));
  json::object report;
  std::move(lines).finish("lines", report);
  report["total"] = total.after({});
  return report;
}

}  // namespace usher::api
