// How the slots of a room are named, which is all that tells them from other showings. Any thread
// may call these.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

namespace usher::msg {

// A 0 in the shape stands for any digit, and a + for either sign.
inline bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char letter, char wanted) {
    if (wanted == '0') return letter >= '0' && letter <= '9';
    return letter == wanted || (wanted == '+' && letter == '-');
  });
}

// The parts of ROOM/DATE/TIME. They point into the name.
struct SlotName {
  std::string_view room;
  std::string_view date;
  // "08:00", or "02:00+01:00" if the clocks show that time twice.
  std::string_view time;
};

// None if the showing is not named like a slot.
inline std::optional<SlotName> parse_slot_name(std::string_view showing) {
  constexpr std::string_view kDate = "/0000-00-00/";
  const std::size_t slash = showing.find('/');
  if (slash == 0 || slash == std::string_view::npos ||
      !has_shape(showing.substr(slash, kDate.size()), kDate)) {
    return std::nullopt;
  }
  const std::string_view time = showing.substr(slash + kDate.size());
  if (!has_shape(time, "00:00") && !has_shape(time, "00:00+00:00")) return std::nullopt;
  return SlotName{showing.substr(0, slash), showing.substr(slash + 1, kDate.size() - 2), time};
}

}  // namespace usher::msg
