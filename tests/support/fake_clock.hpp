#pragma once

#include <atomic>
#include <chrono>

#include "base/clock.hpp"

namespace usher::testing {

// Where the clocks of tests start: 2027-01-15T08:00:00Z.
inline constexpr Instant kTestEpoch = instant_from_ms(1'800'000'000'000);

// A clock that moves only when told to. Thread-safe.
class FakeClock final : public Clock {
 public:
  Instant wall() const override {
    return kTestEpoch + std::chrono::floor<Duration>(boot()) + Duration(stepped_ms_);
  }
  std::chrono::nanoseconds boot() const override { return std::chrono::nanoseconds(boot_ns_); }
  void sleep_for(std::chrono::nanoseconds pause) override { advance(pause); }

  void advance(std::chrono::nanoseconds elapsed) { boot_ns_ += elapsed.count(); }
  // Moves the wall clock alone, as an operator or NTP may.
  void step_wall(Duration step) { stepped_ms_ += step.count(); }

 private:
  std::atomic<std::int64_t> boot_ns_ = 0;
  std::atomic<std::int64_t> stepped_ms_ = 0;
};

}  // namespace usher::testing
