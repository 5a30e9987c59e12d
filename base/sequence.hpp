#pragma once

#include <cstdint>

namespace usher {

// The number of a decision. The first is 1 and there are no gaps; 0 means "before any".
using Sequence = std::uint64_t;

}  // namespace usher
