// The best run in each block of a plan. A SeatIndex owns its rankings, which point to the plan.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "engine/picker/runs.hpp"
#include "engine/showings/stock.hpp"

namespace usher::engine {

// The seats of a showing that a request may take, before its category and section are considered.
struct Supply {
  SeatBits open;        // these count as left behind, even where their price does not suit
  SeatBits affordable;  // those of `open` whose price suits

  void add_to(Vicinity& vicinity, std::uint32_t first, Strip except = 0) const {
    vicinity.add_showing(open.around(first) & ~except);
    vicinity.keep_only(affordable.around(first));
  }
};

struct LeafRange {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

// A tree of minimums over a plan's blocks, for one supply and one shape. A leaf holds the rank of
// the best run that starts in its block or, until a search reaches it, a bound below that. So
// making one looks at no seat, and a change far from the focus is not looked at either.
//
// For a shape of no size, it tells instead which blocks have a usable seat of that kind.
class Ranking {
 public:
  Ranking(const Seating& seating, RunShape shape, RecentChanges::Position now);

  RunShape shape() const { return shape_; }
  void catch_up(const RecentChanges& changes);

  // Calls look_at(block), best first as far as is cheap, for every block in the ranges that has a
  // run ranked below `limit`. It may lower the limit.
  void visit(const Supply& supply, std::span<const LeafRange> ranges, const Rank& limit,
             auto&& look_at) {
    boost::container::small_vector<std::pair<Rank, std::uint32_t>, 32> roots;
    const auto add_root = [&](std::uint32_t node) {
      if (nodes_[node] < limit) roots.emplace_back(nodes_[node], node);
    };
    for (const LeafRange range : ranges) {
      if (range.end - range.first == leaves_) {
        add_root(1);
        continue;
      }
      for (auto low = range.first + leaves_, high = range.end + leaves_; low < high;
           low /= 2, high /= 2) {
        if (low % 2 == 1) add_root(low++);
        if (high % 2 == 1) add_root(--high);
      }
    }
    if (!roots.empty()) std::iter_swap(roots.begin(), std::ranges::min_element(roots));
    for (const auto& [rank, node] : roots) descend(supply, node, limit, look_at);
  }

 private:
  void descend(const Supply& supply, std::uint32_t node, const Rank& limit, auto&& look_at) {
    if (nodes_[node] >= limit) return;
    if (node >= leaves_) {
      const Seating::Block& block = seating_->blocks()[seating_->block_of_leaf(node - leaves_)];
      if (nodes_[node] % 2 == 0) nodes_[node] = best_in(supply, block);
      if (nodes_[node] < limit) look_at(block);
      return;
    }
    const std::uint32_t left = 2 * node;
    const std::uint32_t better = left + (nodes_[left + 1] < nodes_[left] ? 1 : 0);
    descend(supply, better, limit, look_at);
    if (nodes_[better ^ 1] < limit) descend(supply, better ^ 1, limit, look_at);
    nodes_[node] = std::min(nodes_[left], nodes_[left + 1]);
  }

  Rank best_in(const Supply& supply, const Seating::Block& block) const;
  void forget(std::uint32_t first_seat, std::uint32_t last_seat);
  void forget_all();

  const Seating* seating_;
  RunShape shape_;
  RecentChanges::Position seen_;
  std::uint32_t leaves_;
  // Node n has the children 2n and 2n + 1, and is no greater than either. Leaves start at leaves_.
  std::vector<Rank> nodes_;
};

}  // namespace usher::engine
