// From the lines of a table to a draft, which keeps no pointer into them.
#pragma once

#include "api/plans/draft.hpp"
#include "api/plans/tables/table.hpp"
#include "base/result.hpp"

namespace usher::api {

// Reads the table in which this header was found. An error starts with "line N: ".
Result<Draft> read_table_plan(const CellTable& table, TableHeader header,
                              const ColumnChoices& choices, const PlanLimits& limits);

}  // namespace usher::api
