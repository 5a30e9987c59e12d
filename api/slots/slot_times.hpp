// The names and times of a room's slots. Nothing here asks a server.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/zoned_time.hpp"
#include "schemas/cpp/slot_name.hpp"

namespace usher::api {

using msg::parse_slot_name;
using msg::SlotName;

// Refuses a name with which slots could not be named.
Result<void> check_room_name(std::string_view room);

// Times on the wall clock, from midnight.
struct OpeningHours {
  std::chrono::minutes opens{};
  std::chrono::minutes closes{};
  std::chrono::minutes every{};
};
// Takes hours like "08:00-22:00", up to 24:00, which `every` must divide.
Result<OpeningHours> parse_hours(std::string_view hours, Duration every);

// The dates that are left after those closed. Each of `closed` lists dates or weekdays, with
// commas.
Result<std::vector<Date>> open_dates(Date first, std::uint32_t days,
                                     std::span<const std::string> closed);

struct SlotTime {
  std::string name;
  Instant starts_at;
  Instant ends_at;
};
// A slot starts whenever the wall clock shows a starting time, or jumps over one, and lasts until
// the next. So the slots fill the opening hours exactly, also on a day when the clocks change. The
// zone must have passed check_zone.
std::vector<SlotTime> slots_of_day(std::string_view room, Date date, const OpeningHours& hours,
                                   std::string_view zone);

}  // namespace usher::api
