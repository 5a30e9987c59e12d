#include "tests/simulation/clock_watch.hpp"

#include <utility>

#include <fmt/format.h>

namespace usher::simulation {

Result<void> ClockWatch::check(const model::World& world, Instant now, bool is_carrying) {
  const Duration boot = std::chrono::floor<Duration>(clock_.boot());
  USHER_TRY(check_follows_wall(boot, now, is_carrying));
  return check_locks_keep_their_time(world, boot, now);
}

Result<void> ClockWatch::check_follows_wall(Duration boot, Instant now, bool is_carrying) {
  const Instant wall = clock_.wall();
  if (std::exchange(wall_at_boot_, wall - boot) != wall - boot) wall_set_at_ = boot;
  // One move must be finished before the next.
  if (std::exchange(was_carrying_, is_carrying) || is_carrying) wall_set_at_ = boot;
  if (boot - wall_set_at_ < std::chrono::minutes(1)) return {};
  if (std::chrono::abs(wall - now) <= std::chrono::seconds(1)) return {};
  return Error{fmt::format("a minute after the wall clock was set it says {}, and the engine {}",
                           format_instant(wall), format_instant(now))};
}

Result<void> ClockWatch::check_locks_keep_their_time(const model::World& world, Duration boot,
                                                     Instant now) {
  // Engine time may run 1% fast or slow.
  const Duration leeway = (boot - std::exchange(last_boot_, boot)) / 100 + Duration(2);
  const std::map<Uuid, LockEnd> before = std::exchange(lock_ends_, {});
  for (const model::Order& order : world.orders) {
    if (!order.is_unpaid()) continue;
    const LockEnd end{order.version, boot + (instant_from_ms(order.expires_at) - now)};
    lock_ends_[order.id] = end;
    const auto known = before.find(order.id);
    if (known == before.end() || known->second.version != end.version) continue;
    const Duration gain = end.at - known->second.at;
    if (gain > leeway || (gain < -leeway && !started_behind_)) {
      return Error{fmt::format("the clock changed a lock's time by {}", format_duration(gain))};
    }
  }
  return {};
}

}  // namespace usher::simulation
