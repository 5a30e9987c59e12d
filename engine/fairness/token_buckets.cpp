#include "engine/fairness/token_buckets.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace usher::engine {

TokenBuckets::Bucket& TokenBuckets::bucket_of(std::uint64_t buyer, Fine now) {
  if (shards_.empty()) shards_.resize(std::size_t{1} << kShardBits);
  Shard& shard = shards_[buyer >> (64 - kShardBits)];
  if (shard.room == 0) shard.make_room(now);
  buyer = std::max<std::uint64_t>(buyer, 1);
  Bucket& bucket = shard.slot_for(buyer);
  if (bucket.buyer == 0) {
    bucket = {buyer, now};
    --shard.room;
  }
  return bucket;
}

TokenBuckets::Fine TokenBuckets::wait_for(const Bucket& bucket, std::uint32_t tokens,
                                          Fine now) const {
  return std::max(bucket.full_at + time_to_fill_ / tokens - now - time_to_fill_, Fine());
}

TokenBuckets::Fine TokenBuckets::wait(std::uint64_t buyer, std::uint32_t tokens, Fine now) {
  return shards_.empty() ? Fine() : wait_for(bucket_of(buyer, now), tokens, now);
}

TokenBuckets::Fine TokenBuckets::take(std::uint64_t buyer, std::uint32_t tokens, Fine now) {
  Bucket& bucket = bucket_of(buyer, now);
  if (const Fine left = wait_for(bucket, tokens, now); left > Fine()) return left;
  bucket.full_at = std::max(bucket.full_at, now) + time_to_fill_ / tokens;
  all_full_at_ = now + time_to_fill_;
  return {};
}

TokenBuckets::Bucket& TokenBuckets::Shard::slot_for(std::uint64_t buyer) {
  const std::size_t mask = slots.size() - 1;
  std::size_t at = buyer & mask;
  while (slots[at].buyer != 0 && slots[at].buyer != buyer) at = (at + 1) & mask;
  return slots[at];
}

// It ends up at most half full, and may then fill to three quarters.
void TokenBuckets::Shard::make_room(Fine now) {
  std::vector<Bucket> kept = std::move(slots);
  std::erase_if(kept, [&](const Bucket& each) { return each.buyer == 0 || each.full_at <= now; });
  slots = std::vector<Bucket>(std::bit_ceil(2 * kept.size() + 8));
  for (const Bucket& bucket : kept) slot_for(bucket.buyer) = bucket;
  room = slots.size() / 4 * 3 - kept.size();
}

}  // namespace usher::engine
