// The index of what has been filed. The state owns it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "engine/types.hpp"

namespace usher::engine {

// The hashes by which things are found in a filing. They are stored, so they must never change.
std::uint64_t key_of_payment(std::string_view reference);
std::uint64_t key_of_refund(const RefundId& refund);
std::uint64_t key_of_seats(PlanId plan, std::uint32_t page);

// One shard of a FiledKeys, as a snapshot has it.
struct SavedFiledKeys {
  std::uint32_t shard = 0;
  std::string entries;
};
BOOST_DESCRIBE_STRUCT(SavedFiledKeys, (), (shard, entries))

// Tells which filings may hold a key, in six bytes for each. It never misses one. It keeps 42 bits
// of a key, so with ten million filed, one new key in 400,000 is looked for in a file in vain.
class FiledKeys {
 public:
  using Positions = boost::container::small_vector<std::size_t, 2>;

  bool empty() const { return shards_.empty(); }
  std::size_t bytes() const { return bytes_; }

  // `position` is the filing's among all of them.
  void add(std::uint64_t key, std::size_t position);
  // Only positions below `end`.
  Positions find(std::uint64_t key, std::size_t end) const;

  // The shards that hold anything, in order.
  std::vector<SavedFiledKeys> save() const;
  Result<void> restore(const SavedFiledKeys& saved);

 private:
  static constexpr int kShardBits = 10;
  static constexpr std::size_t kPositions = 1 << 16;

  // The next 32 bits of the key and the last 16 of the position, the highest byte first.
  using Entry = std::array<std::uint8_t, 6>;
  using Shard = std::vector<Entry>;  // sorted

  static Entry entry_of(std::uint64_t key, std::size_t position);
  Shard& shard_with_room(std::size_t number, std::size_t entries);

  std::vector<Shard> shards_;  // none until the first key
  std::size_t bytes_ = 0;
};

}  // namespace usher::engine
