// The reader of each format in docs/reference/plans.md. They keep no state, and what they return
// points into nothing that they were given.
#pragma once

#include <string_view>

#include "api/plans/draft.hpp"
#include "api/plans/drawings/drawing.hpp"
#include "api/plans/tables/table.hpp"
#include "base/result.hpp"

namespace usher::api {

// A grid is a small hall drawn as text, a character for each seat. This says whether at least half
// of the first lines of decoded text could be those of a grid.
bool looks_like_a_grid(std::string_view text);

// Errors start with "line N: ".
Result<Draft> read_grid_plan(std::string_view text, const PlanLimits& limits);

// Reads the table in which this header was found. An error starts with "line N: ".
Result<Draft> read_table_plan(const CellTable& table, TableHeader header,
                              const ColumnChoices& choices, const PlanLimits& limits);

// Reads a pretix seating plan. An error starts with a JSON path.
Result<Draft> read_pretix_plan(const JsonNode& plan, const PlanLimits& limits);

// Reads the drawing of a seats.io chart. An error starts with a JSON path.
Result<Draft> read_seatsio_plan(const JsonNode& chart, const PlanLimits& limits);

}  // namespace usher::api
