#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "base/time.hpp"

namespace usher::cluster {

// Runs tasks that may block, on threads that it starts as they are needed. The caller bounds how
// many tasks wait. Destroying it drops those, and waits for the running ones. Thread-safe.
class ThreadPool {
 public:
  explicit ThreadPool(std::size_t most_threads) : most_threads_(most_threads) {}
  ~ThreadPool();

  void post(std::function<void()> task, Duration delay = {});
  // Whether a task is due and no thread is free for it.
  bool has_backlog() const;

 private:
  using Time = std::chrono::steady_clock;

  void work();

  const std::size_t most_threads_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::multimap<Time::time_point, std::function<void()>> tasks_;
  std::vector<std::thread> threads_;
  std::size_t busy_ = 0;
  bool stopping_ = false;
};

}  // namespace usher::cluster
