// A set of places in a line. Neighbours share a word, so a stadium's worth is quick to count.
#pragma once

#include <bit>
#include <cstdint>
#include <map>

namespace usher::engine {

class PlaceSet {
 public:
  void insert(std::uint32_t place) { words_[place / kWordBits] |= bit_of(place); }

  void erase(std::uint32_t place) {
    const auto word = words_.find(place / kWordBits);
    if (word == words_.end()) return;
    word->second &= ~bit_of(place);
    if (word->second == 0) words_.erase(word);
  }

  bool contains(std::uint32_t place) const {
    const auto word = words_.find(place / kWordBits);
    return word != words_.end() && (word->second & bit_of(place)) != 0;
  }

  // How many are at `first` or behind it.
  std::uint32_t count_from(std::uint32_t first) const {
    std::uint32_t count = 0;
    for (auto word = words_.lower_bound(first / kWordBits); word != words_.end(); ++word) {
      count +=
          std::popcount(word->second >> (word->first == first / kWordBits ? first % kWordBits : 0));
    }
    return count;
  }

 private:
  static constexpr std::uint32_t kWordBits = 64;
  static std::uint64_t bit_of(std::uint32_t place) { return std::uint64_t{1} << place % kWordBits; }

  std::map<std::uint32_t, std::uint64_t> words_;  // none is zero
};

}  // namespace usher::engine
