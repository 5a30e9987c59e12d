#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace usher::api {

// Gives a file as UTF-8 whose lines end in '\n'. A byte order mark decides the encoding, and
// otherwise `encoding`, which is any name that ICU knows, or empty for UTF-8.
Result<std::string> decode_text(std::string_view bytes, const std::string& encoding);

// Removes the first line from decoded text, and returns it without its end.
std::string_view take_line(std::string_view& text);

}  // namespace usher::api
