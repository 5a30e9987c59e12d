// CSV for spreadsheets and programs alike: RFC 4180, in UTF-8. A writer is for one thread.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace usher::api {

class CsvWriter {
 public:
  explicit CsvWriter(std::initializer_list<std::string_view> header = {});

  // A cell of users' text. It gets an apostrophe in front if a spreadsheet would run it as a
  // formula (=A1) or rewrite it as a number or date (007, 1-2, a long payment reference).
  CsvWriter& text(std::string_view cell);
  // A cell that we formatted, such as an amount or a time. It is only quoted, so -5.00 can be
  // summed.
  CsvWriter& value(std::string_view cell);
  void end_row();

  // Starts with a byte order mark unless it is all ASCII: without one, Excel does not read UTF-8.
  std::string finish() &&;

  // For a table that is sent in parts: gives what has been written since the last part. The first
  // always has the mark, since what is to come is not known.
  std::string take_part();
  std::size_t size() const { return csv_.size(); }

 private:
  bool has_mark_ = false;
  std::string csv_;
  bool row_begun_ = false;
};

// Whether a spreadsheet shows this where a formula failed: #N/A, #REF! and the like.
bool is_spreadsheet_error(std::string_view cell);

// Whether the cell starts with an apostrophe that CsvWriter::text would have added.
bool is_guarded_cell(std::string_view cell);

}  // namespace usher::api
