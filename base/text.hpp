#pragma once

#include <cstddef>
#include <string_view>

namespace usher {

inline constexpr std::size_t kMaxNameBytes = 64;

// Strict: no overlong forms, surrogates or values past U+10FFFF.
bool is_utf8(std::string_view text);

// Whether the text holds a C0 or C1 control character or DEL, any of which can drive a terminal.
bool has_control_characters(std::string_view utf8);

}  // namespace usher
