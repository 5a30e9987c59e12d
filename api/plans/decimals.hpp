// Numbers as spreadsheets write them: 12.5 or 12,5, and 1,234.5 or 1.234,5 or 1 234,5.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace usher::api {

// The most that the engine takes for x or y, either way.
inline constexpr float kMaxCoordinate = 1e9F;

// A plain decimal number within that range.
std::optional<float> parse_coordinate(std::string_view text);

// Reads the numbers of one file. 1.234 alone could be two numbers, so the file's other numbers
// settle it, or else its delimiter: commas go with decimal points, semicolons with decimal commas.
class Decimals {
 public:
  explicit Decimals(char delimiter) : usual_mark_(delimiter == ';' ? ',' : '.') {}

  // Call this for every number before reading any.
  void observe(std::string_view text);

  // An error starts with the quoted text.
  Result<float> coordinate(std::string_view text) const;
  // A whole number above 0.
  Result<std::uint32_t> count(std::string_view text) const;

 private:
  Result<std::string> plain(std::string_view text) const;

  char usual_mark_;
  bool saw_point_ = false;
  bool saw_comma_ = false;
};

}  // namespace usher::api
