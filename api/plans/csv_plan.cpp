#include "api/plans/csv_plan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "api/csv_writer.hpp"
#include "api/plans/decimals.hpp"
#include "api/plans/encoding.hpp"
#include "api/plans/words.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

Result<std::optional<bool>> parse_aisle(std::string_view text) {
  if (text.empty()) return std::optional<bool>();
  const std::string word = folded(text);
  if (is_among(word, "yes y true t 1 1.0 x 是 有 ja wahr oui vrai sí ✓"))
    return std::optional(true);
  if (is_among(word, "no n false f 0 0.0 否 无 nein falsch non faux")) return std::optional(false);
  return Error{fmt::format("aisle_after is '{}': write yes or no, or leave it empty", text)};
}

Result<msg::SeatKind> parse_kind(std::string_view text) {
  const std::string word = folded(text);
  if (word.empty() || is_among(word, "standard normal regular 普通 普通座")) {
    return msg::SeatKind::standard;
  }
  if (is_among(word, "accessible wheelchair 无障碍 无障碍座 轮椅"))
    return msg::SeatKind::accessible;
  if (is_among(word, "couple loveseat love_seat 情侣 情侣座")) return msg::SeatKind::couple;
  return Error{fmt::format(
      "the kind '{}' is not standard, accessible or couple; for price levels, name the column "
      "category",
      text)};
}

// 7.0, 7,00 and 7E+00 are 7. Three decimals could be thousands, and stay.
std::string without_number_format(std::string_view text) {
  const std::size_t mark = text.find_first_of(".,");
  const bool has_mark = mark != std::string_view::npos;
  std::string digits(text);
  if (has_mark ? text.size() - mark == 4 : text.find("E+") == std::string_view::npos) return digits;
  if (has_mark) digits[mark] = '.';
  const double number = parse_number<double>(digits).value_or(-1);
  const bool whole = number >= 0 && number <= UINT32_MAX && number == std::floor(number);
  return whole ? fmt::to_string(static_cast<std::uint32_t>(number)) : std::string(text);
}

// A formula's error, or the date that Excel makes of a seat like 1-2.
bool is_mangled(std::string_view text) {
  if (text.starts_with('#')) return is_spreadsheet_error(text);
  const std::size_t day = std::min(text.find_first_not_of("0123456789"), text.size());
  return (day == 1 || day == 2) &&
         is_among(text.substr(day), "-Jan -Feb -Mar -Apr -May -Jun -Jul -Aug -Sep -Oct -Nov -Dec");
}

class CsvPlanReader {
 public:
  explicit CsvPlanReader(const CsvHeader& header) : header_(header), decimals_(header.delimiter) {
    draft_.ordered = draft_.generated = header.has(plan_order);
    draft_.ignored_columns = header.ignored;
  }

  void observe(const CsvRecord& record) {
    for (const PlanColumn column : {x, y, focus_x, focus_y}) {
      decimals_.observe(header_.cell(record, column));
    }
  }

  Result<void> read(const CsvRecord& record) {
    record_ = &record;
    if (record.cells == header_.record.cells) return {};
    if (record.cells.size() > header_.record.cells.size()) {
      return Error{fmt::format(
          "there are more cells than the header has columns; a cell with a '{}' needs quotes",
          header_.delimiter)};
    }
    if (!draft_.generated) USHER_TRY(check_not_a_total());
    USHER_TRY(check_not_mangled());
    USHER_TRY(read_focus());
    return cell(seat).empty() ? read_area() : read_seat();
  }

  Draft finish() && {
    if (std::ranges::is_sorted(orders_)) return std::move(draft_);
    std::vector<std::size_t> places(orders_.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [&](std::size_t at) { return std::pair(orders_[at], at); });
    std::vector<DraftSeat> sorted;
    sorted.reserve(places.size());
    for (const std::size_t at : places) sorted.push_back(std::move(draft_.seats[at]));
    draft_.seats = std::move(sorted);
    return std::move(draft_);
  }

 private:
  using enum PlanColumn;

  std::string_view cell(PlanColumn column) const { return header_.cell(*record_, column); }
  std::string where() const { return fmt::format("line {}", record_->line); }

  // Undoes what is done to get text through a spreadsheet, and what a number format does to 7.
  std::string name(PlanColumn column) const {
    const std::string_view text = cell(column);
    if (is_guarded_cell(text)) return clean_name(text.substr(1));
    return column == row || column == seat ? without_number_format(text) : std::string(text);
  }

  Result<void> check_not_mangled() const {
    for (const PlanColumn column : {section, row, seat, id, category}) {
      if (!is_mangled(cell(column))) continue;
      return Error{fmt::format(
          "the {} '{}' looks like a spreadsheet's error or date: retype it, with ' in front",
          column_name(column), cell(column))};
    }
    return {};
  }

  // "Total,120" under the seats would otherwise be sold as a seat or an area.
  Result<void> check_not_a_total() const {
    const auto first = std::ranges::find_if_not(record_->cells, &std::string::empty);
    const std::string word = folded(first->substr(0, first->find(':')));
    if (!is_among(word, "total totals subtotal grand_total sum summe gesamt 合计 总计 小计"))
      return {};
    return Error{fmt::format("'{}' looks like a sum and not a seat: delete the line", *first)};
  }

  Result<std::optional<msg::Point>> point(PlanColumn across, PlanColumn down) const {
    if (cell(across).empty() && cell(down).empty()) return std::optional<msg::Point>();
    if (cell(across).empty() || cell(down).empty()) {
      return Error{
          fmt::format("give both {} and {}, or neither", column_name(across), column_name(down))};
    }
    msg::Point found;
    for (const auto& [column, value] : {std::pair(across, &found.x), std::pair(down, &found.y)}) {
      const Result<float> number = decimals_.coordinate(cell(column));
      if (!number) return Error{fmt::format("{} {}", column_name(column), number.error().message)};
      *value = *number;
    }
    return std::optional(found);
  }

  Result<void> read_focus() {
    const auto focus = point(focus_x, focus_y);
    USHER_TRY(focus);
    if (!*focus) return {};
    if (draft_.focus && draft_.focus != *focus) return Error{"an earlier line has another focus"};
    draft_.focus = *focus;
    return {};
  }

  Result<void> read_area() {
    if (cell(section).empty() || cell(capacity).empty()) {
      return Error{"give a row and a seat, or for an area a section and a capacity"};
    }
    if (!cell(row).empty()) {
      return Error{"an area has no row: clear it, or list the row's seats, one on each line"};
    }
    const Result<std::uint32_t> places = decimals_.count(cell(capacity));
    if (!places) return Error{"the capacity " + places.error().message};
    draft_.areas.push_back({{name(section), name(category), *places}, where()});
    return {};
  }

  Result<void> read_seat() {
    DraftSeat next{{name(id), name(section), name(row), name(seat), name(category)}, where()};
    if (!draft_.generated) USHER_TRY(check_place(next.seat));
    if (!cell(capacity).empty() && cell(capacity) != "1") {
      return Error{"a line is either a seat or an area with a capacity, not both"};
    }
    const Result<msg::SeatKind> seat_kind = parse_kind(cell(kind));
    USHER_TRY(seat_kind);
    next.seat.kind = *seat_kind;
    const auto aisle = parse_aisle(cell(aisle_after));
    USHER_TRY(aisle);
    next.aisle_after = *aisle;
    const auto position = point(x, y);
    USHER_TRY(position);
    next.positioned = position->has_value();
    next.seat.x = position->value_or(msg::Point{}).x;
    next.seat.y = position->value_or(msg::Point{}).y;
    draft_.seats.push_back(std::move(next));
    return draft_.ordered ? read_order() : Result<void>();
  }

  // Merged cells are saved with their text on the first line only.
  Result<void> check_place(const msg::Seat& next) const {
    if (next.row.empty()) {
      return Error{fmt::format("seat {} has no row: give it on every line", next.number)};
    }
    if (draft_.seats.empty()) return {};
    const msg::Seat& above = draft_.seats.back().seat;
    if (!next.section.empty() || above.section.empty() || next.row != above.row) return {};
    return Error{fmt::format(
        "the section is empty, but on the line above row {} is in '{}': give it on every line",
        next.row, above.section)};
  }

  // A seat that was added without an order follows the line above.
  Result<void> read_order() {
    const Result<std::uint32_t> order = cell(plan_order).empty()
                                            ? (orders_.empty() ? 0 : orders_.back())
                                            : decimals_.count(cell(plan_order));
    if (!order) return Error{"plan_order " + order.error().message};
    orders_.push_back(*order);
    return {};
  }

  const CsvHeader& header_;
  const CsvRecord* record_ = nullptr;
  Decimals decimals_;
  Draft draft_;
  // The plan_order of each seat, if the file has that column.
  std::vector<std::uint32_t> orders_;
};

// Sorting a sheet can leave its header among the seats, and those above would pass for a title.
Result<void> check_title(std::string_view title, const CsvHeader& header) {
  for (std::size_t line = 1; !title.empty(); ++line) {
    const auto records = read_csv_records(take_line(title), header.delimiter, line, 1);
    if (!records || records->empty()) continue;
    const std::string_view row = header.cell(records->front(), PlanColumn::row);
    if (!row.empty() && row.size() <= 3 &&
        parse_number<std::uint32_t>(header.cell(records->front(), PlanColumn::seat))) {
      return Error{fmt::format("line {}: this looks like a seat, but the header is on line {}",
                               line, header.record.line)};
    }
  }
  return {};
}

}  // namespace

Result<Draft> read_csv_plan(std::string_view text, const CsvHeader& header) {
  if (!header.repeated.empty()) {
    return Error{fmt::format("line {}: there are two columns named {}", header.record.line,
                             header.repeated)};
  }
  USHER_TRY(check_title(text.substr(0, header.offset), header));
  const auto records =
      read_csv_records(text.substr(header.offset), header.delimiter, header.record.line, SIZE_MAX);
  USHER_TRY(records);
  CsvPlanReader reader(header);
  for (const CsvRecord& record : *records) {
    if (record.cells != header.record.cells) reader.observe(record);
  }
  for (const CsvRecord& record : *records) {
    if (const Result<void> read = reader.read(record); !read) {
      return Error{fmt::format("line {}: {}", record.line, read.error().message)};
    }
  }
  return std::move(reader).finish();
}

}  // namespace usher::api
