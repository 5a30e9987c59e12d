// Finds a CSV plan's header, its delimiter, and what each column means.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/plans/csv_records.hpp"

namespace usher::api {

enum class PlanColumn {
  section,
  row,
  seat,
  id,
  category,
  kind,
  x,
  y,
  aisle_after,
  capacity,
  plan_order,
  focus_x,
  focus_y,
};

inline constexpr std::size_t kPlanColumnCount = static_cast<std::size_t>(PlanColumn::focus_y) + 1;

// The name that the manual and an export use.
std::string_view column_name(PlanColumn column);

struct CsvHeader {
  bool has(PlanColumn column) const { return places.at(static_cast<std::size_t>(column)) != 0; }
  // Empty if the file lacks the column or the record is short.
  std::string_view cell(const CsvRecord& of, PlanColumn column) const;

  CsvRecord record;
  char delimiter = ',';
  // Of the header's first byte.
  std::size_t offset = 0;
  // For each PlanColumn its place in a record, from 1, or 0.
  std::array<std::size_t, kPlanColumnCount> places{};
  // A name that two columns have, if there is one.
  std::string repeated;
  std::vector<std::string> ignored;
};

// Looks through the first lines of decoded text for one that names a row and a seat, or a section
// and a capacity.
std::optional<CsvHeader> find_csv_header(std::string_view text);

}  // namespace usher::api
