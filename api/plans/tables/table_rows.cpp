#include "api/plans/tables/table_rows.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "api/plans/tables/cells.hpp"
#include "api/plans/text.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

// Whether these lines, all of one row, have seats named like 3-1, 3-2, 3-3, which no ranges can be.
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

}  // namespace

TableRows::TableRows(std::span<const TableRecord* const> records, const TableHeader& header)
    : header_(header) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
  const PlanColumn names_seat = header.has(PlanColumn::seat) ? PlanColumn::seat : PlanColumn::id;
  for (const TableRecord* record : records) {
    if (header.cell(*record, names_seat).empty()) continue;
    const auto [place, is_new] = places.try_emplace(
        {header.cell(*record, PlanColumn::section), header.cell(*record, PlanColumn::row)},
        rows_.size());
    if (is_new) rows_.emplace_back();
    rows_[place->second].push_back(record);
  }
}

bool TableRows::any_has_a_name() const {
  return std::ranges::any_of(rows_, [&](const Lines& row) {
    return !header_.cell(*row.front(), PlanColumn::row).empty();
  });
}

bool TableRows::any_has_dashed_names() const {
  return std::ranges::any_of(rows_,
                             [&](const Lines& row) { return has_dashed_names(row, header_); });
}

bool TableRows::may_count_seats() const {
  if (folded(header_.cell(header_.record, PlanColumn::seat)) != "seats") return false;
  return !rows_.empty() && std::ranges::all_of(rows_, [&](const Lines& row) {
    return row.size() == 1 &&
           parse_seat_ranges(header_.cell(*row.front(), PlanColumn::seat)).empty();
  });
}

bool TableRows::floors_part_a_row() const {
  for (const Lines& row : rows_) {
    std::string_view first;
    for (const TableRecord* record : row) {
      const std::string_view floor = header_.cell(*record, PlanColumn::floor);
      if (first.empty()) first = floor;
      if (!floor.empty() && floor != first) return true;
    }
  }
  return false;
}

bool TableRows::floors_may_be_prices() const {
  if (header_.has(PlanColumn::category)) return false;
  if (folded(header_.cell(header_.record, PlanColumn::floor)) != "level") return false;
  return std::ranges::none_of(rows_, [&](const Lines& row) {
    const std::string floor = folded(header_.cell(*row.front(), PlanColumn::floor));
    return std::ranges::any_of(split(floor, '_'), [](std::string_view word) {
      return is_among(word, "stalls balcony circle gallery orchestra mezzanine ground upper lower");
    });
  });
}

std::vector<std::string> TableRows::warn_of_parting_columns() const {
  // Seats that a known column already tells apart, as a category does those of two prices, are
  // not compared.
  using Group = std::tuple<std::size_t, std::string_view, std::string_view, std::string_view>;
  std::map<std::size_t, std::string> warnings;
  if (header_.unknown.empty()) return {};
  for (const Lines& row : rows_) {
    std::map<Group, std::map<std::string_view, std::size_t>> seats_by_value;
    for (const TableRecord* record : row) {
      const auto cell = [&](PlanColumn column) { return header_.cell(*record, column); };
      const std::size_t seats = parse_seat_ranges(cell(PlanColumn::seat)).empty() ? 1 : 2;
      for (const std::size_t at : header_.unknown) {
        if (at >= record->cells.size()) break;
        if (record->cells[at].empty() || warnings.contains(at)) continue;
        const Group group{at, cell(PlanColumn::floor), cell(PlanColumn::category),
                          cell(PlanColumn::kind)};
        seats_by_value[group][record->cells[at]] += seats;
      }
    }
    for (const auto& [group, values] : seats_by_value) {
      // A value of its own for each seat is a code or a note.
      const auto is_shared = [](const auto& value) { return value.second > 1; };
      if (values.size() < 2 || std::ranges::none_of(values, is_shared)) continue;
      const std::size_t at = std::get<0>(group);
      warnings[at] = fmt::format(
          "line {0}: the column '{1}' is ignored, but it parts seats that are read as one row "
          "into '{2:.40}' and '{3:.40}': give --column {4}='{1}' to part them, --column "
          "category='{1}' for prices, or --column ignore='{1}'",
          row.front()->line, header_.record.cells[at], values.begin()->first,
          values.rbegin()->first, any_has_a_name() ? "floor" : "row");
    }
  }
  std::vector<std::string> all;
  all.reserve(warnings.size());
  for (auto& warning : warnings) all.push_back(std::move(warning.second));
  return all;
}

}  // namespace usher::api
