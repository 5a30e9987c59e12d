#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace usher {

// 128 bits, in the order in which they are written as text. All zeros stands for "none".
struct Uuid {
  std::array<std::uint8_t, 16> bytes{};

  bool is_nil() const { return *this == Uuid{}; }
  bool operator==(const Uuid& other) const { return bytes == other.bytes; }
  auto operator<=>(const Uuid&) const = default;
};

// Takes 32 hexadecimal digits in either case, with all four hyphens or none.
Result<Uuid> parse_uuid(std::string_view text);
std::string to_string(const Uuid& id);

}  // namespace usher
