// How many requests may be under way at once, and whose are refused first. Thread-safe.
#pragma once

#include <atomic>
#include <cstddef>

namespace usher::web {

enum class Priority {
  // What anyone may ask, and the waiting room.
  browsing,
  // A buyer's orders.
  buying,
  // Staff, payment callbacks and health checks.
  essential,
};

class RequestPlaces {
 public:
  explicit RequestPlaces(std::size_t places) : places_(places) {}

  // Browsing stops at half of the places, and buying short of the last eighth. After true, `leave`.
  bool enter(Priority priority) {
    std::size_t most = places_;
    if (priority != Priority::essential) most -= places_ / (priority == Priority::buying ? 8 : 2);
    std::size_t taken = taken_;
    while (taken < most) {
      if (taken_.compare_exchange_weak(taken, taken + 1)) return true;
    }
    return false;
  }
  void leave() { --taken_; }

 private:
  std::size_t places_;
  std::atomic<std::size_t> taken_ = 0;
};

}  // namespace usher::web
