#include "engine/showings/sorted_showings.hpp"

#include <algorithm>

#include "engine/showings/showing.hpp"

namespace usher::engine {

SchedulePosition position_of(const StoredShowing& showing) {
  return {showing.details.starts_at, showing.details.name.view()};
}

std::pair<std::size_t, std::ptrdiff_t> SortedShowings::seek(SchedulePosition position) const {
  const auto is_before = [&](const StoredShowing* one) { return position_of(*one) < position; };
  // Most showings are added in order, and those of a snapshot all are.
  if (is_before(blocks_.back().back())) return {blocks_.size() - 1, std::ssize(blocks_.back())};
  const auto block = std::ranges::partition_point(
      blocks_, [&](const Block& one) { return is_before(one.back()); });
  return {block - blocks_.begin(),
          std::ranges::partition_point(*block, is_before) - block->begin()};
}

bool SortedShowings::insert(const StoredShowing& showing) {
  constexpr std::ptrdiff_t kMostInBlock = 256;
  if (blocks_.empty()) {
    blocks_.push_back({&showing});
    size_ = 1;
    return true;
  }
  const auto [number, at] = seek(position_of(showing));
  Block& block = blocks_[number];
  if (at < std::ssize(block) && block[at] == &showing) return false;
  block.insert(block.begin() + at, &showing);
  ++size_;
  if (std::ssize(block) < kMostInBlock) return true;
  Block later(block.begin() + kMostInBlock / 2, block.end());
  block.resize(kMostInBlock / 2);
  block.shrink_to_fit();
  blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(number) + 1, std::move(later));
  return true;
}

bool SortedShowings::erase(const StoredShowing& showing) {
  if (blocks_.empty()) return false;
  const auto [number, at] = seek(position_of(showing));
  Block& block = blocks_[number];
  if (at == std::ssize(block) || block[at] != &showing) return false;
  block.erase(block.begin() + at);
  --size_;
  if (block.empty()) blocks_.erase(blocks_.begin() + static_cast<std::ptrdiff_t>(number));
  return true;
}

SortedShowings::Walk SortedShowings::walk_from(SchedulePosition first) const {
  Walk walk;
  if (blocks_.empty()) return walk;
  const auto [number, at] = seek(first);
  if (at == std::ssize(blocks_[number])) return walk;
  walk.block_ = &blocks_[number];
  walk.end_ = blocks_.data() + blocks_.size();
  walk.at_ = at;
  return walk;
}

}  // namespace usher::engine
