// A token bucket for each address, in a table of fixed size. Thread-safe.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <vector>

#include "base/time.hpp"
#include "web/auth/ip.hpp"

namespace usher::web {

class RateLimiter {
 public:
  using Time = std::chrono::steady_clock::time_point;

  // With 0 it admits everything.
  explicit RateLimiter(std::uint32_t per_second);

  // Counts so many requests and gives zero, or else gives how long the address must wait. Those
  // on credit count too, but may leave the address in debt.
  Duration admit(const Ip& address, std::int64_t requests, std::int64_t on_credit, Time now);
  // Counts so many more requests, or below zero so many fewer. It may leave the address in debt.
  void adjust(const Ip& address, std::int64_t requests, Time now);

 private:
  struct Bucket {
    std::uint64_t hash = 0;
    // When all that was counted will have been paid off. Until then the bucket is of use.
    Time full_at;
  };
  // A newcomer displaces the bucket of its set that owes least, so a flood of new addresses does
  // not wipe out the debt of a heavy caller.
  using Set = std::array<Bucket, 4>;

  Time& full_at(const Ip& address, Time now);

  std::chrono::nanoseconds interval_{};
  std::uint64_t seed_;
  std::mutex mutex_;
  std::vector<Set> sets_;
};

}  // namespace usher::web
