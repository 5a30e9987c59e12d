#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace usher::engine {

// One bit for each of 128 consecutive seats, the first in the lowest bit.
using Strip = __uint128_t;

// `count` is below 128.
constexpr Strip low_bits(std::uint32_t count) { return (Strip{1} << count) - 1; }

// The strip must not be empty.
constexpr std::uint32_t lowest_bit(Strip strip) {
  const auto low = static_cast<std::uint64_t>(strip);
  return low != 0 ? std::countr_zero(low)
                  : 64 + std::countr_zero(static_cast<std::uint64_t>(strip >> 64));
}

constexpr std::uint32_t count_bits(Strip strip) {
  return std::popcount(static_cast<std::uint64_t>(strip)) +
         std::popcount(static_cast<std::uint64_t>(strip >> 64));
}

// A bit for each seat of a plan, with zeros before the first seat and after the last.
class SeatBits {
 public:
  // How many seats before the one asked for a strip begins.
  static constexpr std::uint32_t kLead = 2;

  SeatBits() = default;
  explicit SeatBits(std::uint32_t seats) : words_((seats / 64) + 4) {}

  // Quicker than setting them one by one.
  static SeatBits of(std::uint32_t seats, auto&& holds) {
    SeatBits bits(seats);
    for (std::uint32_t seat = 0; seat < seats;) {
      const std::uint32_t at = (seat + kLead) / 64;
      std::uint64_t word = 0;
      for (const auto end = std::min(seats, (at + 1) * 64 - kLead); seat < end; ++seat) {
        word |= static_cast<std::uint64_t>(holds(seat)) << ((seat + kLead) % 64);
      }
      bits.words_[at] = word;
    }
    return bits;
  }

  bool operator[](std::uint32_t seat) const {
    return ((words_[(seat + kLead) / 64] >> ((seat + kLead) % 64)) & 1) != 0;
  }

  void set(std::uint32_t seat, bool value) {
    std::uint64_t& word = words_[(seat + kLead) / 64];
    const std::uint32_t shift = (seat + kLead) % 64;
    word = (word & ~(std::uint64_t{1} << shift)) | (static_cast<std::uint64_t>(value) << shift);
  }

  // The seat is at bit kLead.
  Strip around(std::uint32_t seat) const {
    const std::uint64_t* word = &words_[seat / 64];
    const auto joined = [shift = seat % 64](const std::uint64_t* low) {
      return static_cast<std::uint64_t>((Strip{low[1]} << 64 | low[0]) >> shift);
    };
    return Strip{joined(word + 1)} << 64 | joined(word);
  }

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace usher::engine
