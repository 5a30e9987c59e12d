// The words in a table's cells, and what spreadsheets do to them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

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

}  // namespace usher::api
