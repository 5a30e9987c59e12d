#include "web/dispatch/worker_pool.hpp"

#include <utility>

namespace usher::web {

WorkerPool::WorkerPool(std::size_t workers, std::size_t most_queued) : most_queued_(most_queued) {
  while (threads_.size() < workers) threads_.emplace_back([this] { work(); });
}

bool WorkerPool::submit(std::function<void()> job) {
  {
    const std::scoped_lock lock(mutex_);
    if (is_finishing_ || jobs_.size() >= most_queued_) return false;
    jobs_.push_back(std::move(job));
  }
  wake_.notify_one();
  return true;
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
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return is_finishing_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace usher::web
