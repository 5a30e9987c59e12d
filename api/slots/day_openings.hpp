// A room's day opens for booking as a whole, even if it was made in several runs.
#pragma once

#include <string>

#include "api/slots/room_slots.hpp"

namespace usher::api {

// On each of those days, the slots that open `ahead` of a later slot are made to open `ahead` of
// the first. An opening that was set in any other way stays.
Result<void, Problem> open_days_together(client::Client& client, const std::string& room,
                                         Date first, Date last, Duration ahead);

}  // namespace usher::api
