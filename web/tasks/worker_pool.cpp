#include "web/tasks/worker_pool.hpp"

#include <utility>

#include <sys/resource.h>

#include "web/tasks/fiber.hpp"

namespace usher::web {

void WorkerPool::submit(std::function<void()> job) {
  {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    if (jobs_.size() > idle_threads_ && threads_.size() < most_threads_) {
      threads_.emplace_back([this] { work(); });
    }
  }
  wake_.notify_one();
}

void WorkerPool::run(const std::function<void()>& job) {
  Fiber& fiber = Fiber::current();
  submit([&job, &fiber] {
    job();
    fiber.wake();
  });
  fiber.suspend();
}

void WorkerPool::finish() {
  {
    const std::scoped_lock lock(mutex_);
    is_finishing_ = true;
  }
  wake_.notify_all();
  threads_.clear();
}

void WorkerPool::work() {
  // On Linux this is the calling thread's alone.
  if (niceness_ != 0) ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + niceness_);
  while (true) {
    std::unique_lock lock(mutex_);
    ++idle_threads_;
    wake_.wait(lock, [&] { return is_finishing_ || !jobs_.empty(); });
    --idle_threads_;
    if (jobs_.empty()) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace usher::web
