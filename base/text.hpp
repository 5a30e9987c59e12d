#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace usher {

inline constexpr std::size_t kMaxNameBytes = 64;

// Nearly every name is, and this tells eight bytes at a time.
inline bool is_printable_ascii(std::string_view text) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  std::uint64_t word = kOnes * ' ';
  std::uint64_t flags = 0;
  // A byte's high bit ends up set if it is below a space, is DEL, or was set already.
  const auto flag = [&] { flags |= (word - kOnes * ' ') | (word + kOnes) | word; };
  if (text.size() < sizeof word) {
    for (const char byte : text) word = word << 8 | static_cast<std::uint8_t>(byte);
  } else {
    for (std::size_t at = 0; at + sizeof word < text.size(); at += sizeof word) {
      std::memcpy(&word, &text[at], sizeof word);
      flag();
    }
    std::memcpy(&word, &text[text.size() - sizeof word], sizeof word);
  }
  flag();
  return (flags & kOnes * 0x80) == 0;
}

// Strict: no overlong forms, surrogates or values past U+10FFFF.
bool is_utf8(std::string_view text);

// Whether the text holds a C0 or C1 control character or DEL, any of which can drive a terminal.
bool has_control_characters(std::string_view utf8);

// As `to = text`, but far cheaper when the length stays the same, since assign() is not inlined.
inline void copy_text(std::string& to, std::string_view text) {
  if (to.size() != text.size()) to.resize(text.size());
  copy_bytes(to.data(), text.data(), text.size());
}

}  // namespace usher
