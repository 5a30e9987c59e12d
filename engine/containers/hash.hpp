// The one hash of bytes. Any thread may call it.
#pragma once

#include <cstdint>

#include "base/bytes.hpp"

namespace usher::engine {

// XXH3. Fingerprints made with it are stored, so it must never change.
std::uint64_t hash_bytes(ByteView bytes, std::uint64_t seed);

}  // namespace usher::engine
