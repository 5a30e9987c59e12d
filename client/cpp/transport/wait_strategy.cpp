#include "client/cpp/transport/wait_strategy.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <thread>

#include <poll.h>

namespace usher::client {
namespace {

WaitStrategy blocking_strategy;
thread_local WaitStrategy* threads_strategy = &blocking_strategy;

}  // namespace

WaitStrategy& WaitStrategy::current() { return *threads_strategy; }

void WaitStrategy::use_on_this_thread(WaitStrategy& strategy) { threads_strategy = &strategy; }

bool WaitStrategy::until_ready(int fd, bool for_writing, Deadline deadline) {
  pollfd watched{fd, static_cast<short>(for_writing ? POLLIN | POLLOUT : POLLIN), 0};
  while (true) {
    const std::int64_t left_ms =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now()).count();
    const int timeout_ms = static_cast<int>(std::clamp<std::int64_t>(left_ms, 0, INT_MAX));
    const int ready = ::poll(&watched, 1, timeout_ms);
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

void WaitStrategy::until(Deadline deadline) { std::this_thread::sleep_until(deadline); }

}  // namespace usher::client
