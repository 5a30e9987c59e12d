// The names and times of a room's slots. Nothing here asks a server.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/zoned_time.hpp"

namespace usher::api {

// The parts of ROOM/DATE/TIME. They point into the name.
struct SlotName {
  std::string_view room;
  std::string_view date;
  // "08:00", or "02:00+01:00" if the clocks show that time twice.
  std::string_view time;
};
// None if the showing is not named like a slot.
std::optional<SlotName> parse_slot_name(std::string_view showing);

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
