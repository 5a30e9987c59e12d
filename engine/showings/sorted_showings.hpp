// Some showings, by start and then by name. The list does not own them. Take a showing out before
// its start changes.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.hpp"

namespace usher::engine {

struct StoredShowing;

// A start and a name.
using SchedulePosition = std::pair<Instant, std::string_view>;
SchedulePosition position_of(const StoredShowing& showing);

// A showing is on dozens of these, so they are short sorted arrays: a tree's node would take six
// times the memory.
class SortedShowings {
  using Block = std::vector<const StoredShowing*>;

 public:
  // It is good until the list changes.
  class Walk {
   public:
    Walk() = default;
    // Null at the end.
    const StoredShowing* showing() const { return block_ == end_ ? nullptr : (*block_)[at_]; }
    void advance() {
      if (++at_ < block_->size()) return;
      ++block_;
      at_ = 0;
    }

   private:
    friend SortedShowings;
    const Block* block_ = nullptr;
    const Block* end_ = nullptr;
    std::size_t at_ = 0;
  };

  // Both return whether the list has changed.
  bool insert(const StoredShowing& showing);
  bool erase(const StoredShowing& showing);

  Walk walk_from(SchedulePosition first) const;
  std::size_t size() const { return size_; }

 private:
  // The block and the index of the first showing that is not before the position. Without one, it
  // is the end of the last block. The list must not be empty.
  std::pair<std::size_t, std::ptrdiff_t> seek(SchedulePosition position) const;

  std::vector<Block> blocks_;  // none is empty
  std::size_t size_ = 0;
};

}  // namespace usher::engine
