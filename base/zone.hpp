#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace cctz {
class time_zone;
}

namespace usher {

// False unless the system has an IANA zone of that name. A zone's file is read at its first use.
bool load_time_zone(std::string_view name, cctz::time_zone& zone);

// Days since 1970 by the zone's calendar, and none before that. Empty if the zone is unknown.
std::optional<std::uint32_t> local_day(std::string_view zone, Instant instant);

// For how much of a span the zone's clocks show a time for the second time, having been put back.
// It sees one such change at most, and none in an unknown zone.
Duration repeated_time(std::string_view zone, Instant from, Instant to);

}  // namespace usher
