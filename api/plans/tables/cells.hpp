// The words, numbers and ranges in a table's cells, and what spreadsheets do to them. No shared
// state.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "schemas/messages.hpp"

namespace usher::api {

// What a workbook's cell reads as if it has a formula and no saved result.
inline constexpr std::string_view kUnsavedFormula = "=…";

// None for an empty cell.
Result<std::optional<bool>> parse_aisle(std::string_view text);
Result<msg::SeatKind> parse_kind(std::string_view text);

// 7.0, 7,00 and 7E+00 are 7. Three decimals could be thousands, and stay.
std::string without_number_format(std::string_view text);

// A formula's error, or the date that a spreadsheet makes of a seat like 1-2.
bool is_mangled(std::string_view text);
// kUnsavedFormula, a whole date, or what programs write for a missing value. An export may have
// such a name.
bool is_unlikely_name(std::string_view text);

// Like "---" or ":--", which rule a table or stand for nothing.
bool is_filler(std::string_view text);

// Reads the numbers of one file: 12.5 or 12,5, and 1,234.5 or 1.234,5 or 1 234,5. 1.234 alone could
// be two numbers, so the file's other numbers settle it, or else its delimiter: commas go with
// decimal points, semicolons with decimal commas.
class Decimals {
 public:
  explicit Decimals(char delimiter) : usual_mark_(delimiter == ';' ? ',' : '.') {}

  // Call this for every number before reading any.
  void observe(std::string_view text);

  // An error starts with the quoted text.
  Result<float> coordinate(std::string_view text) const;
  // A whole number above 0.
  Result<std::uint32_t> count(std::string_view text) const;

 private:
  Result<std::string> plain(std::string_view text) const;

  char usual_mark_;
  bool saw_point_ = false;
  bool saw_comma_ = false;
};

// Part of a cell that stands for many seats, such as 1-12 or "1-4, 7, 9-12".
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

// Empty if the cell does not stand for many seats.
std::vector<SeatRange> parse_seat_ranges(std::string_view cell);

}  // namespace usher::api
