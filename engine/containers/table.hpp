// A hash table for one thread. It owns its records, which stay in place until they are erased.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "engine/containers/hash.hpp"
#include "engine/containers/slab.hpp"

namespace usher::engine {

// A slab of records that can be found by T::key(), a ByteView that must not change once inserted.
//
// The index is split into hundreds of open-addressing shards that grow one at a time, so no insert
// rehashes more than a sliver of it. Erasing shifts entries back and leaves no tombstones, so churn
// causes no rehash at all, and a shard shrinks only once it is nearly empty. An entry is eight
// bytes, since the key stays in the record.
template <class T>
class HashTable {
 public:
  // The most that one more record adds to bytes(), on average: a shard that has just doubled is
  // 5/16 full.
  static constexpr std::size_t kRecordBytes = sizeof(T) + 8 * 16 / 5 + 1;

  explicit HashTable(std::uint64_t hash_seed) : seed_(hash_seed) {}

  struct Found {
    Handle<T> handle;
    bool is_new = false;
  };

  Handle<T> find(ByteView key) const { return size() == 0 ? Handle<T>{} : find(key, hash_of(key)); }

  // If no record has the key, make() gives the one that does.
  Found find_or_insert(ByteView key, auto&& make) {
    const std::uint64_t hash = hash_of(key);
    if (const Handle<T> handle = find(key, hash)) return {handle};
    const Handle<T> handle = slab_.allocate();
    T* record = &slab_[handle];
    std::destroy_at(record);
    new (record) T(make());
    Shard& shard = shards_[shard_of(hash)];
    if (++shard.size * 8 > shard.entries.size() * 5) {
      resize(shard, std::max(shard.entries.size() * 2, kFewestEntries));
    }
    shard.place({static_cast<std::uint32_t>(hash), handle});
    return {handle, true};
  }

  // No record may have this one's key.
  Handle<T> insert(T&& record) {
    const Found found = find_or_insert(record.key(), [&]() -> T&& { return std::move(record); });
    USHER_CHECK(found.is_new);
    return found.handle;
  }

  void erase(Handle<T> handle) {
    const std::uint64_t hash = hash_of(slab_[handle].key());
    Shard& shard = shards_[shard_of(hash)];
    shard.remove({static_cast<std::uint32_t>(hash), handle});
    if (shard.entries.size() > std::max(shard.size * 16, 4 * kFewestEntries)) {
      resize(shard, shard.entries.size() / 4);
    }
    slab_.free(handle);
  }

  T& operator[](Handle<T> handle) { return slab_[handle]; }
  const T& operator[](Handle<T> handle) const { return slab_[handle]; }
  const T* get(ByteView key) const {
    const Handle<T> handle = find(key);
    return handle ? &slab_[handle] : nullptr;
  }
  std::size_t size() const { return slab_.size(); }
  // Its memory, without what the records have on the heap.
  std::size_t bytes() const { return sizeof *this + slab_.bytes() + entries_ * sizeof(Entry); }

  // Every record, in no particular order.
  std::vector<Handle<T>> handles() const {
    std::vector<Handle<T>> all;
    all.reserve(size());
    for (const Shard& shard : shards_) {
      for (const Entry& entry : shard.entries) {
        if (entry.handle) all.push_back(entry.handle);
      }
    }
    return all;
  }

  // For prefetching: the hash of a key, the start of its look-up, and the record that it most
  // likely names, found without touching any record.
  std::uint64_t hash_of(ByteView key) const { return hash_bytes(key, seed_); }
  void prefetch(std::uint64_t hash) const {
    const Shard& shard = shards_[shard_of(hash)];
    if (shard.size == 0) return;
    // A probe may run on into the next cache line.
    __builtin_prefetch(&shard.entries[hash & shard.mask()]);
    __builtin_prefetch(&shard.entries[(hash + 4) & shard.mask()]);
  }
  Handle<T> guess(std::uint64_t hash) const {
    return probe(hash, [](Handle<T>) { return true; });
  }

  // As guess(), but it looks at four entries only and has no branch to mispredict, which would
  // keep a loop from having many cache misses under way.
  Handle<T> guess_from_first_entries(std::uint64_t hash) const {
    const Shard& shard = shards_[shard_of(hash)];
    Handle<T> found;
    if (shard.size == 0) return found;
    for (std::size_t step = 0; step < kFewestEntries; ++step) {
      const Entry entry = shard.entries[(hash + step) & shard.mask()];
      // The index of no handle is all ones.
      const std::uint32_t differs = entry.hash != static_cast<std::uint32_t>(hash);
      found.index = std::min(found.index, entry.handle.index | (0U - differs));
    }
    return found;
  }

  // For loading many records: adopt() them, note each in a backlog, and index() that. Until then
  // they cannot be found or erased. Filling one shard after another, each at its final size, keeps
  // to the cache, where each single insert would miss it.
  class Backlog;
  void adopt(typename Slab<T>::Detached records, auto&& use) {
    slab_.adopt(std::move(records), use);
  }
  // False if two records have one key. The table must then be thrown away.
  [[nodiscard]] bool index(Backlog backlog);

 private:
  static constexpr int kShardBits = 9;
  static constexpr std::size_t kFewestEntries = 4;

  struct Entry {
    std::uint32_t hash = 0;
    Handle<T> handle;
  };

  struct Shard {
    std::vector<Entry> entries;  // none, or a power of two
    std::size_t size = 0;

    std::size_t mask() const { return entries.size() - 1; }

    void place(Entry entry) {
      std::size_t at = entry.hash & mask();
      while (entries[at].handle) at = (at + 1) & mask();
      entries[at] = entry;
    }

    void remove(Entry entry) {
      std::size_t hole = entry.hash & mask();
      for (; entries[hole].handle != entry.handle; hole = (hole + 1) & mask()) {
        USHER_CHECK(entries[hole].handle);
      }
      for (std::size_t at = (hole + 1) & mask(); entries[at].handle; at = (at + 1) & mask()) {
        const std::size_t from_home = (at - entries[at].hash) & mask();
        if (from_home >= ((at - hole) & mask())) entries[std::exchange(hole, at)] = entries[at];
      }
      entries[hole] = {};
      --size;
    }
  };

  static std::size_t shard_of(std::uint64_t hash) { return hash >> (64 - kShardBits); }

  [[gnu::noinline]] void resize(Shard& shard, std::size_t capacity) {
    entries_ += capacity - shard.entries.size();
    for (const Entry& entry : std::exchange(shard.entries, std::vector<Entry>(capacity))) {
      if (entry.handle) shard.place(entry);
    }
  }

  Handle<T> find(ByteView key, std::uint64_t hash) const {
    return probe(hash, [&](Handle<T> handle) {
      const ByteView held = slab_[handle].key();
      return held.size() == key.size() && std::memcmp(held.data(), key.data(), key.size()) == 0;
    });
  }

  Handle<T> probe(std::uint64_t hash, auto&& matches) const {
    const Shard& shard = shards_[shard_of(hash)];
    if (shard.size == 0) return {};
    for (std::size_t at = hash & shard.mask();; at = (at + 1) & shard.mask()) {
      const Entry& entry = shard.entries[at];
      if (!entry.handle) return {};
      if (entry.hash == static_cast<std::uint32_t>(hash) && matches(entry.handle)) {
        return entry.handle;
      }
    }
  }

  std::uint64_t seed_;
  Slab<T> slab_;
  std::size_t entries_ = 0;  // of all shards
  std::array<Shard, std::size_t{1} << kShardBits> shards_;
};

// It touches no table, so any one thread may fill it.
template <class T>
class HashTable<T>::Backlog {
 public:
  void add(std::uint64_t hash, Handle<T> handle) {
    by_shard_[shard_of(hash)].push_back({static_cast<std::uint32_t>(hash), handle});
  }

 private:
  friend HashTable;
  std::array<std::vector<Entry>, std::size_t{1} << kShardBits> by_shard_;
};

template <class T>
bool HashTable<T>::index(Backlog backlog) {
  for (std::size_t number = 0; number < shards_.size(); ++number) {
    const std::vector<Entry> added = std::move(backlog.by_shard_[number]);
    if (added.empty()) continue;
    Shard& shard = shards_[number];
    shard.size += added.size();
    // Its share of the records includes those of other backlogs.
    const std::size_t expected = std::max(shard.size, size() >> kShardBits);
    const std::size_t capacity = std::max(std::bit_ceil((expected * 8 + 4) / 5), kFewestEntries);
    if (capacity > shard.entries.size()) resize(shard, capacity);
    const std::size_t mask = shard.mask();
    for (const Entry entry : added) {
      std::size_t at = entry.hash & mask;
      for (; shard.entries[at].handle; at = (at + 1) & mask) {
        const Entry held = shard.entries[at];
        if (held.hash == entry.hash &&
            std::ranges::equal(slab_[held.handle].key(), slab_[entry.handle].key())) {
          return false;
        }
      }
      shard.entries[at] = entry;
    }
  }
  return true;
}

}  // namespace usher::engine
