// The lines of a CSV file or of a workbook's sheet.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "api/plans/limits.hpp"
#include "base/result.hpp"

namespace usher::api {

struct TableRecord {
  // The line on which it starts, from 1.
  std::size_t line = 0;
  // As clean_name spells them. The last is not empty.
  std::vector<std::string> cells;
};

// Collects cells within the limits. Empty cells and lines take no room.
class CellTable {
 public:
  explicit CellTable(const PlanLimits& limits) : limits_(limits) {}

  // Columns count from 0. Lines come in order, but one that has cells may get more later. Errors
  // start with "line N: ".
  Result<void> put(std::size_t line, std::size_t column, std::string_view text);

  const std::vector<TableRecord>& records() const { return records_; }
  // Null if the line is empty.
  const TableRecord* find(std::size_t line) const;

 private:
  PlanLimits limits_;
  std::size_t cells_ = 0;
  std::vector<TableRecord> records_;
};

// Puts "line N: " in front.
Error on_line(std::size_t line, const Error& error);

}  // namespace usher::api
