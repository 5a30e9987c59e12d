#include "base/zone.hpp"

#include <algorithm>
#include <ranges>
#include <string>

#include <cctz/time_zone.h>

namespace usher {

bool load_time_zone(std::string_view name, cctz::time_zone& zone) {
  // cctz would also open a path, or "localtime", which means something else on every machine.
  const bool is_name = !name.empty() && name.front() >= 'A' && name.front() <= 'Z' &&
                       name.find_first_of(".:") == std::string_view::npos;
  return is_name && cctz::load_time_zone(std::string(name), &zone);
}

std::optional<std::uint32_t> local_day(std::string_view zone, Instant instant) {
  cctz::time_zone loaded;
  if (!load_time_zone(zone, loaded)) return std::nullopt;
  const cctz::civil_day day(cctz::convert(instant, loaded));
  return static_cast<std::uint32_t>(std::max<cctz::diff_t>(0, day - cctz::civil_day()));
}

Duration repeated_time(std::string_view zone, Instant from, Instant to) {
  // No clocks go back by more.
  constexpr Duration kLongestRepeat = std::chrono::hours(3);
  cctz::time_zone loaded;
  if (!load_time_zone(zone, loaded)) return {};
  const auto offset_at = [&](std::int64_t time_ms) {
    return std::chrono::seconds(loaded.lookup(instant_from_ms(time_ms)).offset);
  };
  const std::int64_t first_ms = to_ms(from - kLongestRepeat);
  const auto last_offset = offset_at(to_ms(to));
  const Duration put_back = offset_at(first_ms) - last_offset;
  if (put_back <= Duration(0)) return {};
  // cctz lists transitions for only some centuries, but has offsets for all.
  const auto times_ms = std::views::iota(first_ms, to_ms(to) + 1);
  const Instant changed_at = instant_from_ms(*std::ranges::partition_point(
      times_ms, [&](std::int64_t time_ms) { return offset_at(time_ms) != last_offset; }));
  return std::max(std::min(to, changed_at + put_back) - std::max(from, changed_at), Duration(0));
}

}  // namespace usher
