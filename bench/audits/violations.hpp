#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace usher::bench {

struct Violations {
  static constexpr std::size_t kDescribed = 10;

  // `describe` returns the words, and is called only for the first few.
  void add(const auto& describe) {
    if (++count <= kDescribed) first.push_back(describe());
  }

  std::uint64_t count = 0;
  std::vector<std::string> first;
};

}  // namespace usher::bench
