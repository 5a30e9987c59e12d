#include "api/plans/csv_records.hpp"

#include <memory>

#include <csv.h>
#include <fmt/format.h>

#include "api/plans/encoding.hpp"
#include "api/plans/words.hpp"

namespace usher::api {
namespace {

struct CsvCollector {
  std::vector<CsvRecord> records;
  CsvRecord current;
  std::size_t line = 0;

  static void on_cell(void* bytes, std::size_t size, void* self) {
    static_cast<CsvCollector*>(self)->current.cells.emplace_back(
        clean_name({static_cast<const char*>(bytes), size}));
  }
  static void on_record(int, void* self) {
    auto& collector = *static_cast<CsvCollector*>(self);
    std::vector<std::string>& cells = collector.current.cells;
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (!cells.empty()) collector.records.push_back(std::move(collector.current));
    collector.current = {.line = collector.line + 1};
  }
};

}  // namespace

Result<std::vector<CsvRecord>> read_csv_records(std::string_view text, char delimiter,
                                                std::size_t first_line, std::size_t most) {
  csv_parser parser{};
  USHER_CHECK(csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) == 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(delimiter));
  CsvCollector collector{.current = {.line = first_line}, .line = first_line};
  const auto feed = [&](std::string_view bytes) {
    // By default its buffer grows by 128 bytes, which is quadratic for a quote that is left open.
    csv_set_blk_size(&parser, csv_get_buffer_size(&parser) + bytes.size());
    return csv_parse(&parser, bytes.data(), bytes.size(), CsvCollector::on_cell,
                     CsvCollector::on_record, &collector) == bytes.size();
  };
  // libcsv does not count lines, so it is fed one at a time.
  for (; !text.empty() && collector.records.size() < most; ++collector.line) {
    if (!feed(take_line(text)) || !feed("\n")) {
      return Error{fmt::format(
          "line {}: a quote is out of place; a cell that has one needs quotes around it, and the "
          "inner one doubled",
          collector.current.line)};
    }
  }
  if (csv_fini(&parser, CsvCollector::on_cell, CsvCollector::on_record, &collector) != 0) {
    return Error{fmt::format("line {}: a quote is never closed", collector.current.line)};
  }
  return std::move(collector.records);
}

}  // namespace usher::api
