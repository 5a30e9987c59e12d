#pragma once

#include <algorithm>
#include <cctype>
#include <string>

namespace usher::model {

// The crowd's plans name their parts in small letters, and its buyers do not always.
inline std::string in_small_letters(std::string typed) {
  std::ranges::transform(typed, typed.begin(), [](unsigned char letter) {
    return static_cast<char>(std::tolower(letter));
  });
  return typed;
}

}  // namespace usher::model
