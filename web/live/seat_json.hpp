// Seat maps in the compact form that suits a stadium.
#pragma once

#include <cstdint>
#include <vector>

#include "web/message.hpp"

namespace usher::web {

// The counts, and the states in base64.
json::object whole_map_json(const msg::SeatMap& map);
// The counts, and the indexes and states of these seats.
json::object map_change_json(const msg::SeatMap& map, const std::vector<std::uint32_t>& seats);

}  // namespace usher::web
