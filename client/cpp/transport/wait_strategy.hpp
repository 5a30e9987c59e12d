// How a thread's clients wait. This one blocks the thread. A program with an event loop gives its
// threads another, which runs other work meanwhile, and so has the same resends, routing and
// failover with no thread for each call. A client waits in no other way, but for PlanCache.
#pragma once

#include <functional>

#include "client/cpp/transport/socket.hpp"

namespace usher::client {

class WaitStrategy {
 public:
  virtual ~WaitStrategy() = default;

  // The calling thread's.
  static WaitStrategy& current();
  // It must outlive the thread's calls.
  static void use_on_this_thread(WaitStrategy& strategy);

  // Until there may be something to read or, if asked, there is room to write. False at the
  // deadline.
  virtual bool until_ready(int fd, bool for_writing, Deadline deadline);
  virtual void until(Deadline deadline);
  // For a call that can only block, such as looking up a name. It may run on another thread.
  virtual void until_done(const std::function<void()>& call) { call(); }
};

}  // namespace usher::client
