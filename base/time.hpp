#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace usher {

using Duration = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Duration>;  // UTC

// The bounds on times from outside. Sums of values within them cannot overflow.
inline constexpr Duration kMaxDuration = std::chrono::days(3650);
inline constexpr Instant kMaxInstant{Duration(253'402'300'799'999)};  // the end of the year 9999

constexpr Instant instant_from_ms(std::int64_t unix_ms) { return Instant(Duration(unix_ms)); }
constexpr std::int64_t to_ms(Instant instant) { return instant.time_since_epoch().count(); }

// Takes one or more whole numbers, each with a unit (ms, s, m, h, d): "90s", "1h30m".
Result<Duration> parse_duration(std::string_view text);
// Uses the largest unit that divides the duration.
std::string format_duration(Duration duration);
// Takes a time with an offset or Z, and with or without seconds.
Result<Instant> parse_instant(std::string_view text);

// "2027-01-15T11:05:00.000Z"
std::string format_instant(Instant instant);

}  // namespace usher
