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
  // As clean_name spells them, without the empty ones at the end.
  std::vector<std::string> cells;
};

// Splits decoded text that starts on `first_line`, leaving out empty records and stopping after
// `most`. Errors start with "line N: ".
Result<std::vector<CsvRecord>> read_csv_records(std::string_view text, char delimiter,
                                                std::size_t first_line, std::size_t most);

}  // namespace usher::api
