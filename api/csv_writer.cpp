#include "api/csv_writer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <strings.h>

#include "base/split.hpp"

namespace usher::api {
namespace {

bool made_only_of(std::string_view text, std::string_view letters) {
  return text.find_first_not_of(letters) == std::string_view::npos;
}

bool starts_a_formula(std::string_view text) {
  constexpr std::array<std::string_view, 8> kStarts{"=", "+", "-", "@", "＝", "＋", "－", "＠"};
  return std::ranges::any_of(kStarts, [&](auto start) { return text.starts_with(start); });
}

bool is_rewritten_as_a_number(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  // Excel shows and saves longer numbers with an exponent.
  constexpr std::size_t kKeptDigits = 11;
  if (text.find_first_of(kDigits) == std::string_view::npos) return false;
  if (made_only_of(text, kDigits)) {
    return text.size() > kKeptDigits || (text.size() > 1 && text.front() == '0');
  }
  constexpr std::string_view kNumeric = "0123456789 -+/:.,%$()eE";
  if (made_only_of(text, kNumeric)) return text.front() != 'e' && text.front() != 'E';
  constexpr std::array<const char*, 12> kMonths{"jan", "feb", "mar", "apr", "may", "jun",
                                                "jul", "aug", "sep", "oct", "nov", "dec"};
  constexpr std::string_view kDate = "0123456789 -/";
  text.remove_prefix(text.find_first_not_of(kDate));
  return text.size() >= 3 && made_only_of(text.substr(3), kDate) &&
         std::ranges::any_of(kMonths, [&](const char* month) {
           return ::strncasecmp(std::string(text.substr(0, 3)).c_str(), month, 3) == 0;
         });
}

// Text that looks guarded is guarded again, so that a reader can always drop one apostrophe.
bool needs_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  return text.starts_with('\t') || text.starts_with('\r') || starts_a_formula(trim(text)) ||
         is_rewritten_as_a_number(trim(text)) || is_spreadsheet_error(trim(text));
}

}  // namespace

CsvWriter::CsvWriter(std::initializer_list<std::string_view> header) {
  for (const std::string_view name : header) text(name);
  if (row_begun_) end_row();
}

CsvWriter& CsvWriter::text(std::string_view cell) {
  return needs_guard(cell) ? value("'" + std::string(cell)) : value(cell);
}

CsvWriter& CsvWriter::value(std::string_view cell) {
  if (row_begun_) csv_ += ',';
  row_begun_ = true;
  // Some spreadsheets also split at a semicolon or a tab, which could lay a formula bare.
  if (cell.find_first_of(",;\t\"\r\n") == std::string_view::npos && trim(cell) == cell) {
    csv_ += cell;
    return *this;
  }
  csv_ += '"';
  for (const char letter : cell) csv_.append(letter == '"' ? 2 : 1, letter);
  csv_ += '"';
  return *this;
}

void CsvWriter::end_row() {
  csv_ += "\r\n";
  row_begun_ = false;
}

std::string CsvWriter::finish() && {
  const bool is_ascii = std::ranges::all_of(csv_, [](unsigned char byte) { return byte < 0x80; });
  return is_ascii ? std::move(csv_) : take_part();
}

std::string CsvWriter::take_part() {
  if (!std::exchange(has_mark_, true)) csv_.insert(0, "\xEF\xBB\xBF");
  return std::exchange(csv_, {});
}

bool is_spreadsheet_error(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kErrors{"#N/A",   "#REF!", "#DIV/0!", "#VALUE!",
                                                    "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::count(kErrors, cell) > 0;
}

bool is_guarded_cell(std::string_view cell) { return cell.starts_with('\'') && needs_guard(cell); }

}  // namespace usher::api
