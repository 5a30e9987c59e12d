// Lets an ordinary Client run on a fiber of a network thread: where it would block, the fiber is
// suspended, and the thread's event loop watches the socket. For that thread's fibers only.
#pragma once

#include <boost/asio/io_context.hpp>

#include "client/cpp/transport/wait_strategy.hpp"
#include "web/tasks/worker_pool.hpp"

namespace usher::web {

class LoopWait final : public client::WaitStrategy {
 public:
  // Both must outlive it. The pool is for calls that can only block.
  LoopWait(boost::asio::io_context& io, WorkerPool& pool) : io_(io), pool_(pool) {}

  bool until_ready(int fd, bool for_writing, client::Deadline deadline) override;
  void until(client::Deadline deadline) override;
  void until_done(const std::function<void()>& call) override { pool_.run(call); }

 private:
  // True if the socket woke it, and not the deadline.
  bool suspend_on(int fd, bool for_writing, client::Deadline deadline);

  boost::asio::io_context& io_;
  WorkerPool& pool_;
};

}  // namespace usher::web
