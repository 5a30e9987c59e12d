#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace usher::engine {

// The seats of a showing that changed last, from which a cache catches up. It costs nothing until
// it is started, and is not durable.
class RecentChanges {
 public:
  // How many changes have been noted.
  using Position = std::uint64_t;

  void start(std::uint32_t seats) {
    if (ring_.empty()) ring_.resize(std::bit_ceil(std::min(seats + 1, kMostRemembered)));
  }

  void note(std::uint32_t seat) {
    if (!ring_.empty()) ring_[position_++ & (ring_.size() - 1)] = seat;
  }

  Position position() const { return position_; }
  bool remembers(Position since) const { return position_ - since <= ring_.size(); }
  std::uint32_t operator[](Position at) const { return ring_[at & (ring_.size() - 1)]; }

 private:
  static constexpr std::uint32_t kMostRemembered = 4096;

  std::vector<std::uint32_t> ring_;
  Position position_ = 0;
};

}  // namespace usher::engine
