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
  WorkerPool(std::size_t workers, std::size_t most_queued);
  ~WorkerPool() { finish(); }

  // False if the queue is full or the pool has finished. The job must not throw.
  bool submit(std::function<void()> job);
  // Runs what is queued, and ends the threads.
  void finish();

 private:
  void work();

  std::size_t most_queued_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  bool is_finishing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace usher::web
