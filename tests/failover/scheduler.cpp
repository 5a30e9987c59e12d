#include "tests/failover/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "base/check.hpp"

namespace usher::failover {
namespace {

struct Killed {};

}  // namespace

bool Scheduler::run(Time longest, const std::function<bool()>& is_done) {
  USHER_CHECK(current_ == nullptr);
  const Time end = now_ + longest;
  while (!is_done || !is_done()) {
    Task* next = nullptr;
    Time earliest = end;
    for (Task* task : tasks_) {
      if (const Time due = std::max(task->wakes_at_, task->group_.paused_until); due < earliest) {
        earliest = due;
        next = task;
      }
    }
    now_ = std::max(now_, earliest);
    if (next == nullptr) return false;
    next->resume();
  }
  return true;
}

void Scheduler::kill(const TaskGroup& group) {
  const auto is_member = [&](const Task* task) { return &task->group_ == &group; };
  while (true) {
    const auto newest = std::find_if(tasks_.rbegin(), tasks_.rend(), is_member);
    if (newest == tasks_.rend()) return;
    (*newest)->kill();
  }
}

void Scheduler::wait(Time longest) {
  throw_if_killed();
  Task& task = *current_;
  task.is_listening_ = true;
  suspend_until(soon_after(task.is_rung_ ? Time(0) : longest));
  task.is_listening_ = task.is_rung_ = false;
  throw_if_killed();
}

void Scheduler::sleep(Time pause) {
  if (current_ == nullptr) {
    run(pause);
    return;
  }
  throw_if_killed();
  suspend_until(soon_after(pause));
  throw_if_killed();
}

void Scheduler::await(const std::function<bool()>& is_done) {
  for (Time pause{0}; !is_done() && !current_->is_killed_; pause += std::chrono::microseconds(200))
    suspend_until(soon_after(pause));
}

void Scheduler::suspend_until(Time time) {
  current_->wakes_at_ = time;
  current_->fiber_->suspend();
}

void Scheduler::throw_if_killed() const {
  if (current_->is_killed_) throw Killed();
}

Task::Task(Scheduler& scheduler, const TaskGroup& group, std::function<void()> body)
    : scheduler_(scheduler),
      group_(group),
      body_(std::move(body)),
      wakes_at_(scheduler.soon_after({})) {
  scheduler_.tasks_.push_back(this);
}

void Task::ring() {
  if (std::exchange(is_rung_, true) || !is_listening_) return;
  wakes_at_ = std::min(wakes_at_, scheduler_.soon_after({}));
}

void Task::resume() {
  Task* const outer = std::exchange(scheduler_.current_, this);
  if (fiber_ != nullptr) {
    fiber_->resume();
  } else {
    scheduler_.fibers_.start([this] {
      fiber_ = &web::Fiber::current();
      try {
        body_();
      } catch (const Killed&) {
        USHER_CHECK(is_killed_);
      }
      end();
    });
  }
  scheduler_.current_ = outer;
}

void Task::kill() {
  if (has_ended_) return;
  is_killed_ = true;
  fiber_ != nullptr ? resume() : end();
  USHER_CHECK(has_ended_);
}

void Task::end() {
  has_ended_ = true;
  std::erase(scheduler_.tasks_, this);
}

}  // namespace usher::failover
