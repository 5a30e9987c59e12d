// Runs of neighbouring seats: which ones can be taken, and how good each is.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "engine/limits.hpp"
#include "engine/plans/seating.hpp"

namespace usher::engine {

struct RunShape {
  std::uint32_t size = 0;
  std::uint32_t accessible = 0;  // exactly so many of its seats

  bool operator==(const RunShape&) const = default;
};

// Lower is better: first whether a run strands a seat, then its distance, then its first seat.
// Every run's rank is odd, which leaves the even numbers for bounds.
using Rank = std::uint64_t;
inline constexpr Rank kNoRun = UINT64_MAX;
inline constexpr int kRankDistanceShift = 21;
static_assert(kMaxPlanSeats < 1 << (kRankDistanceShift - 1));

// Ranks of up to kMaxBestSeats runs can be summed by their cost, which leaves out the first seat.
inline constexpr int kRankStrandsShift = kRankDistanceShift + 31;
static_assert(std::uint64_t{Seating::kFarthest} * kMaxBestSeats < std::uint64_t{1} << 31);

constexpr std::uint64_t cost_of(Rank rank) { return rank >> kRankDistanceShift; }
constexpr Rank rank_of(bool strands, std::uint32_t distance, std::uint32_t first) {
  return Rank{strands} << kRankStrandsShift | Rank{distance} << kRankDistanceShift | first << 1 | 1;
}
constexpr std::uint32_t first_seat_of(Rank rank) { return rank % (1 << kRankDistanceShift) >> 1; }
// Below the rank of every run that is at least so far away.
constexpr Rank bound_of(std::uint32_t distance) { return Rank{distance} << kRankDistanceShift; }

// The seats from `first` on, as strips. It shows the runs that start at up to kBlockSeats of them.
class Vicinity {
 public:
  static constexpr std::uint32_t kLead = SeatBits::kLead;
  static_assert(kLead + Seating::kBlockSeats + kMaxBestSeats + kLead <= 128);

  Vicinity(const Seating& seating, std::uint32_t first)
      : seating_(seating), first_(first), joins_(seating.joins_next().around(first)) {}

  // Adds a showing in which the seats `open` are to be had.
  void add_showing(Strip open) {
    const Strip open_before = open & joins_;
    const Strip open_after = joins_ & open >> 1;
    strands_before_ |= open_before << 1 & ~(open_before << 2);
    strands_after_ |= open_after & ~(open_after >> 1);
    keep_only(open);
  }
  void keep_only(Strip seats) { fitting_ &= seats; }

  // Which of the first `count` seats could be part of some run. Bit 0 is for `first`.
  std::uint32_t usable(bool accessible, std::uint32_t count) const {
    const Strip pairs = seating_.pair_starts().around(first_);
    const Strip broken = pairs & ~(fitting_ & fitting_ >> 1);
    const Strip kinds = seating_.accessible().around(first_);
    return leading(fitting_ & ~(broken | broken << 1) & (accessible ? kinds : ~kinds), count);
  }

  // Calls use(rank) for each run of that shape that starts at one of the first `count` seats.
  void for_each_run(RunShape shape, std::uint32_t count, auto&& use) const {
    const Strip accessible = seating_.accessible().around(first_);
    if (shape.accessible > 0 && (accessible & fitting_) == 0) return;
    Strip starts =
        starts_among(shape.accessible > 0 ? fitting_ : fitting_ & ~accessible, shape.size);
    if (seating_.has_couples()) {
      const Strip pairs = seating_.pair_starts().around(first_);
      starts &= ~(pairs << 1 | pairs >> (shape.size - 1));
    }
    const std::uint32_t strands =
        leading(strands_before_ | strands_after_ >> (shape.size - 1), count);
    for (std::uint32_t left = leading(starts, count); left != 0; left &= left - 1) {
      const std::uint32_t at = std::countr_zero(left);
      if (shape.accessible > 0 &&
          count_bits(accessible >> (kLead + at) & low_bits(shape.size)) != shape.accessible) {
        continue;
      }
      use(rank_of((strands >> at & 1) != 0, seating_.distance(first_ + at, shape.size),
                  first_ + at));
    }
  }

 private:
  static std::uint32_t leading(Strip strip, std::uint32_t count) {
    return static_cast<std::uint64_t>(strip) >> kLead & ((std::uint64_t{1} << count) - 1);
  }

  // Two runs of `length` that overlap or touch make a longer one, so each step may double it.
  Strip starts_among(Strip seats, std::uint32_t size) const {
    if (size == 1) return seats;
    Strip links = seats & seats >> 1 & joins_;
    for (std::uint32_t length = 1; length < size - 1 && links != 0;) {
      const std::uint32_t step = std::min(length, size - 1 - length);
      links &= links >> step;
      length += step;
    }
    return links;
  }

  const Seating& seating_;
  std::uint32_t first_;
  Strip joins_;
  Strip fitting_ = ~Strip{0};
  // A run that starts, or ends, at this seat would leave a single one beside it.
  Strip strands_before_ = 0;
  Strip strands_after_ = 0;
};

}  // namespace usher::engine
