#include "base/clock.hpp"

#include <ctime>
#include <thread>

namespace usher {

Instant SystemClock::wall() const {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

std::chrono::nanoseconds SystemClock::boot() const {
  timespec now{};
  USHER_CHECK(::clock_gettime(CLOCK_BOOTTIME, &now) == 0);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

void SystemClock::sleep_for(std::chrono::nanoseconds pause) { std::this_thread::sleep_for(pause); }

}  // namespace usher
