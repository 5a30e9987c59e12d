// Small tools for the words in a plan file.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "base/names.hpp"

namespace usher::api {

// The parts that are not empty, with hyphens between. Commas are dropped: they separate ids in a
// list.
std::string joined_id(std::initializer_list<std::string_view> parts);

// Whether the word is in a list that has a space between words.
bool is_among(std::string_view word, std::string_view list);

}  // namespace usher::api
