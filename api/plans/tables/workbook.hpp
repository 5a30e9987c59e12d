// Workbooks: .xlsx and .ods.
//
// liborcus's own import filters are not used, only its XML parser: in 0.17 the filter for .xlsx
// drops inline strings and error values in silence, and finds no sheet in what openpyxl and pandas
// write.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "api/plans/tables/table.hpp"
#include "api/plans/tables/zip_file.hpp"
#include "base/result.hpp"

namespace usher::api {

struct Sheet {
  std::string name;
  bool hidden = false;
  // A number is its shortest text, a date is like 2030-01-12, and a formula is its saved result,
  // or kUnsavedFormula if it has none. Cells that are merged down repeat their text on each line.
  CellTable table;
};

// Is given each sheet in turn, so that only those that it keeps stay in memory.
using SheetVisitor = std::function<void(Sheet)>;

Result<void> read_xlsx(ZipFile& zip, const PlanLimits& limits, const SheetVisitor& visit);
Result<void> read_ods(ZipFile& zip, const PlanLimits& limits, const SheetVisitor& visit);

// Cells that are merged from one line down to another.
struct Merge {
  std::size_t first_line = 0;
  std::size_t last_line = 0;
  std::size_t column = 0;
};

// Copies the text of each merge to those of its lines that are not empty.
Result<void> fill_merges(const std::vector<Merge>& merges, CellTable& table);

// Puts "sheet 'NAME' " in front.
Error in_sheet(std::string_view name, const Error& error);

}  // namespace usher::api
