#pragma once

#include "api/plans/draft.hpp"
#include "api/plans/json_node.hpp"
#include "base/result.hpp"

namespace usher::api {

// Reads the drawing of a seats.io chart. An error starts with a JSON path.
Result<Draft> read_seatsio_plan(const JsonNode& chart, const PlanLimits& limits);

}  // namespace usher::api
