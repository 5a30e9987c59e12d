#include "api/plans/tables/table_cells.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "api/csv_writer.hpp"
#include "api/plans/words.hpp"
#include "base/split.hpp"

namespace usher::api {
namespace {

std::string keyword_of(std::string_view text) {
  return folded(text.substr(0, text.find_last_not_of('.') + 1));
}

}  // namespace

Result<std::optional<bool>> parse_aisle(std::string_view text) {
  if (text.empty()) return std::optional<bool>();
  const std::string word = keyword_of(text);
  if (is_among(word, "yes y true t 1 1.0 x 是 有 ja wahr oui vrai sí ✓"))
    return std::optional(true);
  if (is_among(word, "no n false f 0 0.0 否 无 nein falsch non faux")) return std::optional(false);
  return Error{fmt::format("aisle_after is '{}': write yes or no, or leave it empty", text)};
}

Result<msg::SeatKind> parse_kind(std::string_view text) {
  std::string word = keyword_of(text);
  for (const std::string_view end :
       {"_seat", "_space", "_place", "座位", "座席", "座", "席", "位"}) {
    if (word.size() > end.size() && word.ends_with(end)) word.resize(word.size() - end.size());
  }
  if (word.empty() || is_among(word, "standard normal regular seat desk 普通 标准 標準 一般")) {
    return msg::SeatKind::standard;
  }
  if (is_among(word, "accessible wheelchair rollstuhl rollstuhlplatz 无障碍 無障礙 轮椅 輪椅")) {
    return msg::SeatKind::accessible;
  }
  if (is_among(word, "couple loveseat love 情侣 情侶")) return msg::SeatKind::couple;
  return Error{fmt::format(
      "the kind '{}' is not standard, accessible or couple; if the column has price levels, give "
      "--column category=HEADER, or else --column ignore=HEADER",
      text)};
}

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

bool is_mangled(std::string_view text) {
  if (text.starts_with('#')) return is_spreadsheet_error(text);
  const std::size_t day = std::min(text.find_first_not_of("0123456789"), text.size());
  return (day == 1 || day == 2) &&
         is_among(text.substr(day), "-Jan -Feb -Mar -Apr -May -Jun -Jul -Aug -Sep -Oct -Nov -Dec");
}

bool is_unlikely_name(std::string_view text) {
  if (text.size() < 3 || text.size() > 10) return false;
  std::string shape(text);
  std::ranges::replace_if(shape, [](char letter) { return letter >= '0' && letter <= '9'; }, '9');
  return text == kUnsavedFormula ||
         is_among(shape,
                  "NaN nan n/a N/A null NULL inf -inf Infinity 9999-99-99 99.99.9999 99/99/9999 "
                  "9/9/9999 9/99/9999 99/9/9999 9999/9/9 9999/9/99 9999/99/9 9999/99/99 9月9日 "
                  "9月99日 99月9日 99月99日");
}

bool is_filler(std::string_view text) {
  return text.find_first_not_of("-=:_+ ") == std::string_view::npos;
}

}  // namespace usher::api
