#include "engine/picker/search.hpp"

#include <algorithm>

namespace usher::engine {
namespace {

// The seats from `from` up to `to`, within a strip around `first`. Both must be in the strip.
Strip span_in_strip(std::uint32_t first, std::uint32_t from, std::uint32_t to) {
  return low_bits(to - from) << (from + SeatBits::kLead - first);
}

// Splits a party that cannot sit together.
//
// A best choice of g runs can always be made from a short list. For each shape, list its g best
// runs that lie far enough apart that no other run of the party can touch two, and the runs near
// those. Any run that is not listed is worse than all g, and the other g - 1 leave one of them
// free.

// Above the cost of any number of runs, so that their number counts first.
constexpr std::uint64_t kCostOfAGroup = std::uint64_t{1} << 48;
constexpr std::uint64_t kNoWay = UINT64_MAX / 2;

struct Group {
  std::uint32_t first = 0;
  RunShape shape;
  std::uint64_t cost = 0;
};
using Groups = boost::container::small_vector<Group, 32>;

// Calls use(shape) for each shape of that size that could be part of the whole.
void for_each_part(RunShape whole, std::uint32_t size, auto&& use) {
  const std::uint32_t others = whole.size - whole.accessible;
  for (std::uint32_t accessible = size - std::min(size, others);
       accessible <= std::min(size, whole.accessible); ++accessible) {
    use(RunShape{size, accessible});
  }
}

// A run less a seat or a couple at its end is a run, so no size follows two that are missing.
std::uint32_t largest_part(const Search& search, RunShape whole) {
  std::uint32_t largest = 1;
  for (std::uint32_t size = 2; size < whole.size && size <= largest + 2; ++size) {
    for_each_part(whole, size, [&](RunShape part) {
      if (largest < size && search.best(part) != kNoRun) largest = size;
    });
  }
  return largest;
}

// The runs from which a best choice of up to `groups` can be made, earliest and longest first.
Groups shortlist(const Search& search, RunShape whole, std::uint32_t largest,
                 std::uint32_t groups) {
  Groups listed;
  const std::uint32_t smallest = whole.size - std::min(whole.size - 1, (groups - 1) * largest);
  for (std::uint32_t size = smallest; size <= largest; ++size) {
    for_each_part(whole, size, [&](RunShape part) {
      for (SeatList found; found.size() < groups;) {
        const Rank best = search.best(part, {found.data(), found.size()}, whole.size);
        if (best == kNoRun) break;
        found.push_back(first_seat_of(best));
        search.for_each_run_near(part, found.back(), whole.size, [&](Rank rank) {
          listed.push_back({first_seat_of(rank), part, kCostOfAGroup + cost_of(rank)});
        });
      }
    });
  }
  std::ranges::sort(listed, {},
                    [](const Group& each) { return std::pair(each.first, ~each.shape.size); });
  return listed;
}

// The cheapest of the listed runs that do not overlap and add up to the whole.
Groups cheapest_of(const Groups& listed, RunShape whole) {
  const auto next_after = [&](std::size_t at) {
    const std::uint32_t end = listed[at].first + listed[at].shape.size;
    return std::ranges::lower_bound(listed, end, {}, &Group::first) - listed.begin();
  };
  // least(at, n, k) is what n other seats and k accessible ones cost from the runs from `at` on.
  const std::size_t others = whole.size - whole.accessible;
  const std::size_t width = (others + 1) * (whole.accessible + 1);
  boost::container::small_vector<std::uint64_t, 256> table((listed.size() + 1) * width, kNoWay);
  const auto least = [&](std::size_t at, std::size_t n, std::size_t k) -> std::uint64_t& {
    return table[at * width + k * (others + 1) + n];
  };
  least(listed.size(), 0, 0) = 0;
  for (std::size_t at = listed.size(); at-- > 0;) {
    const auto [size, accessible] = listed[at].shape;
    const std::size_t next = next_after(at);
    std::copy_n(&least(at + 1, 0, 0), width, &least(at, 0, 0));
    for (std::size_t k = accessible; k <= whole.accessible; ++k) {
      for (std::size_t n = size - accessible; n <= others; ++n) {
        const std::uint64_t rest = least(next, n - (size - accessible), k - accessible);
        least(at, n, k) = std::min(least(at, n, k), listed[at].cost + rest);
      }
    }
  }

  Groups chosen;
  std::size_t n = others;
  std::size_t k = whole.accessible;
  if (least(0, n, k) == kNoWay) return chosen;
  for (std::size_t at = 0; n + k > 0;) {
    const auto [size, accessible] = listed[at].shape;
    const std::size_t next = next_after(at);
    if (accessible > k || size - accessible > n ||
        least(at, n, k) != listed[at].cost + least(next, n - (size - accessible), k - accessible)) {
      ++at;
      continue;
    }
    chosen.push_back(listed[at]);
    n -= size - accessible;
    k -= accessible;
    at = next;
  }
  return chosen;
}

}  // namespace

Search::Search(const StoredPlan& plan, std::span<const SearchedShowing> sources,
               const ZoneFilter& filter)
    : seating_(plan.seating()), seat_count_(plan.seat_count()), sources_(sources), filter_(filter) {
  std::uint32_t leaves = 0;
  for (std::size_t category = 0; category < plan.layout().categories.size(); ++category) {
    if (!filter.categories[category]) continue;
    std::span<const Seating::Zone> zones = seating_.zones_of(category);
    if (filter.section) {
      zones = std::ranges::equal_range(zones, *filter.section, {}, &Seating::Zone::section);
    }
    if (zones.empty()) continue;
    const LeafRange range{zones.front().first_leaf, zones.back().end_leaf};
    leaves += range.end - range.first;
    if (ranges_.empty() || ranges_.back().end != range.first) ranges_.push_back(range);
    ranges_.back().end = range.end;
  }
  filtered_ = leaves != seating_.blocks().size();
}

Strip Search::allowed_from(std::uint32_t first, std::uint32_t length) const {
  const std::uint32_t end = std::min(first + length, seat_count_);
  Strip allowed = 0;
  std::uint32_t from = first - std::min(first, 1U);
  for (std::uint32_t at = seating_.block_of_seat(from); from < end; ++at) {
    const Seating::Block& block = seating_.blocks()[at];
    const Seating::Zone& zone = seating_.zones()[block.zone];
    const std::uint32_t to = std::min(block.first + block.size, end);
    if (filter_.categories[zone.category] &&
        filter_.section.value_or(zone.section) == zone.section) {
      allowed |= span_in_strip(first, from, to);
    }
    from = to;
  }
  return allowed;
}

Vicinity Search::vicinity_of(std::uint32_t first, std::uint32_t length) const {
  Vicinity vicinity(seating_, first);
  for (const SearchedShowing& source : sources_) {
    Strip claimed = 0;
    for (const std::uint32_t seat : source.claimed) {
      const std::uint32_t bit = seat + SeatBits::kLead - first;  // wraps for earlier seats
      if (bit < 128) claimed |= Strip{1} << bit;
    }
    source.index->supply().add_to(vicinity, first, claimed);
  }
  if (filtered_) vicinity.keep_only(allowed_from(first, length));
  return vicinity;
}

void Search::visit(RunShape shape, const Rank& limit, auto&& look_at) const {
  if (ranges_.empty()) return;
  SeatIndex& index = *sources_.front().index;
  index.ranking(shape).visit(index.supply(), {ranges_.data(), ranges_.size()}, limit, look_at);
}

Rank Search::best(RunShape shape, std::span<const std::uint32_t> apart_from,
                  std::uint32_t gap) const {
  Rank best = kNoRun;
  const auto consider = [&](Rank rank) {
    if (rank >= best) return;
    const std::uint32_t first = first_seat_of(rank);
    const auto is_near = [&](std::uint32_t seat) {
      return first <= seat + gap && seat <= first + gap;
    };
    if (std::ranges::none_of(apart_from, is_near)) best = rank;
  };
  // A run that would strand a claimed seat is better than its ranking says.
  for (const std::uint32_t seat : sources_.front().claimed) {
    for_each_run_near(shape, seat, shape.size, consider);
  }
  visit(shape, best, [&](const Seating::Block& block) {
    vicinity_of(block.first, block.size + shape.size).for_each_run(shape, block.size, consider);
  });
  return best;
}

std::uint32_t Search::count(bool accessible, std::uint32_t enough) const {
  if (enough == 0) return 0;
  std::uint32_t found = 0;
  Rank limit = kNoRun;
  visit({.accessible = accessible ? 1U : 0U}, limit, [&](const Seating::Block& block) {
    found += std::popcount(vicinity_of(block.first, block.size + 1).usable(accessible, block.size));
    if (found >= enough) limit = 0;
  });
  return std::min(found, enough);
}

SeatList best_groups(const Search& search, RunShape whole) {
  const std::uint32_t largest = largest_part(search, whole);
  std::uint32_t groups = (whole.size + largest - 1) / largest;
  Groups chosen;
  // A choice is sure to be the best if the list was made for at least as many groups as it has.
  for (;;) {
    chosen = cheapest_of(shortlist(search, whole, largest, groups), whole);
    if (groups == whole.size || (!chosen.empty() && chosen.size() <= groups)) break;
    groups = chosen.empty() ? std::min(groups + (groups + 1) / 2, whole.size) : chosen.size();
  }
  SeatList seats;
  for (const Group& group : chosen) {
    for (std::uint32_t at = 0; at < group.shape.size; ++at) seats.push_back(group.first + at);
  }
  return seats;
}

}  // namespace usher::engine
