// What bounds the time and memory that a plan file can take. docs/reference/plans.md lists the
// limits.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <fmt/format.h>

#include "api/tables/cell_table.hpp"
#include "base/plan_limits.hpp"
#include "base/result.hpp"
#include "base/split.hpp"

namespace usher::api {

struct PlanLimits {
  std::size_t seats = kDefaultPlanSeats;

  // These grow with a raised limit on seats. Titles, notes and drawings do not shrink with a
  // lowered one.
  std::size_t entries() const { return 2 * scale(); }
  std::size_t cells() const { return 32 * scale(); }
  std::size_t json_bytes() const { return (std::size_t{256} << 20) * scale() / kDefaultPlanSeats; }

  Error too_many_seats() const {
    return {fmt::format("the plan passes the limit of {} seats (limits.plan_seats)", seats)};
  }
  TableLimits table() const { return {entries(), cells(), too_many_seats()}; }

 private:
  std::size_t scale() const { return std::max<std::size_t>(seats, kDefaultPlanSeats); }
};

// The most that the engine takes for x or y, either way.
inline constexpr float kMaxCoordinate = 1e9F;

// A plain decimal number within that range.
inline std::optional<float> parse_coordinate(std::string_view text) {
  const std::optional<float> number = parse_number<float>(text);
  return number && std::abs(*number) <= kMaxCoordinate ? number : std::nullopt;
}

}  // namespace usher::api
