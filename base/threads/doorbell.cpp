#include "base/threads/doorbell.hpp"

#include <algorithm>
#include <ctime>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace usher {
namespace {

void relax_processor() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace

// The futex is used directly because std::atomic::wait has no timeout.
void Doorbell::ring() {
  if (mark_rung()) ::syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
}

bool Doorbell::wait(std::chrono::nanoseconds timeout, std::chrono::nanoseconds spin) {
  using std::chrono::steady_clock;
  spin = std::min(spin, timeout);
  if (spin.count() > 0) {
    const auto until = steady_clock::now() + spin;
    while (state_.load(std::memory_order_relaxed) != kRung && steady_clock::now() < until) {
      relax_processor();
    }
  }
  if (timeout > spin && begin_sleep()) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(timeout - spin);
    const timespec pause{.tv_sec = seconds.count(), .tv_nsec = (timeout - spin - seconds).count()};
    ::syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, kAsleep, &pause, nullptr, 0);
  }
  return end_sleep();
}

}  // namespace usher
