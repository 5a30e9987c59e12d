// What only a whole table shows: whether a column parts the seats of a row, and what 1-2 means.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "api/plans/tables/table.hpp"

namespace usher::api {

class TableRows {
 public:
  // The records are those under the header. Both must outlive this.
  TableRows(std::span<const TableRecord* const> records, const TableHeader& header);

  bool any_has_a_name() const;
  bool any_has_dashed_names() const;
  // Whether the seat column is like "seats" with one number a row, which may be a count.
  bool may_count_seats() const;
  // Whether some row is on two floors.
  bool floors_part_a_row() const;
  // Whether the floor column is a "level" that could as well be a price level.
  bool floors_may_be_prices() const;
  // One for each unknown column that sorts the seats of a row into groups.
  std::vector<std::string> warn_of_parting_columns() const;

 private:
  using Lines = std::vector<const TableRecord*>;

  const TableHeader& header_;
  // The lines of seats, by section and row.
  std::vector<Lines> rows_;
};

}  // namespace usher::api
