#include "base/time.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <cctz/time_zone.h>
#include <fmt/format.h>

namespace usher {
namespace {

struct TimeUnit {
  std::string_view name;
  std::uint64_t ms;
};

constexpr std::array<TimeUnit, 5> kTimeUnits{
    {{"d", 86'400'000}, {"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms", 1}}};

}  // namespace

Result<Duration> parse_duration(std::string_view text) {
  constexpr auto kMaxMs = static_cast<std::uint64_t>(kMaxDuration.count());
  std::uint64_t total_ms = 0;
  std::string_view rest = text;
  do {
    std::uint64_t count = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), count);
    rest.remove_prefix(end - rest.data());
    const std::string_view name = rest.substr(0, rest.find_first_of("0123456789"));
    rest.remove_prefix(name.size());
    const auto* unit = std::ranges::find(kTimeUnits, name, &TimeUnit::name);
    if (error == std::errc::invalid_argument || unit == kTimeUnits.end()) {
      return Error{
          fmt::format("'{}' is not a duration: write it like 500ms, 90s, 15m or 2h", text)};
    }
    if (error != std::errc() || count > (kMaxMs - total_ms) / unit->ms) {
      return Error{fmt::format("'{}' is longer than {}", text, format_duration(kMaxDuration))};
    }
    total_ms += count * unit->ms;
  } while (!rest.empty());
  return Duration(total_ms);
}

std::string format_duration(Duration duration) {
  if (duration == Duration::zero()) return "0s";
  const auto* unit = std::ranges::find_if(kTimeUnits, [&](const TimeUnit& candidate) {
    return duration % Duration(candidate.ms) == Duration::zero();
  });
  return fmt::format("{}{}", duration / Duration(unit->ms), unit->name);
}

Result<Instant> parse_instant(std::string_view text) {
  for (const char* format : {"%Y-%m-%dT%H:%M:%E*S%Ez", "%Y-%m-%dT%H:%M%Ez"}) {
    // Seconds, since a far year would overflow a finer count before it could be refused.
    std::chrono::sys_seconds whole;
    Instant instant;
    if (cctz::parse(format, std::string(text), cctz::utc_time_zone(), &whole) &&
        whole > std::chrono::sys_seconds() &&
        whole <= std::chrono::floor<std::chrono::seconds>(kMaxInstant) &&
        cctz::parse(format, std::string(text), cctz::utc_time_zone(), &instant)) {
      return instant;
    }
  }
  return Error{fmt::format("'{}' is not a time like 2027-01-15T19:30+08:00", text)};
}

std::string format_instant(Instant instant) {
  const auto day = std::chrono::floor<std::chrono::days>(instant);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss time(instant - day);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count(),
                     time.subseconds().count());
}

}  // namespace usher
