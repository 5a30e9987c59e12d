#include "api/plans/tables/table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/names.hpp"

namespace usher::api {

Result<void> CellTable::put(std::size_t line, std::size_t column, std::string_view text) {
  if (text.empty()) return {};
  if (line > kMaxPlanLines || column >= kMaxPlanColumns) {
    return on_line(line, {fmt::format("a table can have at most {} lines and {} columns",
                                      kMaxPlanLines, kMaxPlanColumns)});
  }
  // A workbook can repeat a long text in many cells, so it counts as several.
  cells_ += 1 + text.size() / sizeof(std::string);
  if (cells_ > limits_.cells()) {
    return on_line(line, {fmt::format("the table passes the limit of {} cells", limits_.cells())});
  }
  std::string name = clean_name(text);
  if (name.empty()) return {};
  if (records_.empty() || records_.back().line < line) {
    if (records_.size() == limits_.entries()) return on_line(line, limits_.too_many_seats());
    records_.push_back({line});
  }
  const auto record = records_.back().line == line
                          ? records_.end() - 1
                          : std::ranges::lower_bound(records_, line, {}, &TableRecord::line);
  if (record->line != line) return on_line(line, {"this line comes after a later one"});
  if (column >= record->cells.size()) {
    cells_ += column - record->cells.size();
    record->cells.resize(column + 1);
  }
  record->cells[column] = std::move(name);
  return {};
}

const TableRecord* CellTable::find(std::size_t line) const {
  const auto record = std::ranges::lower_bound(records_, line, {}, &TableRecord::line);
  return record != records_.end() && record->line == line ? &*record : nullptr;
}

Error on_line(std::size_t line, const Error& error) {
  return {fmt::format("line {}: {}", line, error.message)};
}

}  // namespace usher::api
