#pragma once

#include <memory>

namespace usher::engine {

// What the picker remembers of one showing; see seat_index.hpp. It is null until best seats are
// asked for, and dropping it changes no answer.
class SeatIndexes;
struct SeatIndexesDeleter {
  void operator()(SeatIndexes* indexes) const;
};
using SeatIndexesPtr = std::unique_ptr<SeatIndexes, SeatIndexesDeleter>;

}  // namespace usher::engine
