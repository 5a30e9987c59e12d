#pragma once

#include "api/plans/draft.hpp"
#include "api/plans/json_node.hpp"
#include "base/result.hpp"

namespace usher::api {

// Reads a pretix seating plan. An error starts with a JSON path.
Result<Draft> read_pretix_plan(const JsonNode& plan, const PlanLimits& limits);

}  // namespace usher::api
