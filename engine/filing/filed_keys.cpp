#include "engine/filing/filed_keys.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "engine/containers/hash.hpp"
#include "engine/containers/heap_bytes.hpp"

namespace usher::engine {

std::uint64_t key_of_payment(std::string_view reference) {
  return hash_bytes(bytes_of(reference), 1);
}

std::uint64_t key_of_refund(const RefundId& refund) { return hash_bytes(refund.uuid.bytes, 2); }

std::uint64_t key_of_seats(PlanId plan, std::uint32_t page) {
  return static_cast<std::uint64_t>(plan) << 32 | page;
}

FiledKeys::Entry FiledKeys::entry_of(std::uint64_t key, std::size_t position) {
  std::uint64_t bits = (key << kShardBits >> 32) * kPositions + position % kPositions;
  Entry entry{};
  for (auto byte = entry.rbegin(); byte != entry.rend(); ++byte, bits >>= 8) {
    *byte = static_cast<std::uint8_t>(bits);
  }
  return entry;
}

FiledKeys::Shard& FiledKeys::shard_with_room(std::size_t number, std::size_t entries) {
  if (shards_.empty()) {
    shards_.resize(std::size_t{1} << kShardBits);
    bytes_ = heap_bytes(shards_);
  }
  Shard& shard = shards_[number];
  if (entries <= shard.capacity()) return shard;
  // By the allocator's next size, since doubling would waste as much as the keys take.
  bytes_ -= heap_bytes(shard);
  shard.reserve(heap_bytes(entries * sizeof(Entry)) / sizeof(Entry));
  bytes_ += heap_bytes(shard);
  return shard;
}

void FiledKeys::add(std::uint64_t key, std::size_t position) {
  const std::size_t number = key >> (64 - kShardBits);
  Shard& shard = shard_with_room(number, empty() ? 1 : shards_[number].size() + 1);
  const Entry entry = entry_of(key, position);
  const auto at = std::ranges::lower_bound(shard, entry);
  if (at == shard.end() || *at != entry) shard.insert(at, entry);
}

FiledKeys::Positions FiledKeys::find(std::uint64_t key, std::size_t end) const {
  Positions found;
  if (empty()) return found;
  const Shard& shard = shards_[key >> (64 - kShardBits)];
  const Entry last = entry_of(key, kPositions - 1);
  for (auto at = std::ranges::lower_bound(shard, entry_of(key, 0));
       at != shard.end() && *at <= last; ++at) {
    for (std::size_t position = std::size_t{(*at)[4]} << 8 | (*at)[5]; position < end;
         position += kPositions) {
      found.push_back(position);
    }
  }
  return found;
}

std::vector<SavedFiledKeys> FiledKeys::save() const {
  std::vector<SavedFiledKeys> saved;
  for (std::uint32_t number = 0; number < shards_.size(); ++number) {
    const Shard& shard = shards_[number];
    if (shard.empty()) continue;
    saved.push_back(
        {number, {reinterpret_cast<const char*>(shard.data()), shard.size() * sizeof(Entry)}});
  }
  return saved;
}

Result<void> FiledKeys::restore(const SavedFiledKeys& saved) {
  const std::size_t count = saved.entries.size() / sizeof(Entry);
  if (saved.shard >> kShardBits != 0 || count == 0 || saved.entries.size() % sizeof(Entry) != 0) {
    return Error{"the keys of filed payments are cut short or out of range"};
  }
  Shard& shard = shard_with_room(saved.shard, count);
  if (!shard.empty()) return Error{"the keys of filed payments come twice"};
  shard.resize(count);
  std::memcpy(shard.data(), saved.entries.data(), saved.entries.size());
  if (std::ranges::adjacent_find(shard, std::greater_equal()) == shard.end()) return {};
  return Error{"the keys of filed payments are out of order"};
}

}  // namespace usher::engine
