#include "engine/containers/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace usher::engine {
namespace {

[[gnu::noinline, gnu::flatten]] std::uint64_t hash_many_bytes(ByteView bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace

// Apart from the rest, the code for ids and short names is small enough to be inlined.
[[gnu::flatten]] std::uint64_t hash_bytes(ByteView bytes, std::uint64_t seed) {
  if (bytes.size() > 16) return hash_many_bytes(bytes, seed);
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace usher::engine
