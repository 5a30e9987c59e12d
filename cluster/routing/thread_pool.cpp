#include "cluster/routing/thread_pool.hpp"

#include <system_error>
#include <utility>

#include "server/logging.hpp"

namespace usher::cluster {

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::post(std::function<void()> task, Duration delay) {
  const std::scoped_lock lock(mutex_);
  if (stopping_) return;
  tasks_.emplace(Time::now() + delay, std::move(task));
  changed_.notify_one();
  if (threads_.size() >= std::min(most_threads_, busy_ + tasks_.size())) return;
  try {
    threads_.emplace_back([this] { work(); });
  } catch (const std::system_error& error) {
    server::log_warning(std::string("cannot start another thread for routing: ") + error.what());
  }
}

bool ThreadPool::has_backlog() const {
  const std::scoped_lock lock(mutex_);
  return busy_ == most_threads_ && !tasks_.empty() && tasks_.begin()->first <= Time::now();
}

void ThreadPool::work() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (tasks_.empty()) {
      changed_.wait(lock);
    } else if (const Time::time_point due = tasks_.begin()->first; due > Time::now()) {
      changed_.wait_until(lock, due);
    } else {
      auto task = tasks_.extract(tasks_.begin());
      ++busy_;
      // This may have been the only thread that was watching the time.
      if (!tasks_.empty()) changed_.notify_one();
      lock.unlock();
      task.mapped()();
      task = {};
      lock.lock();
      --busy_;
    }
  }
}

}  // namespace usher::cluster
