#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace usher {

inline constexpr std::size_t kMaxNameBytes = 64;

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
