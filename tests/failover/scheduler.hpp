// Simulated threads, which take turns on one real thread in an order that the seed fixes.
#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "base/random.hpp"
#include "web/tasks/fiber.hpp"

namespace usher::failover {

// True time, since the run began.
using Time = std::chrono::nanoseconds;

class Task;

// The tasks of one process, which are paused and killed together.
struct TaskGroup {
  Time paused_until{0};
};

// It must outlive its tasks.
class Scheduler {
 public:
  explicit Scheduler(Random& random) : random_(random) {}

  Time now() const { return now_; }
  Time up_to(Time most) { return Time(random_.below(most.count() + 1)); }

  // Outside any task: runs them until `is_done`, which is then the result, or for that long.
  bool run(Time longest, const std::function<bool()>& is_done = nullptr);
  // Outside any task: unwinds the stacks of the group's tasks, the newest first.
  void kill(const TaskGroup& group);

  // On a task, these two throw once it is killed. The first returns early if the task is rung.
  void wait(Time longest);
  // Outside a task, this runs the tasks meanwhile.
  void sleep(Time pause);
  // For destructors: if the task is killed, it returns.
  void await(const std::function<bool()>& is_done);

  Task& current() const { return *current_; }

 private:
  friend class Task;

  // A thread never wakes just on time, and so no loop can keep time from passing.
  Time soon_after(Time pause) { return now_ + pause + up_to(std::chrono::microseconds(100)); }
  void suspend_until(Time time);
  void throw_if_killed() const;

  Random& random_;
  Time now_{0};
  web::FiberPool fibers_{nullptr};
  std::vector<Task*> tasks_;
  Task* current_ = nullptr;
};

// Starts soon after it is made. Destroying it kills it.
class Task {
 public:
  Task(Scheduler& scheduler, const TaskGroup& group, std::function<void()> body);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  ~Task() { kill(); }

  // As a Doorbell's, a ring is remembered until the next wait.
  void ring();
  bool has_ended() const { return has_ended_; }

 private:
  friend class Scheduler;

  void resume();
  void kill();
  void end();

  Scheduler& scheduler_;
  const TaskGroup& group_;
  std::function<void()> body_;
  web::Fiber* fiber_ = nullptr;
  Time wakes_at_;
  bool is_listening_ = false;
  bool is_rung_ = false;
  bool is_killed_ = false;
  bool has_ended_ = false;
};

}  // namespace usher::failover
