// Names as people type them. All text here is valid UTF-8.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace usher::api {

// The spelling that is stored: composed (NFC), with full-width letters, digits, points and hyphens
// made ASCII, without invisible marks, and with one plain space between words and none around.
std::string clean_name(std::string_view text);

// What spellings of one word have in common: lower case and compatibility forms (NFKC), with '_'
// for a space or a hyphen.
std::string folded(std::string_view text);

// The parts that are not empty, with hyphens between. Commas are dropped: they separate ids in a
// list.
std::string joined_id(std::initializer_list<std::string_view> parts);

// Whether the word is in a list that has a space between words.
bool is_among(std::string_view word, std::string_view list);

}  // namespace usher::api
