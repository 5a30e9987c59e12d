// The kinds of value in the settings table. Each takes a function that finds the value's place in
// a ServeSettings, const or not.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <fmt/format.h>

#include "base/split.hpp"
#include "base/time.hpp"
#include "cli/settings/settings_table.hpp"

namespace usher::cli {

// Takes a whole number and a unit, such as "512MiB" or "8G". Every unit is a power of 1024.
std::optional<std::uint64_t> parse_size(std::string_view text);
// Uses the largest unit that divides the size.
std::string format_size(std::uint64_t bytes);

// For any amount that is a whole number inside: how it is read and written, and its range.
struct Scale {
  SettingRow::Kind kind;
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  std::uint64_t step = 1;

  Result<std::uint64_t> parse(std::string_view text) const;
  std::string format(std::uint64_t amount) const;
};

inline Scale count_from(std::uint64_t least, std::uint64_t most) {
  return {SettingRow::Kind::number, least, most};
}
inline Scale size_from(std::uint64_t least, std::uint64_t most = std::uint64_t{1} << 50) {
  return {SettingRow::Kind::size, least, most};
}
inline Scale duration_from(Duration least, Duration most = kMaxDuration) {
  return {SettingRow::Kind::duration, static_cast<std::uint64_t>(least.count()),
          static_cast<std::uint64_t>(most.count())};
}

// The place is an integer, an optional one, or a std::chrono duration.
SettingRow::Value amount_value(Scale scale, auto place) {
  return {scale.kind,
          [=](std::string_view text, ServeSettings& settings) -> Result<void> {
            const Result<std::uint64_t> amount = scale.parse(text);
            USHER_TRY(amount);
            place(settings) = std::remove_reference_t<decltype(place(settings))>(*amount);
            return {};
          },
          [=](const ServeSettings& settings) {
            const auto& value = place(settings);
            if constexpr (requires { value.has_value(); }) {
              return value ? scale.format(*value) : "";
            } else if constexpr (requires { value.count(); }) {
              return scale.format(value.count());
            } else {
              return scale.format(value);
            }
          }};
}

SettingRow::Value boolean_value(auto place) {
  return {SettingRow::Kind::boolean,
          [=](std::string_view text, ServeSettings& settings) {
            place(settings) = text == "true";
            return Result<void>();
          },
          [=](const ServeSettings& settings) { return fmt::to_string(place(settings)); }};
}

SettingRow::Value text_value(auto place, SettingRow::Kind kind = SettingRow::Kind::text) {
  return {kind,
          [=](std::string_view text, ServeSettings& settings) -> Result<void> {
            if (text.empty() || text.find('\0') != std::string_view::npos) {
              return Error{kind == SettingRow::Kind::path ? "give a path" : "give some text"};
            }
            place(settings) = text;
            return {};
          },
          [=](const ServeSettings& settings) { return place(settings); }};
}

SettingRow::Value path_value(auto place) { return text_value(place, SettingRow::Kind::path); }

}  // namespace usher::cli
