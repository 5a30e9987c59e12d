#include "api/plans/csv_records.hpp"

#include <algorithm>
#include <memory>

#include <csv.h>
#include <fmt/format.h>

#include "base/split.hpp"
#include "base/text.hpp"

namespace usher::api {
namespace {

struct CsvCollector {
  std::vector<CsvRecord> records;
  CsvRecord current{.line = 1};
  std::size_t line = 1;

  static void on_cell(void* bytes, std::size_t size, void* self) {
    static_cast<CsvCollector*>(self)->current.cells.emplace_back(
        trim({static_cast<const char*>(bytes), size}));
  }
  static void on_record(int, void* self) {
    auto& collector = *static_cast<CsvCollector*>(self);
    if (!std::ranges::all_of(collector.current.cells, &std::string::empty)) {
      collector.records.push_back(std::move(collector.current));
    }
    collector.current = {.line = collector.line + 1};
  }
};

}  // namespace

Result<std::vector<CsvRecord>> read_csv_records(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  csv_parser parser{};
  USHER_CHECK(csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) == 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  CsvCollector collector;
  // libcsv does not count lines, so it is fed one at a time.
  for (; !text.empty(); ++collector.line) {
    std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    if (text.substr(end, 2) == "\r\n") ++end;
    const std::string_view line = text.substr(0, end + 1);
    text.remove_prefix(line.size());
    if (!is_utf8(line) || line.find('\0') != std::string_view::npos) {
      return Error{
          fmt::format("line {}: this is not UTF-8; save the file as CSV UTF-8", collector.line)};
    }
    if (csv_parse(&parser, line.data(), line.size(), CsvCollector::on_cell, CsvCollector::on_record,
                  &collector) != line.size()) {
      return Error{
          fmt::format("line {}: a quote is out of place, or cells are not separated by commas",
                      collector.line)};
    }
  }
  if (csv_fini(&parser, CsvCollector::on_cell, CsvCollector::on_record, &collector) != 0) {
    return Error{fmt::format("line {}: a quote is never closed", collector.current.line)};
  }
  return std::move(collector.records);
}

}  // namespace usher::api
