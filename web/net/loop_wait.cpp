#include "web/net/loop_wait.hpp"

#include <memory>
#include <utility>

#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/time.hpp"
#include "web/tasks/fiber.hpp"

namespace usher::web {
namespace {

using LoopExecutor = boost::asio::io_context::executor_type;
using LoopDescriptor = boost::asio::posix::basic_stream_descriptor<LoopExecutor>;
using LoopTimer = boost::asio::basic_waitable_timer<
    client::Deadline::clock, boost::asio::wait_traits<client::Deadline::clock>, LoopExecutor>;

}  // namespace

bool LoopWait::until_ready(int fd, bool for_writing, client::Deadline deadline) {
  while (true) {
    const client::Deadline now = client::Deadline::clock::now();
    const bool is_over = now >= deadline;
    // Asio may wake a wait for nothing. A reader finds that out, but one who connects would not.
    if (!is_over && suspend_on(fd, for_writing, deadline) && !for_writing) return true;
    if (WaitStrategy::until_ready(fd, for_writing, now)) return true;
    if (is_over) return false;
  }
}

void LoopWait::until(client::Deadline deadline) {
  Fiber& fiber = Fiber::current();
  LoopTimer timer(io_, deadline);
  timer.async_wait([&fiber](boost::system::error_code) { fiber.resume(); });
  fiber.suspend();
}

bool LoopWait::suspend_on(int fd, bool for_writing, client::Deadline deadline) {
  // The handlers that lose the race run after this call has returned.
  struct Race {
    Fiber* fiber = &Fiber::current();
    bool is_won_by_socket = false;
  };
  const auto race = std::make_shared<Race>();
  const auto finish = [&race](bool is_socket) {
    return [race, is_socket](boost::system::error_code error) {
      if (race->fiber == nullptr) return;
      race->is_won_by_socket = is_socket && !error;
      std::exchange(race->fiber, nullptr)->resume();
    };
  };

  // It is only borrowed, since a connection goes from thread to thread between its calls.
  LoopDescriptor socket(io_);
  boost::system::error_code error;
  error = socket.assign(fd, error);
  if (error) {
    constexpr Duration kPollingPause{1};
    until(client::deadline_in(kPollingPause));
    return false;
  }
  socket.async_wait(LoopDescriptor::wait_read, finish(true));
  if (for_writing) socket.async_wait(LoopDescriptor::wait_write, finish(true));
  LoopTimer timer(io_, deadline);
  timer.async_wait(finish(false));
  Fiber::current().suspend();
  socket.release();
  return race->is_won_by_socket;
}

}  // namespace usher::web
