// The orders of a snapshot, which are most of it, in the steps of records/chunk_loader.hpp. It
// belongs to one thread, and owns a chunk's orders from prepare() until add().
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/state.hpp"

namespace usher::engine {

class OrderLoader {
 public:
  // Builds each order in the memory in which it will stay.
  Result<void> prepare(const State& state, ByteView entries);
  // Gives them their buyers, places and timers.
  Result<void> add(State& state);
  // Indexes the ids of all that it has added.
  Result<void> finish(State& state);

 private:
  struct Arrival {
    std::uint64_t id_hash = 0;
    std::uint64_t buyer_hash = 0;
    Instant remind_at;
    std::size_t buyer_at = 0;  // in buyers_
    std::uint32_t buyer_size = 0;
    OrderHandle handle;
  };

  Result<void> settle(State& state, const Arrival& arrival) const;
  void note_ids();

  Slab<StoredOrder>::Detached orders_;
  std::vector<Arrival> arrivals_;  // one for each order of the last chunk
  std::string buyers_;             // their names
  HashTable<StoredOrder>::Backlog ids_;
};

}  // namespace usher::engine
