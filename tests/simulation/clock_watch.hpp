#pragma once

#include <map>
#include <optional>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "tests/model/world.hpp"

namespace usher::simulation {

// Holds one life of the engine to the machine's own clocks, whatever is done to the wall clock.
class ClockWatch {
 public:
  ClockWatch(const Clock& clock, Instant last_decided_at)
      : clock_(clock), started_behind_(clock.wall() < last_decided_at) {}

  // After each turn of the timers. `is_carrying` is the engine's is_carrying_deadlines().
  Result<void> check(const model::World& world, Instant now, bool is_carrying);

 private:
  // When a lock ends by the boot clock.
  struct LockEnd {
    std::uint32_t version = 0;
    Duration at;
  };

  Result<void> check_follows_wall(Duration boot, Instant now, bool is_carrying);
  Result<void> check_locks_keep_their_time(const model::World& world, Duration boot, Instant now);

  const Clock& clock_;
  // If so, it may yet learn that it had been down, and locks then end sooner.
  const bool started_behind_;
  Instant wall_at_boot_;
  Duration wall_set_at_{};
  Duration last_boot_{};
  bool was_carrying_ = false;
  std::map<Uuid, LockEnd> lock_ends_;
};

}  // namespace usher::simulation
