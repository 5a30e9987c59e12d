// A table's cell that stands for many seats, such as 1-12 or "1-4, 7, 9-12".
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/plans/tables/table_header.hpp"

namespace usher::api {

struct SeatRange {
  std::uint64_t size() const { return std::max(first, last) - std::min(first, last) + 1; }
  // Of the seat at this distance from the first.
  std::string number(std::uint64_t at) const;

  // Points into the cell.
  std::string_view prefix;
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  // Numbers are padded with zeros to this many digits.
  std::size_t width = 0;
};

// Empty if the cell is not of that form.
std::vector<SeatRange> parse_seat_ranges(std::string_view cell);

// Whether these lines, all of one row, have seats named like 3-1, 3-2, 3-3, which no ranges can be.
bool has_dashed_names(std::span<const TableRecord* const> row, const TableHeader& header);

}  // namespace usher::api
