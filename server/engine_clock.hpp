#pragma once

#include <chrono>
#include <optional>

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

  // Engine time less the boot clock, as of the last read().
  Duration offset() const {
    return time().time_since_epoch() - std::chrono::floor<Duration>(boot_);
  }
  // For a standby, which has decided nothing: starts again at that offset, or else at wall time.
  void restart(std::optional<Duration> offset, Instant last_decided_at);

  // Wall time less engine time, as of the last read().
  Duration skew() const { return skew_; }

 private:
  Instant time() const { return start_ + std::chrono::floor<Duration>(run_); }

  const Clock& clock_;
  Instant start_;
  std::chrono::nanoseconds boot_;
  std::chrono::nanoseconds run_{0};
  Duration skew_{0};
};

// Refuses a wall clock more than a year past the journal. Engine time cannot go back, so a start
// with a wrong clock would end every lock and sale window for good.
Result<void> check_clock(Instant wall, Instant last_decided_at);

}  // namespace usher::server
