// A plan's seats in the dense form in which they are searched: who sits next to whom, and how far
// from the focus. It follows from the layout alone.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/names.hpp"
#include "base/result.hpp"

namespace usher::engine {

// One bit for each of 128 consecutive seats, the first in the lowest bit.
using Strip = __uint128_t;

// `count` is below 128.
constexpr Strip low_bits(std::uint32_t count) { return (Strip{1} << count) - 1; }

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

struct Layout;

// Couple seats pair off from the start of each unbroken stretch. None may be left over.
Result<void> check_couples(const Layout& layout);

class Seating {
 public:
  static constexpr std::uint32_t kBlockSeats = 32;
  // Distances are whole numbers, so that sums compare exactly. This is the farthest seat's.
  static constexpr std::uint32_t kFarthest = 1 << 24;

  // Consecutive seats of one zone. They may span rows.
  struct Block {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    std::uint32_t zone = 0;
    // Its position when the blocks are sorted by zone.
    std::uint32_t leaf = 0;
    // The least distance of any seat in a run that starts in the block.
    std::uint32_t nearest = 0;
  };

  // All the seats of one category in one section.
  struct Zone {
    std::uint16_t category = 0;
    std::uint32_t section = 0;
    std::uint32_t first_leaf = 0;
    std::uint32_t end_leaf = 0;
  };

  // The layout must have passed check_layout, and must outlive this and stay in place.
  explicit Seating(const Layout& layout);

  const SeatBits& joins_next() const { return joins_next_; }
  const SeatBits& accessible() const { return accessible_; }
  // The first seat of each couple.
  const SeatBits& pair_starts() const { return pair_starts_; }
  bool has_couples() const { return has_couples_; }
  std::optional<std::uint32_t> partner_of(std::uint32_t seat) const;

  // The sum of the distances of up to kMaxBestSeats consecutive seats.
  std::uint32_t distance(std::uint32_t first, std::uint32_t count) const {
    return distance_before_[first + count] - distance_before_[first];
  }

  // In the order of their seats.
  const std::vector<Block>& blocks() const { return blocks_; }
  std::uint32_t block_of_seat(std::uint32_t seat) const;
  std::uint32_t block_of_leaf(std::uint32_t leaf) const { return block_of_leaf_[leaf]; }

  // By category, and then by section.
  const std::vector<Zone>& zones() const { return zones_; }
  std::span<const Zone> zones_of(std::uint16_t category) const;
  std::optional<std::uint32_t> find_section(std::string_view name) const;

  // For names that are typed in another spelling. The layout is the one that this was made from.
  enum class Part { area, category, section };
  const NameIndex& index_of(Part part) const { return names_.at(static_cast<std::size_t>(part)); }
  NameIndex::NameAt names_of(Part part, const Layout& layout) const;

 private:
  void measure(const Layout& layout);
  void cut_into_blocks(const Layout& layout);
  void find_nearest();

  SeatBits joins_next_;
  SeatBits accessible_;
  SeatBits pair_starts_;
  bool has_couples_ = false;
  // Running sums. They may wrap around, since only short differences are read.
  std::vector<std::uint32_t> distance_before_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> block_of_leaf_;
  // The block of every kBlockSeats-th seat.
  std::vector<std::uint32_t> sampled_blocks_;
  std::vector<Zone> zones_;
  std::vector<std::string_view> sections_;  // sorted
  std::array<NameIndex, 3> names_;          // by Part
};

}  // namespace usher::engine
