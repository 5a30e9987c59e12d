// The text of a plan file: its encoding, lines and words. Pure functions.
#pragma once

#include <string>
#include <string_view>

#include "base/names.hpp"
#include "base/result.hpp"

namespace usher::api {

// Gives a file as UTF-8 whose lines end in '\n'. A byte order mark decides the encoding, and
// otherwise `encoding`, which is any name that ICU knows, or empty for UTF-8.
Result<std::string> decode_text(std::string_view bytes, const std::string& encoding);

// Removes the first line from decoded text, and returns it without its end.
std::string_view take_line(std::string_view& text);

// Whether the word is in a list that has a space between words.
bool is_among(std::string_view word, std::string_view list);

// Puts "line N: " in front.
Error on_line(std::size_t line, const Error& error);

}  // namespace usher::api
