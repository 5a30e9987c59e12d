#include "engine/picker/ranking.hpp"

namespace usher::engine {

Ranking::Ranking(const Seating& seating, RunShape shape, RecentChanges::Position now)
    : seating_(&seating),
      shape_(shape),
      seen_(now),
      leaves_(static_cast<std::uint32_t>(seating.blocks().size())),
      nodes_(2 * seating.blocks().size()) {
  forget_all();
}

void Ranking::catch_up(const RecentChanges& changes) {
  if (!changes.remembers(seen_)) {
    forget_all();
    seen_ = changes.position();
  }
  while (seen_ < changes.position()) {
    const std::uint32_t first = changes[seen_++];
    std::uint32_t last = first;
    for (; seen_ < changes.position() && changes[seen_] == last + 1; ++seen_) ++last;
    forget(first, last);
  }
}

Rank Ranking::best_in(const Supply& supply, const Seating::Block& block) const {
  Vicinity vicinity(*seating_, block.first);
  supply.add_to(vicinity, block.first);
  if (shape_.size == 0) {
    return vicinity.usable(shape_.accessible > 0, block.size) != 0 ? rank_of(false, 0, block.first)
                                                                   : kNoRun;
  }
  Rank best = kNoRun;
  vicinity.for_each_run(shape_, block.size, [&](Rank rank) { best = std::min(best, rank); });
  return best;
}

// A run's rank depends on its seats, and on the two on each side of it.
void Ranking::forget(std::uint32_t first_seat, std::uint32_t last_seat) {
  const std::vector<Seating::Block>& blocks = seating_->blocks();
  for (auto at = seating_->block_of_seat(first_seat - std::min(first_seat, shape_.size + 1));
       at < leaves_ && blocks[at].first <= last_seat + 2; ++at) {
    const Rank bound = bound_of(blocks[at].nearest * shape_.size);
    for (auto node = leaves_ + blocks[at].leaf; node > 0 && nodes_[node] > bound; node /= 2) {
      nodes_[node] = bound;
    }
  }
}

void Ranking::forget_all() {
  for (const Seating::Block& block : seating_->blocks()) {
    nodes_[leaves_ + block.leaf] = bound_of(block.nearest * shape_.size);
  }
  for (std::size_t node = leaves_; node-- > 1;) {
    nodes_[node] = std::min(nodes_[2 * node], nodes_[2 * node + 1]);
  }
}

}  // namespace usher::engine
