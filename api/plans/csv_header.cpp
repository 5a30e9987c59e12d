#include "api/plans/csv_header.hpp"

#include <algorithm>

#include "api/plans/encoding.hpp"
#include "api/plans/words.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

constexpr std::size_t kMaxTitleLines = 100;
constexpr std::size_t kMaxHeaderBytes = 32768;

// By PlanColumn. Where a file has two of a column's names, the one that is first here is used.
constexpr std::array<std::string_view, kPlanColumnCount> kColumnNames{
    "section section_name sector zone zone_name block area area_name 区域 區域 分区 区 bereich",
    "row row_no row_num row_number row_nr row_name row_label row_id row_index 排 排号 排號 排数 行 "
    "行号 reihe rang rangée fila",
    "seat seat_no seat_num seat_number seat_nr 座 座号 座號 座位号 座位 col col_no col_num "
    "col_number col_index column column_no column_num column_number 列 列号 platz sitz sitzplatz "
    "siège asiento number 号",
    "id seat_id seat_guid guid seat_code 座位编号",
    "category price_category seat_category price_level price_zone tier 票档 票区 类别 kategorie "
    "catégorie categoría",
    "kind seat_kind seat_type type 座位类型 类型",
    "x pos_x x_pos position_x x_position x_coord x坐标 横坐标",
    "y pos_y y_pos position_y y_position y_coord y坐标 纵坐标",
    "aisle_after 过道",
    "capacity 容量 人数 kapazität",
    "plan_order",
    "focus_x",
    "focus_y"};

// "Row No." and "x (cm)" become "rowno" and "x".
std::string header_key(std::string_view name) {
  std::string key = folded(name);
  key.erase(std::min(key.find_first_of("(["), key.size()));
  std::erase_if(key, [](char letter) { return std::string_view("_.#:*?").find(letter) < 6; });
  return key;
}

// For each column, the key of each of its names, with the name.
const auto& known_header_keys() {
  static const auto kKeys = [] {
    std::array<std::vector<std::pair<std::string, std::string_view>>, kPlanColumnCount> keys;
    for (std::size_t column = 0; column < kPlanColumnCount; ++column) {
      for (const std::string_view name : split(kColumnNames.at(column), ' ')) {
        keys.at(column).emplace_back(header_key(name), name);
      }
    }
    return keys;
  }();
  return kKeys;
}

void assign_columns(CsvHeader& header) {
  const std::vector<std::string>& cells = header.record.cells;
  std::vector<std::string> keys(cells.size());
  std::ranges::transform(cells, keys.begin(), header_key);
  for (std::size_t column = 0; column < kPlanColumnCount; ++column) {
    for (const auto& [key, name] : known_header_keys().at(column)) {
      const auto found = std::ranges::find(keys, key);
      if (found == keys.end()) continue;
      if (std::find(found + 1, keys.end(), *found) != keys.end()) header.repeated = name;
      header.places.at(column) = static_cast<std::size_t>(found - keys.begin()) + 1;
      break;
    }
  }
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (!cells[at].empty() && std::ranges::count(header.places, at + 1) == 0) {
      header.ignored.push_back(cells[at]);
    }
  }
}

}  // namespace

std::string_view column_name(PlanColumn column) {
  const std::string_view names = kColumnNames.at(static_cast<std::size_t>(column));
  return names.substr(0, names.find(' '));
}

std::string_view CsvHeader::cell(const CsvRecord& of, PlanColumn column) const {
  const std::size_t place = places.at(static_cast<std::size_t>(column));
  return place == 0 || place > of.cells.size() ? std::string_view() : of.cells[place - 1];
}

std::optional<CsvHeader> find_csv_header(std::string_view text) {
  using enum PlanColumn;
  // A title could say "Hall 2, section, capacity", so a header of seats is preferred.
  std::optional<CsvHeader> of_areas;
  std::string_view rest = text;
  for (std::size_t line = 1; line <= kMaxTitleLines && !rest.empty(); ++line) {
    const std::string_view from_here = rest;
    const std::string_view content = take_line(rest);
    for (const char delimiter : {',', ';', '\t', '|'}) {
      if (content.size() > kMaxHeaderBytes) break;
      auto records = read_csv_records(from_here.substr(0, kMaxHeaderBytes), delimiter, line, 1);
      if (!records || records->empty() || records->front().cells.size() < 2) continue;
      CsvHeader header{std::move(records->front()), delimiter, text.size() - from_here.size()};
      if (header.record.line != line) continue;
      assign_columns(header);
      if (header.has(row) && header.has(seat)) return header;
      if (!of_areas && header.has(section) && header.has(capacity)) of_areas = std::move(header);
    }
  }
  return of_areas;
}

}  // namespace usher::api
