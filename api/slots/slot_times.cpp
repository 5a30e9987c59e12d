#include "api/slots/slot_times.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include <fmt/format.h>

#include "base/split.hpp"
#include "base/text.hpp"

namespace usher::api {
namespace {

using msg::has_shape;
using std::chrono::minutes;

std::optional<minutes> parse_wall_time(std::string_view text) {
  if (!has_shape(text, "00:00") && !has_shape(text, "0:00")) return std::nullopt;
  const int hour = parse_number<int>(text.substr(0, text.size() - 3)).value_or(0);
  const int minute = parse_number<int>(text.substr(text.size() - 2)).value_or(0);
  const minutes time = std::chrono::hours(hour) + minutes(minute);
  if (minute >= 60 || time > std::chrono::days(1)) return std::nullopt;
  return time;
}

// Takes an English name, or three or more of its first letters.
std::optional<std::chrono::weekday> parse_weekday(std::string_view text) {
  constexpr std::array<std::string_view, 7> kNames{"sunday",   "monday", "tuesday", "wednesday",
                                                   "thursday", "friday", "saturday"};
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  for (unsigned day = 0; day < kNames.size(); ++day) {
    if (lower.size() >= 3 && kNames.at(day).starts_with(lower)) return std::chrono::weekday(day);
  }
  return std::nullopt;
}

}  // namespace

Result<void> check_room_name(std::string_view room) {
  constexpr std::size_t kMaxBytes =
      kMaxNameBytes - std::string_view("/2027-10-31/02:00+01:00").size();
  if (room.size() <= kMaxBytes && room.find('/') == std::string_view::npos && trim(room) == room) {
    return {};
  }
  return Error{fmt::format(
      "'{}' cannot name a room: give at most {} bytes, with no / and no space at either end", room,
      kMaxBytes)};
}

Result<OpeningHours> parse_hours(std::string_view hours, Duration every) {
  constexpr minutes kShortestSlot{5};
  const std::vector<std::string_view> ends = split(hours, '-');
  const std::optional<minutes> opens = parse_wall_time(ends.front());
  const std::optional<minutes> closes = parse_wall_time(ends.back());
  if (ends.size() != 2 || !opens || !closes) {
    return Error{fmt::format("'{}' are not hours: write them like 08:00-22:00", hours)};
  }
  if (*closes <= *opens) {
    return Error{fmt::format(
        "'{}' must end after it begins: midnight is 24:00, and hours past it need a second run",
        hours)};
  }
  if (every < kShortestSlot || every % minutes(1) != Duration::zero()) {
    return Error{
        fmt::format("every: give whole minutes, and at least {}", format_duration(kShortestSlot))};
  }
  if (const Duration rest = (*closes - *opens) % every; rest != Duration::zero()) {
    return Error{fmt::format("slots of {} do not fill {}: {} would be left over",
                             format_duration(every), hours, format_duration(rest))};
  }
  return OpeningHours{*opens, *closes, std::chrono::duration_cast<minutes>(every)};
}

Result<std::vector<Date>> open_dates(Date first, std::uint32_t days,
                                     std::span<const std::string> closed) {
  constexpr std::uint32_t kMaxDays = 366;
  if (days == 0 || days > kMaxDays) return Error{fmt::format("days: give 1 to {}", kMaxDays)};
  std::vector<Date> dates;
  dates.reserve(days);
  for (std::uint32_t day = 0; day < days; ++day) dates.push_back(first + std::chrono::days(day));
  for (const std::string& list : closed) {
    for (const std::string_view text : split(list, ',')) {
      if (const auto weekday = parse_weekday(text)) {
        std::erase_if(dates, [&](Date date) { return std::chrono::weekday(date) == *weekday; });
      } else if (const Result<Date> date = parse_date(text)) {
        std::erase(dates, *date);
      } else {
        return Error{fmt::format(
            "closed: '{}' is neither a date like 2027-01-15 nor a weekday like sun", text)};
      }
    }
  }
  return dates;
}

std::vector<SlotTime> slots_of_day(std::string_view room, Date date, const OpeningHours& hours,
                                   std::string_view zone) {
  const Instant closes_at = when_clocks_show(date, hours.closes, zone).first;
  // Each start, and whether its time is shown twice.
  std::map<Instant, bool> starts;
  for (minutes time = hours.opens; time < hours.closes; time += hours.every) {
    const auto [first, last] = when_clocks_show(date, time, zone);
    for (const Instant start : {first, last}) {
      if (start < closes_at) starts[start] = first != last;
    }
  }
  std::vector<SlotTime> slots;
  for (const auto& [start, repeats] : starts) {
    if (!slots.empty()) slots.back().ends_at = start;
    slots.push_back(
        {fmt::format("{}/{}/{}", room, format_date(date), format_wall_time(start, zone, repeats)),
         start, closes_at});
  }
  return slots;
}

}  // namespace usher::api
