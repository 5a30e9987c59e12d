#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "schemas/messages.hpp"

namespace usher::msg {

template <class Enum>
inline constexpr auto kEnumNames = names_of(Enum{});

// False for a value that only a later release knows.
template <class Enum>
constexpr bool is_known(Enum value) {
  return static_cast<std::size_t>(value) < kEnumNames<Enum>.size();
}

// The value's name in the schema, which is also its name in JSON.
template <class Enum>
constexpr std::string_view name_of(Enum value) {
  return is_known(value) ? kEnumNames<Enum>[static_cast<std::size_t>(value)] : "unknown";
}

template <class Enum>
constexpr std::optional<Enum> enum_named(std::string_view name) {
  for (std::size_t value = 0; value < kEnumNames<Enum>.size(); ++value) {
    if (kEnumNames<Enum>[value] == name) return static_cast<Enum>(value);
  }
  return std::nullopt;
}

// The seat must be below map.seat_count, and the map must have come with its states.
inline SeatState seat_state(const SeatMap& map, std::uint32_t seat) {
  return static_cast<SeatState>((map.states.at(seat / 4) >> (seat % 4 * 2)) & 3);
}

}  // namespace usher::msg
