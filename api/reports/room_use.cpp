#include "api/reports/room_use.hpp"

#include <cmath>

#include "api/reports/report.hpp"
#include "api/slots/slot_times.hpp"

namespace usher::api {
namespace {

std::optional<double> percent_of(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return std::nullopt;
  return std::round(1000 * static_cast<double>(part) / static_cast<double>(whole)) / 10;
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
  open_slots_[slot.name] = {date, slot.starts_at, slot.ends_at};
  days_[date].add({.slots = 1, .open_seat_slots = slot.counts->capacity - slot.counts->blocked});
}

void RoomUse::add(const msg::Order& order) {
  if (!was_sold(order)) return;
  count_booking(order);
  if (order.checked_in_at != 0) count_stay(order);
}

RoomFigures RoomUse::on(const std::string& date) const {
  const auto found = days_.find(date);
  return found == days_.end() ? RoomFigures() : found->second;
}

void RoomUse::count_booking(const msg::Order& order) {
  std::set<std::string_view> dates;
  for (const auto* items : {&order.items, &order.refunded_items}) {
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
  if (was_given_back(order)) ++day.cancellations;
}

void RoomUse::count_stay(const msg::Order& order) {
  const std::int64_t until_ms = order.ended_at != 0 ? order.ended_at : now_ms_;
  for (const msg::OrderItem& item : order.items) {
    const auto found = open_slots_.find(item.showing);
    if (found == open_slots_.end()) continue;
    OpenSlot& slot = found->second;
    if (order.checked_in_at >= slot.ends_at || until_ms <= slot.starts_at) continue;
    std::uint64_t& used = days_[slot.date].used_seat_slots;
    if (item.seats.empty()) used += item.quantity;
    for (const std::uint32_t seat : item.seats) {
      if (slot.used_seats.insert(seat).second) ++used;
    }
  }
}

}  // namespace usher::api
