#include "base/zone.hpp"

#include <algorithm>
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

}  // namespace usher
