// Which currency codes exist. The list is that of the iso-codes package at the time of the build.
#pragma once

#include <string_view>
#include <vector>

namespace usher {

bool is_known_currency(std::string_view code);

// The known codes that may have been meant by an unknown one: at most three, and perhaps none.
std::vector<std::string_view> currencies_like(std::string_view code);

}  // namespace usher
