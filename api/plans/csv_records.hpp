#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace usher::api {

struct CsvRecord {
  // The line on which it starts, from 1.
  std::size_t line = 0;
  // Trimmed.
  std::vector<std::string> cells;
};

// Splits comma-separated UTF-8, leaving out a BOM and empty records. Errors start with "line N: ".
Result<std::vector<CsvRecord>> read_csv_records(std::string_view text);

}  // namespace usher::api
