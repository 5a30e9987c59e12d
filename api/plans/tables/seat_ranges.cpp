#include "api/plans/tables/seat_ranges.hpp"

#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "base/names.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

// "A07" as a range of one. A number too large to read is still past every limit.
std::optional<SeatRange> parse_range_end(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  text = trim(text);
  const std::size_t start = text.find_first_of(kDigits);
  if (start == std::string_view::npos) return std::nullopt;
  const std::string_view digits = text.substr(start);
  if (digits.find_first_not_of(kDigits) != std::string_view::npos) return std::nullopt;
  const std::uint64_t value = parse_number<std::int64_t>(digits).value_or(INT64_MAX);
  return SeatRange{text.substr(0, start), value, value, digits.front() == '0' ? digits.size() : 0};
}

std::optional<SeatRange> parse_range(std::string_view text) {
  for (const auto& [left, right] : range_ends(text)) {
    std::optional<SeatRange> range = parse_range_end(left);
    const std::optional<SeatRange> end = parse_range_end(right);
    if (!range || !end || (!end->prefix.empty() && end->prefix != range->prefix)) continue;
    range->last = end->last;
    return range;
  }
  return std::nullopt;
}

}  // namespace

std::string SeatRange::number(std::uint64_t at) const {
  return fmt::format("{}{:0{}}", prefix, first <= last ? first + at : first - at, width);
}

std::vector<SeatRange> parse_seat_ranges(std::string_view cell) {
  if (parse_number<std::uint64_t>(cell)) return {};
  const std::vector<std::string_view> parts = list_parts(cell);
  std::vector<SeatRange> ranges;
  // Two lone numbers, as in 7,5, could be one with decimals.
  bool plural = parts.size() > 2 || cell.find(", ") != std::string_view::npos;
  for (const std::string_view part : parts) {
    std::optional<SeatRange> range = parse_range(part);
    plural |= range.has_value();
    if (!range) range = parse_range_end(part);
    if (!range) return {};
    ranges.push_back(*range);
  }
  if (!plural) ranges.clear();
  return ranges;
}

bool has_dashed_names(std::span<const TableRecord* const> row, const TableHeader& header) {
  std::map<std::uint64_t, std::set<std::uint64_t>> ends_by_start;
  for (const TableRecord* record : row) {
    const std::vector<SeatRange> ranges = parse_seat_ranges(header.cell(*record, PlanColumn::seat));
    if (ranges.size() != 1) continue;
    std::set<std::uint64_t>& ends = ends_by_start[ranges.front().first];
    ends.insert(ranges.front().last);
    // Two others with one start are more likely ranges, of which one has the wrong row.
    if (ends.size() > 2 || (ends.contains(1) && ends.contains(2))) return true;
  }
  return false;
}

}  // namespace usher::api
