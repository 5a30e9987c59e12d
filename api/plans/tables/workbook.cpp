#include "api/plans/tables/workbook.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace usher::api {

Result<void> fill_merges(const std::vector<Merge>& merges, CellTable& table) {
  for (const Merge& merge : merges) {
    const TableRecord* first = table.find(merge.first_line);
    if (first == nullptr || merge.column >= first->cells.size()) continue;
    const std::string text = first->cells[merge.column];
    const TableRecord* const end = table.records().data() + table.records().size();
    for (const TableRecord* next = first + 1;
         !text.empty() && next != end && next->line <= merge.last_line; ++next) {
      USHER_TRY(table.put(next->line, merge.column, text));
    }
  }
  return {};
}

Error in_sheet(std::string_view name, const Error& error) {
  return {fmt::format("sheet '{:.80}' {}", name, error.message)};
}

}  // namespace usher::api
