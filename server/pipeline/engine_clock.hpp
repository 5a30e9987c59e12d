#pragma once

#include <chrono>
#include <optional>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace usher::server {

// Engine time, by which deadlines pass. It starts at wall time, but not before the journal's last
// decision, and then follows the boot clock. It runs up to 1% fast or slow to meet the wall clock,
// and moves to it in one go only when that has been far off for a while. So a step of the wall
// clock that is soon undone changes nothing. The engine stage owns it, and the clock must outlive
// it.
class EngineClock {
 public:
  static constexpr int kSlewDivisor = 100;
  static constexpr Duration kLargestSlewedSkew = std::chrono::seconds(1);
  static constexpr Duration kPatience = std::chrono::seconds(30);

  struct Move {
    Instant from;
    Instant to;
    // The clock was behind the journal at the start, and now tells how long the server was down.
    bool is_downtime = false;
  };

  EngineClock(const Clock& clock, Instant last_decided_at);

  // Never less than before, but for a move.
  Instant read();
  // Moves to the wall time of the last read(), if that is due.
  std::optional<Move> move_if_due();

  // Engine time less the boot clock, as of the last read() or move.
  Duration offset() const {
    return time().time_since_epoch() - std::chrono::floor<Duration>(boot_);
  }
  // For a standby, which has decided nothing: starts again at that offset, or else at wall time.
  void restart(std::optional<Duration> offset, Instant last_decided_at);

  // Wall time less engine time, as of the last read() or move.
  Duration skew() const { return skew_; }

 private:
  Instant time() const { return start_ + std::chrono::floor<Duration>(run_); }

  const Clock& clock_;
  Instant start_;
  std::chrono::nanoseconds boot_{0};
  std::chrono::nanoseconds run_{0};
  Duration skew_{0};
  // The latest time from which it has moved.
  Instant latest_;
  // Wall time less the boot clock, and the boot time at which that last changed.
  Instant wall_at_boot_;
  std::chrono::nanoseconds wall_set_at_{0};
  bool started_behind_ = false;
};

// Refuses a wall clock more than a year past the journal, which would end every visit and waiting
// room, and forget old payments, for good.
Result<void> check_clock(Instant wall, Instant last_decided_at);

}  // namespace usher::server
