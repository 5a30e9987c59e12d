// Small tools for the words in a plan file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"
#include "base/result.hpp"

namespace usher::api {

// Whether the word is in a list that has a space between words.
bool is_among(std::string_view word, std::string_view list);

// Which of a file's plans --pick names, as it is spelt or else in any spelling. With no pick there
// must be only one. `kind` is what they are called: "sheets".
Result<std::size_t> pick_one(const std::vector<std::string>& names, const std::string& pick,
                             std::string_view kind);

}  // namespace usher::api
