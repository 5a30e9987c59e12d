// A small hall drawn as text, a character for each seat. docs/plans.md has the format.
#pragma once

#include <string_view>

#include "api/plans/draft.hpp"
#include "base/result.hpp"

namespace usher::api {

// Whether at least half of the first lines of decoded text could be those of a grid.
bool looks_like_a_grid(std::string_view text);

// An error starts with "line N: ".
Result<Draft> read_grid_plan(std::string_view text, const PlanLimits& limits);

}  // namespace usher::api
