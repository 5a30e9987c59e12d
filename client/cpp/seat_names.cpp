#include "client/cpp/seat_names.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/split.hpp"

namespace usher::client {

std::string label_of(const msg::Seat& seat) {
  return joined_id({seat.section, seat.row, seat.number});
}

SeatNames::SeatNames(const msg::Plan& plan)
    : plan_(plan),
      index_(2 * plan.seats.size(), [this](std::uint32_t at) { return name_at(at); }) {}

std::string SeatNames::name_at(std::uint32_t at) const {
  const std::size_t count = plan_.seats.size();
  return at < count ? plan_.seats[at].id : label_of(plan_.seats[at - count]);
}

SeatNames::Seats SeatNames::find(std::string_view typed) const {
  const std::string text = clean_name(typed);
  Seats whole = find_one(typed);
  if (!whole || !whole->empty()) return whole;
  std::vector<std::string_view> parts = list_parts(text);
  if (parts.empty()) parts.emplace_back(text);
  std::vector<std::uint32_t> seats;
  for (const std::string_view part : parts) {
    Seats found = find_one(part);
    if (found && found->empty()) found = find_range(part);
    USHER_TRY(found);
    if (found->empty()) {
      return Failure::refused(msg::Status::unknown_seat,
                              {fmt::format("the plan {} has no seat '{}'", plan_.name, part)});
    }
    seats.insert(seats.end(), found->begin(), found->end());
    // So many have one twice, which the caller refuses.
    if (seats.size() > plan_.seats.size()) break;
  }
  return seats;
}

SeatNames::Seats SeatNames::find_one(std::string_view typed) const {
  const std::size_t count = plan_.seats.size();
  std::vector<std::uint32_t> found =
      index_.find(typed, [this](std::uint32_t at) { return name_at(at); });
  if (found.empty() || clean_name(typed).empty()) return std::vector<std::uint32_t>();
  // Ids come first. One that is spelt so wins over another seat's label.
  if (found.front() < count && plan_.seats[found.front()].id == clean_name(typed)) found.resize(1);
  std::set<std::uint32_t> seats;
  for (const std::uint32_t at : found) seats.insert(at % count);
  found.assign(seats.begin(), seats.end());
  if (found.size() == 1) return found;
  std::vector<std::string_view> ids;
  ids.reserve(found.size());
  for (const std::uint32_t seat : found) ids.emplace_back(plan_.seats[seat].id);
  return Failure::refused(
      msg::Status::unknown_seat,
      {.message = fmt::format("'{}' could be the seat {}: give one of these ids", typed,
                              fmt::join(ids, " or ")),
       .plan_id = plan_.plan_id,
       .seats = found});
}

SeatNames::Seats SeatNames::find_range(std::string_view typed) const {
  std::vector<std::uint32_t> range;
  for (const auto& [left, right] : range_ends(typed)) {
    const Seats first = find_one(left);
    USHER_TRY(first);
    if (first->empty()) continue;
    const msg::Seat& seat = plan_.seats[first->front()];
    std::vector<std::string> ends{std::string(right)};
    // After A-1 a number is one of that row. After the id 17 it is another id.
    if (!parse_number<std::uint64_t>(left))
      ends.push_back(joined_id({seat.section, seat.row, right}));
    for (const std::string& end : ends) {
      const Seats last = right.empty() ? std::vector<std::uint32_t>() : find_one(end);
      USHER_TRY(last);
      if (last->empty()) continue;
      std::vector<std::uint32_t> reading = between(first->front(), last->front());
      if (reading.empty() || reading == range) continue;
      if (!range.empty()) {
        const auto ids = [&](const std::vector<std::uint32_t>& seats) {
          return plan_.seats[seats.front()].id + ".." + plan_.seats[seats.back()].id;
        };
        return Failure::refused(msg::Status::unknown_seat,
                                {fmt::format("'{}' could be {} or {}: list the seats", typed,
                                             ids(range), ids(reading))});
      }
      range = std::move(reading);
    }
  }
  return range;
}

std::vector<std::uint32_t> SeatNames::between(std::uint32_t first, std::uint32_t last) const {
  const std::vector<msg::Seat>& seats = plan_.seats;
  const auto in_row = [&](std::uint32_t at) {
    return seats[at].row == seats[first].row && seats[at].section == seats[first].section;
  };
  const Numbered one = numbered(seats[first].number);
  const Numbered other = numbered(seats[last].number);
  if (!one.value || !other.value || one.prefix != other.prefix) return {};
  std::uint32_t at = first;
  while (at > 0 && in_row(at - 1)) --at;
  std::vector<std::uint32_t> found;
  for (; at < seats.size() && in_row(at); ++at) {
    const Numbered own = numbered(seats[at].number);
    if (own >= std::min(one, other) && own <= std::max(one, other)) found.push_back(at);
  }
  if (!std::ranges::binary_search(found, last)) found.clear();
  return found;
}

}  // namespace usher::client
