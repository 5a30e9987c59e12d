// The demo's stadium: a horseshoe of three tiers around a pitch, with the stage at its open end.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "schemas/messages.hpp"

namespace usher::cli {

// 100,000 seats, and standing room on the pitch.
msg::ImportPlan stadium_plan();

// Nights count from 1, and `first_starts_at` is the start of that one.
msg::AddShowing stadium_night(std::uint32_t night, Instant first_starts_at,
                              const std::string& zone);

// What a crowd must ask for, so that no place is left over.
std::vector<msg::Item> stadium_wishes();

}  // namespace usher::cli
