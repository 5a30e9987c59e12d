// Threads for work that blocks, started as they are needed. A request has at most one job at a
// time, so the limit on requests bounds the queue. Thread-safe.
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
  // `niceness` is added to that of its threads, so that they yield a busy core to the others.
  explicit WorkerPool(std::size_t most_threads, int niceness = 0)
      : most_threads_(most_threads), niceness_(niceness) {}
  ~WorkerPool() { finish(); }

  // The job must not throw.
  void submit(std::function<void()> job);
  // For a fiber, which is suspended until the job has run.
  void run(const std::function<void()>& job);
  // Runs what is queued, and ends the threads. Nothing may be submitted meanwhile or after.
  void finish();

 private:
  void work();

  std::size_t most_threads_;
  int niceness_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_threads_ = 0;
  bool is_finishing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace usher::web
