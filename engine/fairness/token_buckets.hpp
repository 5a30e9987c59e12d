// A token bucket for each buyer who has asked lately. They belong to one thread.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace usher::engine {

// Every bucket fills in the same time. A full one is as good as none, so none is ever erased: a
// shard drops its full ones when it runs out of room.
class TokenBuckets {
 public:
  // A time is counted from any start, and never goes back.
  using Fine = std::chrono::microseconds;

  explicit TokenBuckets(Fine time_to_fill) : time_to_fill_(time_to_fill) {}

  // Takes one of the buyer's tokens and returns zero, or returns how long it is until there is one.
  // A buyer is known by a 64-bit hash of the name.
  Fine take(std::uint64_t buyer, std::uint32_t tokens, Fine now);
  // The same without taking it.
  Fine wait(std::uint64_t buyer, std::uint32_t tokens, Fine now);
  void prefetch(std::uint64_t buyer) const {
    if (shards_.empty()) return;
    const std::vector<Bucket>& slots = shards_[buyer >> (64 - kShardBits)].slots;
    if (!slots.empty()) __builtin_prefetch(&slots[buyer & (slots.size() - 1)]);
  }

  // Gives all memory back once every bucket is full.
  void free_if_full(Fine now) {
    if (now >= all_full_at_) shards_ = std::vector<Shard>();
  }

 private:
  static constexpr int kShardBits = 8;

  // A bucket is only the time at which it will be full again.
  struct Bucket {
    std::uint64_t buyer = 0;  // zero in an empty slot
    Fine full_at{};
  };

  // With open addressing.
  struct Shard {
    std::vector<Bucket> slots;  // none, or a power of two
    std::size_t room = 0;       // for new buckets

    // The buyer's, or the empty one where that belongs.
    Bucket& slot_for(std::uint64_t buyer);
    void make_room(Fine now);
  };

  Bucket& bucket_of(std::uint64_t buyer, Fine now);
  Fine wait_for(const Bucket& bucket, std::uint32_t tokens, Fine now) const;

  Fine time_to_fill_;
  std::vector<Shard> shards_;  // none until a token is taken
  Fine all_full_at_{};
};

}  // namespace usher::engine
