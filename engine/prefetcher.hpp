#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/bytes.hpp"

namespace usher::engine {

struct State;

// A lock follows a chain of cache misses: index entry, buyer, the buyer's last order. This walks
// the chain one link at a time for each of the next few requests, so that the misses overlap. It
// only ever reads, and a wrong guess costs nothing but time.
class Prefetcher {
 public:
  static constexpr std::size_t kDistance = 8;

  void prefetch(const State& state, ByteView frame);

 private:
  // Zero stands for "none".
  struct Hashes {
    std::uint64_t order = 0;
    std::uint64_t buyer = 0;
  };

  std::array<Hashes, kDistance> recent_{};
  std::size_t count_ = 0;
};

}  // namespace usher::engine
