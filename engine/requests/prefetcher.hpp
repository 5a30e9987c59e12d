// Loads the memory that the next requests need. Use a Prefetcher on the state's thread.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/result.hpp"
#include "engine/secret.hpp"
#include "schemas/cpp/codec.hpp"

namespace usher::engine {

struct State;

// A lock follows a chain of cache misses: index entry, buyer, the buyer's last order. This walks
// the chain one link at a time for each of the next few requests, so that the misses overlap. It
// only ever reads, and a wrong guess costs nothing but time.
class Prefetcher {
 public:
  static constexpr std::size_t kDistance = 8;

  // What was hashed on the way, for others who look things up by it. Zero stands for "none".
  struct Hashes {
    std::uint64_t order = 0;
    std::uint64_t buyer = 0;
    KeyedHash device{};
  };

  const Hashes& prefetch(const State& state, const msg::RequestKeys& keys);

 private:
  std::array<Hashes, kDistance> recent_{};
  std::size_t count_ = 0;
};

// Calls use(entry) for each entry that read(entry) fills in, until that gives false or either gives
// an error. It reads a few entries ahead, and prefetches for keys_of(entry).
template <class Entry>
Result<void> use_prefetched(const State& state, auto&& read, auto&& keys_of, auto&& use) {
  Prefetcher prefetcher;
  std::array<Entry, Prefetcher::kDistance> window;
  Result<bool> more = true;
  for (std::size_t filled = 0, used = 0;; ++used) {
    while (more && *more && filled - used < window.size()) {
      Entry& entry = window[filled % window.size()];
      more = read(entry);
      if (!more || !*more) break;
      prefetcher.prefetch(state, keys_of(entry));
      ++filled;
    }
    if (used == filled) return more ? Result<void>() : more.error();
    USHER_TRY(use(window[used % window.size()]));
  }
}

}  // namespace usher::engine
