// The search for best seats, on the engine's thread. It views its arguments.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>

#include <boost/container/small_vector.hpp>

#include "engine/picker/seat_index.hpp"

namespace usher::engine {

using SeatList = boost::container::small_vector<std::uint32_t, 16>;

// One showing's part in a search.
struct SearchedShowing {
  SeatIndex* index = nullptr;
  SeatList claimed;  // by other items of the same order, and so as good as taken
};

struct ZoneFilter {
  std::bitset<kMaxPlanCategories> categories;
  std::optional<std::uint32_t> section;
};

// Finds runs that are free in all of some showings of one plan. It lasts for one request.
//
// The first showing's rankings lead the way. They know nothing of the filter or of the other
// showings, but those can only make a run worse, so each block that might win is looked at again.
class Search {
 public:
  Search(const StoredPlan& plan, std::span<const SearchedShowing> sources,
         const ZoneFilter& filter);

  // The best run that starts more than `gap` seats from each of `apart_from`, or kNoRun.
  Rank best(RunShape shape, std::span<const std::uint32_t> apart_from = {},
            std::uint32_t gap = 0) const;

  // Calls use(rank) for each run that starts at most `gap` seats from `seat`.
  void for_each_run_near(RunShape shape, std::uint32_t seat, std::uint32_t gap, auto&& use) const {
    const std::uint32_t end = std::min(seat + gap + 1, seat_count_);
    for (auto first = seat - std::min(seat, gap); first < end; first += Seating::kBlockSeats) {
      const std::uint32_t count = std::min(end - first, Seating::kBlockSeats);
      vicinity_of(first, count + shape.size).for_each_run(shape, count, use);
    }
  }

  // How many seats of that kind could be taken, together or not, counted up to `enough`.
  std::uint32_t count(bool accessible, std::uint32_t enough) const;

 private:
  // Right for `length` seats from `first`, and for the one before.
  Vicinity vicinity_of(std::uint32_t first, std::uint32_t length) const;
  Strip allowed_from(std::uint32_t first, std::uint32_t length) const;
  void visit(RunShape shape, const Rank& limit, auto&& look_at) const;

  const Seating& seating_;
  std::uint32_t seat_count_;
  std::span<const SearchedShowing> sources_;
  const ZoneFilter& filter_;
  boost::container::small_vector<LeafRange, 8> ranges_;  // of the zones that pass the filter
  bool filtered_ = true;
};

// The seats of the fewest runs that together have that shape, in the order of the plan; among such
// choices, the fewest runs that strand a seat, and then the least distance. None if there is no
// way.
SeatList best_groups(const Search& search, RunShape whole);

}  // namespace usher::engine
