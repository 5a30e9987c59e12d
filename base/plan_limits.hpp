// Bounds on a plan, which the readers of plan files and the engine both apply.
#pragma once

#include <cstddef>
#include <cstdint>

namespace usher {

// A server's limits.plan_seats, unless it is set, and the most that it can be set to.
inline constexpr std::uint32_t kDefaultPlanSeats = 250'000;
inline constexpr std::size_t kMaxPlanSeats = 1'000'000;
inline constexpr std::size_t kMaxPlanAreas = 1000;
inline constexpr std::size_t kMaxPlanCategories = 1000;
inline constexpr std::uint32_t kMaxPlanCapacity = 100'000'000;
// Room for the default id: a section, a row and a number with hyphens between.
inline constexpr std::size_t kMaxSeatIdBytes = 200;
// A server's limits.frame_bytes, unless it is set. That many seats fit with names of full length.
inline constexpr std::size_t kDefaultFrameBytes = std::size_t{128} << 20;

}  // namespace usher
