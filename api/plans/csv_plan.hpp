#pragma once

#include <string_view>

#include "api/plans/csv_header.hpp"
#include "api/plans/draft.hpp"
#include "base/result.hpp"

namespace usher::api {

// Reads decoded text in which this header was found. An error starts with "line N: ".
Result<Draft> read_csv_plan(std::string_view text, const CsvHeader& header);

}  // namespace usher::api
