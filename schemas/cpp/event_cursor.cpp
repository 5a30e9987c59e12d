#include "schemas/cpp/event_cursor.hpp"

#include <charconv>

#include <fmt/compile.h>

namespace usher::msg {
namespace {

// A letter for the layout, then the three numbers in hexadecimal. The widths are fixed, so that a
// cursor that was cut short is never taken for another.
constexpr char kCursorLayout = 'e';
constexpr std::size_t kWordDigits = 16;
constexpr std::size_t kTimeDigits = 12;

std::uint64_t tag_of(const Uuid& store) {
  std::uint64_t tag = 0;
  for (std::size_t at = 0; at < 8; ++at) tag = tag << 8 | (store.bytes[at] ^ store.bytes[at + 8]);
  return tag;
}

std::optional<std::uint64_t> parse_hex(std::string_view digits) {
  std::uint64_t number = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  const bool is_whole = error == std::errc() && end == digits.data() + digits.size();
  return is_whole ? std::optional(number) : std::nullopt;
}

}  // namespace

std::string event_cursor(const Uuid& store, Sequence sequence, Instant made_by) {
  return fmt::format(FMT_COMPILE("{}{:016x}{:016x}{:012x}"), kCursorLayout, tag_of(store), sequence,
                     to_ms(made_by));
}

bool EventCursor::is_of(const Uuid& store) const { return store_tag == tag_of(store); }

std::optional<EventCursor> parse_event_cursor(std::string_view text) {
  if (text.size() != 1 + 2 * kWordDigits + kTimeDigits || text[0] != kCursorLayout) {
    return std::nullopt;
  }
  const auto tag = parse_hex(text.substr(1, kWordDigits));
  const auto sequence = parse_hex(text.substr(1 + kWordDigits, kWordDigits));
  const auto time_ms = parse_hex(text.substr(1 + 2 * kWordDigits));
  if (!tag || !sequence || !time_ms) return std::nullopt;
  return EventCursor{*tag, *sequence, instant_from_ms(static_cast<std::int64_t>(*time_ms))};
}

}  // namespace usher::msg
