#include "engine/picker/search.hpp"

#include <algorithm>

namespace usher::engine {
namespace {

// The seats from `from` up to `to`, within a strip around `first`. Both must be in the strip.
Strip span_in_strip(std::uint32_t first, std::uint32_t from, std::uint32_t to) {
  return low_bits(to - from) << (from + SeatBits::kLead - first);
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

}  // namespace usher::engine
