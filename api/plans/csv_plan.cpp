#include "api/plans/csv_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "api/plans/csv_records.hpp"
#include "api/plans/layout.hpp"
#include "base/split.hpp"
#include "base/text.hpp"
#include "schemas/enums.hpp"

namespace usher::api {
namespace {

constexpr std::array<std::string_view, 10> kPlanColumns{
    "row", "seat", "section", "category", "kind", "x", "y", "aisle_after", "id", "capacity"};

// Lower case, with '_' for a space or a hyphen.
std::string folded(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    if (letter == ' ' || letter == '-') letter = '_';
  }
  return text;
}

Result<bool> parse_yes_or_no(const std::string& text) {
  const std::string word = folded(text);
  if (word == "yes" || word == "y" || word == "true" || word == "1" || word == "x") return true;
  if (word == "no" || word == "n" || word == "false" || word == "0" || word.empty()) return false;
  return Error{fmt::format("aisle_after is '{}': write yes or no", text)};
}

class CsvPlanReader {
 public:
  Result<void> read(const CsvRecord& record) {
    record_ = &record;
    if (columns_.empty()) return read_header();
    for (std::size_t at = header_.size(); at < record.cells.size(); ++at) {
      if (!record.cells[at].empty())
        return Error{"there are more cells than the header has columns"};
    }
    if (std::ranges::equal(record.cells, header_)) return Error{"the header is repeated"};
    for (const auto& column : columns_) USHER_TRY(check_name(column.first, cell(column.first)));
    for (const char* column : {"section", "row", "category"}) USHER_TRY(check_spelling(column));
    return cell("seat").empty() ? read_area() : read_seat();
  }

  msg::ImportPlan finish() && {
    lay_out(std::move(seats_), positioned_, plan_);
    return std::move(plan_);
  }

 private:
  static Result<void> check_name(std::string_view what, const std::string& text) {
    if (has_control_characters(text)) {
      return Error{fmt::format("the {} has a line break or another control character", what)};
    }
    if (text.size() <= kMaxNameBytes) return {};
    return Error{fmt::format("the {} '{}' is longer than {} bytes", what, text, kMaxNameBytes)};
  }

  std::string cell(std::string_view column) const {
    const auto found = columns_.find(column);
    const bool present = found != columns_.end() && found->second < record_->cells.size();
    return present ? record_->cells[found->second] : std::string();
  }

  Result<void> read_header() {
    header_ = record_->cells;
    for (std::size_t at = 0; at < header_.size(); ++at) {
      const auto* known = std::ranges::find(kPlanColumns, folded(header_[at]));
      if (known != kPlanColumns.end() && !columns_.emplace(*known, at).second) {
        return Error{fmt::format("there are two columns named {}", *known)};
      }
    }
    if (columns_.contains("row") && columns_.contains("seat")) return {};
    if (columns_.contains("section") && columns_.contains("capacity")) return {};
    return Error{
        "the header must come first and name the columns row and seat, with commas between"};
  }

  Result<void> claim(const std::string& what) {
    const auto [first, is_new] = lines_.try_emplace(what, record_->line);
    if (is_new) return {};
    return Error{fmt::format("{} is already on line {}", what, first->second)};
  }

  // A slip such as "stalls" among "Stalls" would silently split a row or a price category.
  Result<void> check_spelling(std::string_view column) {
    const std::string name = cell(column);
    const std::string stem = folded(name.substr(0, name.find_last_not_of('.') + 1));
    const auto& [spelling, line] =
        spellings_.try_emplace({column, stem}, name, record_->line).first->second;
    if (spelling == name) return {};
    return Error{
        fmt::format("the {} '{}' is written '{}' on line {}: spell them alike, or rename one",
                    column, name, spelling, line)};
  }

  Result<void> read_area() {
    msg::Area area{.name = cell("section"), .category = cell("category")};
    const std::string capacity = cell("capacity");
    if (area.name.empty() || capacity.empty()) {
      return Error{"give a row and a seat, or for an area a section and a capacity"};
    }
    area.capacity = parse_number<std::uint32_t>(capacity).value_or(0);
    if (area.capacity == 0) {
      return Error{fmt::format("the capacity '{}' is not a whole number above 0", capacity)};
    }
    USHER_TRY(claim("area " + area.name));
    plan_.areas.push_back(std::move(area));
    return {};
  }

  Result<void> read_seat() {
    msg::Seat seat{cell("id"), cell("section"), cell("row"), cell("seat"), cell("category")};
    if (seat.row.empty()) return Error{fmt::format("seat {} has no row", seat.number)};
    if (!cell("capacity").empty() && cell("capacity") != "1") {
      return Error{"a line is either a seat or an area with a capacity, not both"};
    }
    const std::string place = fmt::format("{}{}{}-{}", seat.section,
                                          seat.section.empty() ? "" : "-", seat.row, seat.number);
    if (seat.id.empty()) seat.id = place;
    USHER_TRY(check_name("id", seat.id));
    if (seat.id.find(',') != std::string::npos) {
      return Error{
          fmt::format("the id '{}' has a comma, which separates seats in a list", seat.id)};
    }
    USHER_TRY(claim("seat " + seat.id));
    const std::string kind = cell("kind");
    const auto known_kind =
        msg::enum_named<msg::SeatKind>(kind.empty() ? "standard" : folded(kind));
    if (!known_kind) {
      return Error{fmt::format("the kind '{}' is not one of {}", kind,
                               fmt::join(msg::kEnumNames<msg::SeatKind>, ", "))};
    }
    seat.kind = *known_kind;
    USHER_TRY(read_position(seat));
    const Result<bool> aisle_after = parse_yes_or_no(cell("aisle_after"));
    USHER_TRY(aisle_after);
    seats_.push_back({std::move(seat), *aisle_after});
    return {};
  }

  Result<void> read_position(msg::Seat& seat) {
    const bool given = !cell("x").empty() || !cell("y").empty();
    if (seats_.empty()) positioned_ = given;
    if (given != positioned_) return Error{"give x and y for every seat or for none"};
    if (!given) return {};
    const std::optional<float> x = parse_coordinate(cell("x"));
    const std::optional<float> y = parse_coordinate(cell("y"));
    if (!x || !y) {
      return Error{
          fmt::format("x '{}' and y '{}' must be numbers like 12.5", cell("x"), cell("y"))};
    }
    seat.x = *x;
    seat.y = *y;
    return {};
  }

  const CsvRecord* record_ = nullptr;
  std::vector<std::string> header_;
  std::map<std::string_view, std::size_t> columns_;
  // Where each seat and area was first seen.
  std::unordered_map<std::string, std::size_t> lines_;
  // By column and folded name: the first spelling, and its line.
  std::map<std::pair<std::string_view, std::string>, std::pair<std::string, std::size_t>>
      spellings_;
  std::vector<DraftSeat> seats_;
  bool positioned_ = false;
  msg::ImportPlan plan_;
};

}  // namespace

std::optional<float> parse_coordinate(std::string_view text) {
  const std::optional<float> number = parse_number<float>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

Result<msg::ImportPlan> read_csv_plan(std::string_view text, std::string_view file_name) {
  const auto records = read_csv_records(text);
  if (!records) return Error{fmt::format("{} {}", file_name, records.error().message)};
  CsvPlanReader reader;
  for (const CsvRecord& record : *records) {
    if (const Result<void> read = reader.read(record); !read) {
      return Error{fmt::format("{} line {}: {}", file_name, record.line, read.error().message)};
    }
  }
  if (records->size() < 2) return Error{fmt::format("{} has no seats and no areas", file_name)};
  return std::move(reader).finish();
}

}  // namespace usher::api
