// The counts behind the limits for devices, identities and addresses. The state owns them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "engine/containers/table.hpp"
#include "engine/secret.hpp"

namespace usher::engine {

struct StoredShowing;

// How many live tickets each keyed hash has in each showing, derived from the orders. They are
// counted and not walked like a buyer's orders, because thousands may share an address.
class Tallies {
 public:
  explicit Tallies(std::uint64_t hash_seed) : table_(hash_seed) {}

  std::uint32_t count(KeyedHash hash, Handle<StoredShowing> showing) const {
    const Tally* tally = table_.get(key_of(hash, showing));
    return tally == nullptr ? 0 : tally->count;
  }

  void prefetch(KeyedHash hash, Handle<StoredShowing> showing) const {
    table_.prefetch(table_.hash_of(key_of(hash, showing)));
  }

  void add(std::span<const KeyedHash> hashes, Handle<StoredShowing> showing, int tickets) {
    for (const KeyedHash hash : hashes) {
      if (hash == KeyedHash::none) continue;
      const TallyKey key = key_of(hash, showing);
      const Handle<Tally> tally = table_.find_or_insert(key, [&] { return Tally{key}; }).handle;
      table_[tally].count += tickets;
      if (table_[tally].count == 0) table_.erase(tally);
    }
  }

  std::size_t size() const { return table_.size(); }
  std::size_t bytes() const { return table_.bytes(); }

 private:
  using TallyKey = std::array<std::uint8_t, 12>;

  struct Tally {
    TallyKey of{};
    std::uint32_t count = 0;

    ByteView key() const { return of; }
  };

  static TallyKey key_of(KeyedHash hash, Handle<StoredShowing> showing) {
    const auto halves = std::bit_cast<std::array<std::uint32_t, 2>>(hash);
    return std::bit_cast<TallyKey>(std::array{halves[0], halves[1], showing.index});
  }

  HashTable<Tally> table_;
};

}  // namespace usher::engine
