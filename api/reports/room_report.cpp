// How a room was used, day by day.

#include <fmt/format.h>

#include "api/reports/report.hpp"
#include "api/reports/room_use.hpp"
#include "api/requests.hpp"
#include "api/slots/room_slots.hpp"
#include "api/slots/slot_times.hpp"

namespace usher::api {
namespace {

json::object with_figures(json::object line, const RoomFigures& figures) {
  line["slots"] = figures.slots;
  line["bookings"] = figures.bookings;
  line["arrivals"] = figures.arrivals;
  line["cancellations"] = figures.cancellations;
  line["cancellation_percent"] = number_or_null(figures.cancellation_percent());
  line["no_shows"] = figures.no_shows;
  line["open_seat_slots"] = figures.open_seat_slots;
  line["used_seat_slots"] = figures.used_seat_slots;
  line["utilisation_percent"] = number_or_null(figures.utilisation_percent());
  return line;
}

Walked add_room_slots(client::Client& client, const std::vector<std::string>& names, RoomUse& use) {
  USHER_TRY_LET(showings, get_showings(client, names));
  for (msg::Showing& showing : showings) {
    USHER_TRY_LET(counts, last_counts_of(client, showing));
    showing.counts = counts;
    use.add(showing);
  }
  return {};
}

// A visit that is over stays in the plan that its slot had then, where an index may mean another
// seat than it does now.
Walked number_seats_by_id(client::Client& client, msg::Order& order,
                          std::map<std::string, std::uint32_t>& numbers) {
  if (order.checked_in_at == 0) return {};
  for (msg::OrderItem& item : order.items) {
    USHER_TRY_LET(plan, client.plan(item.plan_id));
    for (std::uint32_t& seat : item.seats) {
      seat = numbers.try_emplace(plan->id(seat), numbers.size()).first->second;
    }
  }
  return {};
}

}  // namespace

void RoomFigures::add(const RoomFigures& other) {
  slots += other.slots;
  bookings += other.bookings;
  arrivals += other.arrivals;
  cancellations += other.cancellations;
  no_shows += other.no_shows;
  open_seat_slots += other.open_seat_slots;
  used_seat_slots += other.used_seat_slots;
}

std::optional<double> RoomFigures::cancellation_percent() const {
  return percent_of(cancellations, bookings);
}

std::optional<double> RoomFigures::utilisation_percent() const {
  return percent_of(used_seat_slots, open_seat_slots);
}

void RoomUse::add(const msg::Showing& slot) {
  const std::optional<SlotName> name = parse_slot_name(slot.name);
  if (!name || slot.cancelled_at != 0 || !slot.counts) return;
  const std::string date(name->date);
  const std::uint64_t open = slot.counts->capacity - slot.counts->blocked;
  open_slots_[slot.name] = {date, slot.starts_at, slot.ends_at, open};
  days_[date].add({.slots = 1, .open_seat_slots = open});
}

void RoomUse::add(const msg::Order& order) {
  if (!was_sold(order) || was_handed_over(order)) return;
  count_booking(order);
  if (order.checked_in_at != 0) count_stay(order);
}

RoomFigures RoomUse::on(const std::string& date) const {
  const auto found = days_.find(date);
  return found == days_.end() ? RoomFigures() : found->second;
}

void RoomUse::count_booking(const msg::Order& order) {
  std::set<std::string_view> dates;
  for (const auto* items : {&order.items, &order.refunded_items, &order.given_back_items}) {
    for (const msg::OrderItem& item : *items) {
      const std::optional<SlotName> name = parse_slot_name(item.showing);
      if (name && name->room == room_) dates.insert(name->date);
    }
  }
  if (dates.empty()) return;
  RoomFigures& day = days_[std::string(*dates.begin())];
  ++day.bookings;
  if (order.checked_in_at != 0) ++day.arrivals;
  if (order.state == msg::OrderState::no_show) ++day.no_shows;
  if (was_returned(order)) ++day.cancellations;
}

void RoomUse::count_stay(const msg::Order& order) {
  const std::int64_t until_ms = order.ended_at != 0 ? order.ended_at : now_ms_;
  for (const msg::OrderItem& item : order.items) {
    const auto found = open_slots_.find(item.showing);
    if (found == open_slots_.end()) continue;
    OpenSlot& slot = found->second;
    if (order.checked_in_at >= slot.ends_at || until_ms <= slot.starts_at) continue;
    std::uint64_t used = item.seats.empty() ? item.quantity : 0;
    for (const std::uint32_t seat : item.seats) {
      if (slot.used_seats.insert(seat).second) ++used;
    }
    // Seats may have been blocked since, but a slot had at least as many open as were used.
    const std::uint64_t still_open = std::min(used, slot.unused);
    slot.unused -= still_open;
    days_[slot.date].add({.open_seat_slots = used - still_open, .used_seat_slots = used});
  }
}

Response run_report_room(client::Client& client, const Input& input) {
  const std::string room = input.text("room");
  USHER_TRY_LET(first, read_room_date(client, input, ZoneSearch::whole_schedule));
  USHER_TRY_LET(dates, open_dates(first, input.has("days") ? input.count("days") : 1, {}));
  USHER_TRY_LET(found, find_slots(client, room, dates.front(), dates.back()));
  if (found.slots.empty()) {
    return refuse_no_slots(
        room, dates.size() == 1
                  ? " on " + format_date(first)
                  : fmt::format(" from {} to {}", format_date(first), format_date(dates.back())));
  }
  USHER_TRY_LET(now, server_now(client));
  const std::vector<std::string> names = names_of(found.slots);
  RoomUse use(room, now);
  USHER_TRY(add_room_slots(client, names, use));
  std::map<std::string, std::uint32_t> numbers;
  USHER_TRY(for_each_order(client, names, [&](msg::Order order, bool) -> Walked {
    USHER_TRY(number_seats_by_id(client, order, numbers));
    use.add(order);
    return {};
  }));

  const json::object blank = with_figures({{"date", ""}}, {});
  std::vector<std::string_view> columns;
  for (const auto& field : blank) columns.emplace_back(field.key());
  ReportLines lines(input, std::move(columns));
  RoomFigures total;
  for (const Date date : dates) {
    const RoomFigures day = use.on(format_date(date));
    lines.add(with_figures({{"date", format_date(date)}}, day));
    total.add(day);
  }
  json::object report{{"room", room}, {"zone", found.zone}};
  std::move(lines).finish("days", report);
  report["total"] = with_figures({}, total);
  return report;
}

}  // namespace usher::api
