#include "base/text.hpp"

#include <cstdint>

namespace usher {

namespace {

// Nearly every name is, and this tells eight bytes at a time.
bool is_printable_ascii(std::string_view text) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  // A byte's high bit ends up set if it is below a space, is DEL, or was set already.
  const auto flag = [](std::uint64_t word) { return (word - kOnes * ' ') | (word + kOnes) | word; };
  std::uint64_t flags = 0;
  std::size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
    std::memcpy(&word, &text[at], sizeof word);
    flags |= flag(word);
  }
  std::uint64_t last = kOnes * ' ';
  for (; at < text.size(); ++at) last = last << 8 | static_cast<std::uint8_t>(text[at]);
  return ((flags | flag(last)) & kOnes * 0x80) == 0;
}

}  // namespace

bool is_utf8(std::string_view text) {
  if (is_printable_ascii(text)) return true;
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<std::uint8_t>(text[at++]);
    if (lead < 0x80) continue;
    if (lead < 0xc2 || lead > 0xf4) return false;
    const std::size_t more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    if (text.size() - at < more) return false;
    std::uint32_t code = lead & (0x3f >> more);
    for (const std::size_t end = at + more; at < end; ++at) {
      const auto byte = static_cast<std::uint8_t>(text[at]);
      if ((byte & 0xc0) != 0x80) return false;
      code = code << 6 | (byte & 0x3f);
    }
    const std::uint32_t least = more == 3 ? 0x10000 : more == 2 ? 0x800 : 0x80;
    if (code < least || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return false;
  }
  return true;
}

bool has_control_characters(std::string_view utf8) {
  if (is_printable_ascii(utf8)) return false;
  std::uint8_t previous = 0;
  for (const char character : utf8) {
    const auto byte = static_cast<std::uint8_t>(character);
    if (byte < 0x20 || byte == 0x7f || (previous == 0xc2 && (byte & 0xe0) == 0x80)) return true;
    previous = byte;
  }
  return false;
}

}  // namespace usher
