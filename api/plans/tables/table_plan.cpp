// From the lines of a table to a draft.

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include "api/csv_writer.hpp"
#include "api/plans/readers.hpp"
#include "api/plans/tables/cells.hpp"
#include "api/plans/tables/table.hpp"
#include "api/plans/text.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

// Whether these lines, all of one row, have seats named like 3-1, 3-2, 3-3, which no ranges can be.
bool has_dashed_names(std::span<const TableRecord* const> row, const TableHeader& header) {
  std::map<std::uint64_t, std::set<std::uint64_t>> ends_by_start;
  for (const TableRecord* record : row) {
    const std::vector<SeatRange> ranges = parse_seat_ranges(header.cell(*record, PlanColumn::seat));
    if (ranges.size() != 1) continue;
    std::set<std::uint64_t>& ends = ends_by_start[ranges.front().first];
    ends.insert(ranges.front().last);
    // Two others with one start are more likely ranges, of which one has the wrong row.
    if (ends.size() > 2 || (ends.contains(1) && ends.contains(2))) return true;
  }
  return false;
}

// What only a whole table shows: whether a column parts the seats of a row, and what 1-2 means.
class TableRows {
 public:
  // The records are those under the header. Both must outlive this.
  TableRows(std::span<const TableRecord* const> records, const TableHeader& header)
      : header_(header) {
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
    const PlanColumn names_seat = header.has(PlanColumn::seat) ? PlanColumn::seat : PlanColumn::id;
    for (const TableRecord* record : records) {
      if (header.cell(*record, names_seat).empty()) continue;
      const auto [place, is_new] = places.try_emplace(
          {header.cell(*record, PlanColumn::section), header.cell(*record, PlanColumn::row)},
          rows_.size());
      if (is_new) rows_.emplace_back();
      rows_[place->second].push_back(record);
    }
  }

  bool any_has_a_name() const {
    return std::ranges::any_of(rows_, [&](const Lines& row) {
      return !header_.cell(*row.front(), PlanColumn::row).empty();
    });
  }

  bool any_has_dashed_names() const {
    return std::ranges::any_of(rows_,
                               [&](const Lines& row) { return has_dashed_names(row, header_); });
  }

  // Whether the seat column is like "seats" with one number a row, which may be a count.
  bool may_count_seats() const {
    if (folded(header_.cell(header_.record, PlanColumn::seat)) != "seats") return false;
    return !rows_.empty() && std::ranges::all_of(rows_, [&](const Lines& row) {
      return row.size() == 1 &&
             parse_seat_ranges(header_.cell(*row.front(), PlanColumn::seat)).empty();
    });
  }

  // Whether some row is on two floors.
  bool floors_part_a_row() const {
    for (const Lines& row : rows_) {
      std::string_view first;
      for (const TableRecord* record : row) {
        const std::string_view floor = header_.cell(*record, PlanColumn::floor);
        if (first.empty()) first = floor;
        if (!floor.empty() && floor != first) return true;
      }
    }
    return false;
  }

  // Whether the floor column is a "level" that could as well be a price level.
  bool floors_may_be_prices() const {
    if (header_.has(PlanColumn::category)) return false;
    if (folded(header_.cell(header_.record, PlanColumn::floor)) != "level") return false;
    return std::ranges::none_of(rows_, [&](const Lines& row) {
      const std::string floor = folded(header_.cell(*row.front(), PlanColumn::floor));
      return std::ranges::any_of(split(floor, '_'), [](std::string_view word) {
        return is_among(word,
                        "stalls balcony circle gallery orchestra mezzanine ground upper lower");
      });
    });
  }

  // One for each unknown column that sorts the seats of a row into groups.
  std::vector<std::string> warn_of_parting_columns() const {
    // Seats that a known column already tells apart, as a category does those of two prices, are
    // not compared.
    using Group = std::tuple<std::size_t, std::string_view, std::string_view, std::string_view>;
    std::map<std::size_t, std::string> warnings;
    if (header_.unknown.empty()) return {};
    for (const Lines& row : rows_) {
      std::map<Group, std::map<std::string_view, std::size_t>> seats_by_value;
      for (const TableRecord* record : row) {
        const auto cell = [&](PlanColumn column) { return header_.cell(*record, column); };
        const std::size_t seats = parse_seat_ranges(cell(PlanColumn::seat)).empty() ? 1 : 2;
        for (const std::size_t at : header_.unknown) {
          if (at >= record->cells.size()) break;
          if (record->cells[at].empty() || warnings.contains(at)) continue;
          const Group group{at, cell(PlanColumn::floor), cell(PlanColumn::category),
                            cell(PlanColumn::kind)};
          seats_by_value[group][record->cells[at]] += seats;
        }
      }
      for (const auto& [group, values] : seats_by_value) {
        // A value of its own for each seat is a code or a note.
        const auto is_shared = [](const auto& value) { return value.second > 1; };
        if (values.size() < 2 || std::ranges::none_of(values, is_shared)) continue;
        const std::size_t at = std::get<0>(group);
        warnings[at] = fmt::format(
            "line {0}: the column '{1}' is ignored, but it parts seats that are read as one row "
            "into '{2:.40}' and '{3:.40}': give --column {4}='{1}' to part them, --column "
            "category='{1}' for prices, or --column ignore='{1}'",
            row.front()->line, header_.record.cells[at], values.begin()->first,
            values.rbegin()->first, any_has_a_name() ? "floor" : "row");
      }
    }
    std::vector<std::string> all;
    all.reserve(warnings.size());
    for (auto& warning : warnings) all.push_back(std::move(warning.second));
    return all;
  }

 private:
  using Lines = std::vector<const TableRecord*>;

  const TableHeader& header_;
  // The lines of seats, by section and row.
  std::vector<Lines> rows_;
};

class TablePlanReader {
 public:
  TablePlanReader(const TableHeader& header, const TableRows& rows, const PlanLimits& limits)
      : header_(header), decimals_(header.delimiter), draft_{.limits = limits} {
    draft_.ordered = draft_.generated = header.has(plan_order);
    has_rows_ = rows.any_has_a_name();
    has_ranges_ = !draft_.generated && !rows.any_has_dashed_names();
  }

  void observe(const TableRecord& record) {
    for (const PlanColumn column : {x, y, focus_x, focus_y}) {
      decimals_.observe(header_.cell(record, column));
    }
  }

  Result<void> read(const TableRecord& record) {
    record_ = &record;
    if (record.cells.size() > header_.record.cells.size()) {
      return Error{fmt::format(
          "there are more cells than the header has columns: give each column a header, and put "
          "quotes around a cell with a '{}'",
          header_.delimiter)};
    }
    if (!draft_.generated) USHER_TRY(check_not_a_total());
    USHER_TRY(check_not_mangled());
    USHER_TRY(read_focus());
    return cell(seat).empty() && !is_desk() ? read_area() : read_seats();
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

  // A seat that has only an id.
  bool is_desk() const {
    return !header_.has(seat) && !cell(id).empty() && cell(row).empty() &&
           (cell(capacity).empty() || cell(capacity) == "1");
  }

  std::string whole_section() const { return clean_name(name(floor) + ' ' + name(section)); }

  Result<void> check_not_mangled() const {
    for (const PlanColumn column : {floor, section, row, seat, id, category}) {
      const bool is_lost =
          draft_.generated ? cell(column) == kUnsavedFormula : is_unlikely_name(cell(column));
      if (!is_lost && !is_mangled(cell(column))) continue;
      return Error{fmt::format(
          "the {} '{}' looks like a spreadsheet's error, date or missing value: retype it, "
          "with ' in front",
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
      return Error{fmt::format("give {}, or for an area a section and a capacity",
                               header_.has(row) ? "a row and a seat" : "the seat or its id")};
    }
    if (!cell(row).empty()) {
      return Error{"an area has no row: clear it, or list the row's seats, one on each line"};
    }
    const Result<std::uint32_t> places = decimals_.count(cell(capacity));
    if (!places) return Error{"the capacity " + places.error().message};
    return draft_.add(DraftArea{{whole_section(), name(category), *places}, where()});
  }

  Result<void> read_seats() {
    DraftSeat next{
        {name(id), whole_section(), name(row), name(is_desk() ? id : seat), name(category)},
        where()};
    if (!draft_.generated) USHER_TRY(check_place(next.seat));
    const auto ranges = read_ranges();
    USHER_TRY(ranges);
    if (!cell(capacity).empty() && cell(capacity) != "1" && ranges->empty()) {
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
    if (!ranges->empty()) return add_ranges(next, *ranges);
    USHER_TRY(draft_.add(std::move(next)));
    return draft_.ordered ? read_order() : Result<void>();
  }

  // None if the cell is the name of one seat.
  Result<std::vector<SeatRange>> read_ranges() const {
    const std::string_view text = cell(seat);
    if (!has_ranges_ || is_guarded_cell(text)) return std::vector<SeatRange>();
    std::vector<SeatRange> ranges = parse_seat_ranges(text);
    const bool is_one_place = !cell(id).empty() || !cell(x).empty();
    // A sofa may be called 1-2.
    if (is_one_place && ranges.size() == 1 && ranges.front().size() <= 2) ranges.clear();
    const bool has_remark = ranges.empty() && !is_one_place &&
                            !parse_seat_ranges(text.substr(0, text.find_first_of(" ("))).empty();
    if (!has_remark && (ranges.empty() || !is_one_place)) return ranges;
    return Error{fmt::format(
        "'{}' could be one seat or several: for one, put ' in front; for several, write them like "
        "1-12 or \"1, 3, 5\", with no id or position",
        text)};
  }

  Result<void> add_ranges(const DraftSeat& like, const std::vector<SeatRange>& ranges) {
    const std::size_t before = draft_.seats.size();
    for (const SeatRange& range : ranges) {
      if (range.size() > draft_.limits.seats) return draft_.limits.too_many_seats();
      for (std::uint64_t at = 0; at < range.size(); ++at) {
        USHER_TRY(draft_.add(DraftSeat{like.seat, like.where}));
        draft_.seats.back().seat.number = range.number(at);
      }
    }
    const auto added = std::span(draft_.seats).subspan(before);
    const bool descends = ranges.back().last < ranges.front().first;
    (descends ? added.front() : added.back()).aisle_after = like.aisle_after;
    if (cell(capacity).empty() || cell(capacity) == fmt::to_string(added.size())) return {};
    return Error{fmt::format("'{}' is {} seats, but the capacity is {}", cell(seat), added.size(),
                             cell(capacity))};
  }

  // Merged cells are saved with their text on the first line only.
  Result<void> check_place(const msg::Seat& next) const {
    if (is_filler(next.number)) {
      return Error{
          fmt::format("'{}' is no seat: if the line only gives units, delete it", next.number)};
    }
    if (next.row.empty() && has_rows_) {
      return Error{fmt::format("seat {} has no row: give it on every line", next.number)};
    }
    if (header_.has(floor) && cell(floor).empty()) {
      return Error{"the floor is empty: give it on every line"};
    }
    if (draft_.seats.empty()) return {};
    const msg::Seat& above = draft_.seats.back().seat;
    const bool lost_section = cell(section).empty() && next.section.size() < above.section.size() &&
                              above.section.starts_with(next.section);
    if (!lost_section || next.row != above.row) return {};
    return Error{
        fmt::format("the section is empty, but the seat above is in '{}': give it on every line",
                    above.section)};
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

  const TableHeader& header_;
  const TableRecord* record_ = nullptr;
  Decimals decimals_;
  Draft draft_;
  bool has_rows_ = false;
  bool has_ranges_ = false;
  // The plan_order of each seat, if the file has that column.
  std::vector<std::uint32_t> orders_;
};

// Sorting a sheet can leave its header among the seats, and those above would pass for a title.
Result<void> check_title(const TableRecord& title, const TableHeader& header) {
  const std::string_view row = header.cell(title, PlanColumn::row);
  const std::string_view seat = header.cell(title, PlanColumn::seat);
  const bool is_seat = parse_number<std::uint32_t>(seat) || !parse_seat_ranges(seat).empty();
  if (row.empty() || row.size() > 3 || !is_seat) return {};
  return on_line(title.line, {fmt::format("this looks like a seat, but the header is on line {}",
                                          header.record.line)});
}

void list_columns(const TableHeader& header, Draft& draft) {
  const std::vector<std::string>& cells = header.record.cells;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const auto* const place = std::ranges::find(header.places, at + 1);
    if (place != header.places.end()) {
      const auto column = static_cast<PlanColumn>(place - header.places.begin());
      draft.columns.emplace_back(column_name(column), cells[at]);
    } else if (!cells[at].empty()) {
      draft.ignored_columns.push_back(cells[at]);
    }
  }
}

}  // namespace

Result<Draft> read_table_plan(const CellTable& table, TableHeader header,
                              const ColumnChoices& choices, const PlanLimits& limits) {
  const std::size_t header_line = header.record.line;
  if (!header.repeated.empty()) {
    return on_line(header_line, {fmt::format("there are two columns named {}", header.repeated)});
  }
  std::vector<const TableRecord*> records;
  for (const TableRecord& record : table.records()) {
    if (record.line < header_line) {
      USHER_TRY(check_title(record, header));
    } else if (record.cells != header.record.cells &&
               !std::ranges::all_of(record.cells, is_filler)) {
      records.push_back(&record);
    }
  }
  const TableRows rows(records, header);
  if (!choices.headers.contains(PlanColumn::seat) && rows.may_count_seats()) {
    return on_line(header_line, {"the column 'seats' could count each row's seats or number them: "
                                 "write ranges like 1-12, or name the column seat"});
  }
  // A floor that tells no seats apart would only make ids longer.
  const bool floor_was_chosen = choices.headers.contains(PlanColumn::floor);
  if (!floor_was_chosen && !rows.floors_part_a_row()) {
    header.places.at(static_cast<std::size_t>(PlanColumn::floor)) = 0;
  }
  TablePlanReader reader(header, rows, limits);
  for (const TableRecord* record : records) reader.observe(*record);
  for (const TableRecord* record : records) {
    if (const auto read = reader.read(*record); !read) return on_line(record->line, read.error());
  }
  Draft draft = std::move(reader).finish();
  list_columns(header, draft);
  draft.warnings = rows.warn_of_parting_columns();
  if (header.has(PlanColumn::floor) && !floor_was_chosen && rows.floors_may_be_prices()) {
    draft.warnings.push_back(fmt::format(
        "line {}: the column 'level' is read as the floor, which parts rows: confirm that with "
        "--column floor=level, or give --column category=level",
        header_line));
  }
  return draft;
}

}  // namespace usher::api
