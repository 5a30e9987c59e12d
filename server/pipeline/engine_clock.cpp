#include "server/pipeline/engine_clock.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace usher::server {
namespace {

constexpr Duration kLongestLeap = std::chrono::days(365);
// A machine that has lost its time says 1970, 2000 or the like.
constexpr Instant kEarliestWallTime = std::chrono::sys_days(std::chrono::year(2020) / 1 / 1);

}  // namespace

EngineClock::EngineClock(const Clock& clock, Instant last_decided_at) : clock_(clock) {
  restart(std::nullopt, last_decided_at);
}

Instant EngineClock::read() {
  const std::chrono::nanoseconds boot = clock_.boot();
  const Instant wall = clock_.wall();
  const std::chrono::nanoseconds elapsed = boot - std::exchange(boot_, boot);
  run_ += elapsed;

  // Cut down first, because a skew of centuries overflows as nanoseconds.
  const std::chrono::nanoseconds wanted = std::clamp(wall - time(), -kMaxDuration, kMaxDuration);
  run_ += std::clamp(wanted, -elapsed / kSlewDivisor, elapsed / kSlewDivisor);
  skew_ = wall - time();
  if (std::chrono::abs(skew_) <= kLargestSlewedSkew) started_behind_ = false;

  const Instant wall_at_boot = wall - std::chrono::floor<Duration>(boot);
  if (std::chrono::abs(wall_at_boot - wall_at_boot_) > kLargestSlewedSkew) {
    wall_at_boot_ = wall_at_boot;
    wall_set_at_ = boot;
  }
  return time();
}

std::optional<EngineClock::Move> EngineClock::move_if_due() {
  if (std::chrono::abs(skew_) <= kLargestSlewedSkew || boot_ - wall_set_at_ < kPatience) return {};
  const Instant from = time();
  const Instant to = from + skew_;
  latest_ = std::max(latest_, from);
  if (to < kEarliestWallTime || to - latest_ > kLongestLeap) return {};
  start_ += std::exchange(skew_, {});
  return Move{from, to, std::exchange(started_behind_, false) && to > from};
}

void EngineClock::restart(std::optional<Duration> offset, Instant last_decided_at) {
  boot_ = wall_set_at_ = clock_.boot();
  run_ = {};
  const Instant wall = clock_.wall();
  wall_at_boot_ = wall - std::chrono::floor<Duration>(boot_);
  started_behind_ = !offset && wall < last_decided_at;
  start_ = std::max(offset ? Instant(std::chrono::floor<Duration>(boot_) + *offset) : wall,
                    last_decided_at);
}

Result<void> check_clock(Instant wall, Instant last_decided_at) {
  if (last_decided_at == Instant() || wall - last_decided_at <= kLongestLeap) return {};
  return Error{fmt::format(
      "the clock says {}, more than a year after the last decision at {}; set the clock or, if it "
      "is right, start with --accept-clock",
      format_instant(wall), format_instant(last_decided_at))};
}

}  // namespace usher::server
