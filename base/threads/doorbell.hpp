#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "base/threads/ring.hpp"

namespace usher {

// Lets one thread sleep until any other has work for it. A ring is remembered until the next
// wait, so none is lost, and what was written before it is visible after that wait. Ringing makes
// a system call only if the waiter is asleep.
class alignas(kCacheLineBytes) Doorbell {
 public:
  void ring();

  // Spins for up to `spin`, then sleeps for the rest of the timeout. True if the bell was rung.
  // It may return early.
  bool wait(std::chrono::nanoseconds timeout, std::chrono::nanoseconds spin = {});

  // The same in parts, for a waiter that sleeps elsewhere, such as in epoll. The ringer must wake
  // it if mark_rung() is true. The waiter may sleep if begin_sleep() is true, and then calls
  // end_sleep() either way, which says whether the bell was rung.
  bool mark_rung() { return state_.exchange(kRung) == kAsleep; }
  bool begin_sleep() {
    std::uint32_t expected = kQuiet;
    return state_.compare_exchange_strong(expected, kAsleep);
  }
  bool end_sleep() { return state_.exchange(kQuiet) == kRung; }

 private:
  static constexpr std::uint32_t kQuiet = 0;
  static constexpr std::uint32_t kRung = 1;
  static constexpr std::uint32_t kAsleep = 2;

  std::atomic<std::uint32_t> state_ = kQuiet;
};

}  // namespace usher
