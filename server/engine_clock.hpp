#pragma once

#include <chrono>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace usher::server {

// Engine time, by which deadlines pass. It starts at wall time, but not before the journal's last
// decision, and then follows the boot clock. It runs up to 1% fast or slow to meet the wall clock,
// so stepping that clock neither ends locks nor brings them back.
class EngineClock {
 public:
  static constexpr int kSlewDivisor = 100;

  EngineClock(const Clock& clock, Instant last_decided_at);

  // Never less than before.
  Instant read();

  // Wall time less engine time, as of the last read().
  Duration skew() const { return skew_; }

 private:
  Instant time() const { return start_ + std::chrono::floor<Duration>(run_); }

  const Clock& clock_;
  const Instant start_;
  std::chrono::nanoseconds boot_;
  std::chrono::nanoseconds run_{0};
  Duration skew_{0};
};

// Refuses a wall clock more than a year past the journal. Engine time cannot go back, so a start
// with a wrong clock would end every lock and sale window for good.
Result<void> check_clock(Instant wall, Instant last_decided_at);

}  // namespace usher::server
