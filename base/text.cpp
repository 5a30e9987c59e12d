#include "base/text.hpp"

#include <cstdint>

namespace usher {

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
  std::uint8_t previous = 0;
  for (const char character : utf8) {
    const auto byte = static_cast<std::uint8_t>(character);
    if (byte < 0x20 || byte == 0x7f || (previous == 0xc2 && (byte & 0xe0) == 0x80)) return true;
    previous = byte;
  }
  return false;
}

}  // namespace usher
