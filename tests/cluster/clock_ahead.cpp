// Preloaded into a process, puts its wall clock an hour ahead. libfaketime would do, but it hangs
// beside jemalloc, which reads the clock while both are starting.

#include <ctime>

#include <sys/syscall.h>
#include <unistd.h>

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const long outcome = ::syscall(SYS_clock_gettime, clock, time);
  if (outcome == 0 && clock == CLOCK_REALTIME) time->tv_sec += 3600;
  return static_cast<int>(outcome);
}
