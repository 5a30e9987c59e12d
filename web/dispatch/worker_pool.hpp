// Threads for work that blocks, behind a queue of bounded length. Thread-safe.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace usher::web {

class WorkerPool {
 public:
  WorkerPool(std::size_t workers, std::size_t most_queued) : most_queued_(most_queued) {
    while (threads_.size() < workers) threads_.emplace_back([this] { work(); });
  }

  ~WorkerPool() { finish(); }

  // False if the queue is full or the pool has finished. The job must not throw.
  bool submit(std::function<void()> job) {
    {
      const std::scoped_lock lock(mutex_);
      if (is_finishing_ || jobs_.size() >= most_queued_) return false;
      jobs_.push_back(std::move(job));
    }
    wake_.notify_one();
    return true;
  }

  // Runs what is queued, and ends the threads.
  void finish() {
    {
      const std::scoped_lock lock(mutex_);
      is_finishing_ = true;
    }
    wake_.notify_all();
    threads_.clear();
  }

 private:
  void work() {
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

  std::size_t most_queued_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  bool is_finishing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace usher::web
