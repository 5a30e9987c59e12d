#include "server/feeds/bookmarks.hpp"

#include <iterator>

namespace usher::server {

void Bookmarks::add(const persistence::JournalPosition& position) {
  if (!positions_.insert_or_assign(position.next_sequence, position).second) return;
  oldest_first_.push_back(position.next_sequence);
  if (oldest_first_.size() <= kMost) return;
  positions_.erase(oldest_first_.front());
  oldest_first_.pop_front();
}

const persistence::JournalPosition* Bookmarks::before(Sequence sequence) const {
  // No commit holds more decisions, and even as commits of one they would fill only two segments.
  constexpr Sequence kNear = 16'384;
  const auto after = positions_.upper_bound(sequence);
  if (after == positions_.begin()) return nullptr;
  const auto& [first, position] = *std::prev(after);
  return sequence - first < kNear ? &position : nullptr;
}

}  // namespace usher::server
