#include "server/engine_clock.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace usher::server {

EngineClock::EngineClock(const Clock& clock, Instant last_decided_at)
    : clock_(clock), start_(std::max(clock.wall(), last_decided_at)), boot_(clock.boot()) {}

Instant EngineClock::read() {
  const std::chrono::nanoseconds boot = clock_.boot();
  const Instant wall = clock_.wall();
  const std::chrono::nanoseconds elapsed = boot - std::exchange(boot_, boot);
  run_ += elapsed;

  // Cut down first, because a skew of centuries overflows as nanoseconds.
  const std::chrono::nanoseconds wanted = std::clamp(wall - time(), -kMaxDuration, kMaxDuration);
  run_ += std::clamp(wanted, -elapsed / kSlewDivisor, elapsed / kSlewDivisor);
  skew_ = wall - time();
  return time();
}

void EngineClock::restart(std::optional<Duration> offset, Instant last_decided_at) {
  boot_ = clock_.boot();
  run_ = {};
  start_ = std::max(offset ? Instant(std::chrono::floor<Duration>(boot_) + *offset) : clock_.wall(),
                    last_decided_at);
}

Result<void> check_clock(Instant wall, Instant last_decided_at) {
  if (last_decided_at == Instant() || wall - last_decided_at <= std::chrono::days(365)) return {};
  return Error{fmt::format(
      "the clock says {}, more than a year after the last decision at {}; set the clock or, if it "
      "is right, start with --accept-clock",
      format_instant(wall), format_instant(last_decided_at))};
}

}  // namespace usher::server
