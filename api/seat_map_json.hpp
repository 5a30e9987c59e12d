#pragma once

#include <cstdint>
#include <vector>

#include "api/operation.hpp"

namespace usher::api {

// A map's counts and areas, and the id and state of these seats, or with null of all. The map must
// have its states.
Response seat_map_json(client::Client& client, const msg::SeatMap& map,
                       const std::vector<std::uint32_t>* only = nullptr);

}  // namespace usher::api
