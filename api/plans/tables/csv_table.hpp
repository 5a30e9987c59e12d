// CSV as a table: which delimiter it has, and its cells.
#pragma once

#include <string_view>

#include "api/plans/tables/table.hpp"
#include "base/result.hpp"

namespace usher::api {

// The best header among the first lines of decoded text, with the delimiter that gives it.
TableHeader find_csv_header(std::string_view text, const ColumnChoices& choices);

// Splits the text in which that header was found. Errors start with "line N: ".
Result<CellTable> read_csv_table(std::string_view text, const TableHeader& header,
                                 const PlanLimits& limits);

}  // namespace usher::api
