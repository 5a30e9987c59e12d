#include "api/plans/decimals.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/split.hpp"

namespace usher::api {
namespace {

constexpr char kNoMark = 0;
constexpr char kEitherMark = '?';

// The decimal mark, as far as the text alone tells.
char decimal_mark(std::string_view text) {
  const std::size_t first = text.find_first_of(".,");
  if (first == std::string_view::npos) return kNoMark;
  const std::size_t last = text.find_last_of(".,");
  if (first != last) return text[first] == text[last] ? kNoMark : text[last];
  const std::size_t start = text.find_first_not_of("+-");
  const bool could_group = first > start && first - start <= 3 && text[start] != '0' &&
                           parse_number<unsigned>(text.substr(first + 1)) &&
                           text.size() - first == 4;
  return could_group ? kEitherMark : text[first];
}

}  // namespace

std::optional<float> parse_coordinate(std::string_view text) {
  const std::optional<float> number = parse_number<float>(text);
  return number && std::abs(*number) <= kMaxCoordinate ? number : std::nullopt;
}

void Decimals::observe(std::string_view text) {
  const char mark = decimal_mark(text);
  saw_point_ |= mark == '.';
  saw_comma_ |= mark == ',';
}

Result<std::string> Decimals::plain(std::string_view text) const {
  char mark = decimal_mark(text);
  if (mark == kEitherMark) {
    const char written = text[text.find_first_of(".,")];
    if (saw_point_ != saw_comma_) {
      mark = saw_point_ ? '.' : ',';
    } else if (!saw_point_ && written == usual_mark_) {
      mark = written;
    } else {
      return Error{
          fmt::format("'{}' could have decimals or thousands: add a 0 at its end, or drop the '{}'",
                      text, written)};
    }
  }
  std::string number;
  for (std::size_t at = text.starts_with('+') ? 1 : 0; at < text.size(); ++at) {
    const char letter = text[at];
    const bool groups =
        letter != mark && (letter == '.' || letter == ',' || letter == ' ' || letter == '\'');
    if (!groups) {
      number += letter == mark ? '.' : letter;
    } else if (std::min(text.find_first_not_of("0123456789", at + 1), text.size()) != at + 4) {
      return Error{fmt::format("'{}' is not a number like 12.5", text)};
    }
  }
  return number;
}

Result<float> Decimals::coordinate(std::string_view text) const {
  const Result<std::string> digits = plain(text);
  USHER_TRY(digits);
  if (const std::optional<float> number = parse_coordinate(*digits)) return *number;
  return Error{fmt::format("'{}' is not a number like 12.5, of at most 9 digits", text)};
}

Result<std::uint32_t> Decimals::count(std::string_view text) const {
  const Result<std::string> digits = plain(text);
  const double number = digits ? parse_number<double>(*digits).value_or(0) : 0;
  // 1.000 is more likely a thousand than one, whatever the rest of the file suggests.
  const bool doubtful = decimal_mark(text) == kEitherMark && number < 1000;
  if (!doubtful && number >= 1 && number <= UINT32_MAX && number == std::floor(number)) {
    return static_cast<std::uint32_t>(number);
  }
  return Error{fmt::format("'{}' is not a whole number above 0, like 1200", text)};
}

}  // namespace usher::api
