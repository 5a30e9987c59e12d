// Each request runs on a fiber: a stack of its own on a network thread. Its handler is written as
// if it blocked, and while it waits for the engine the thread serves others. A fiber never moves to
// another thread. It must not suspend while it holds a mutex, or inside a `catch`.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/stack_context.hpp>

namespace usher::web {

class FiberPool;

class Fiber {
 public:
  explicit Fiber(FiberPool& pool);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  // The caller's, who must be on one.
  static Fiber& current();

  // On the fiber: returns after one `resume` or `wake`.
  void suspend();
  // On its thread, while it is suspended: runs it until it suspends again or its job ends.
  void resume();
  // From any thread, even just before it suspends: has its own thread resume it.
  void wake();

 private:
  friend class FiberPool;
  using Context = boost::context::detail::fcontext_t;

  [[noreturn]] static void enter(boost::context::detail::transfer_t from);

  FiberPool& pool_;
  std::function<void()> job_;
  boost::context::stack_context stack_;
  Context own_;
  Context caller_ = nullptr;

  // Sanitizers must be told of each change of stack, and boost::context::fiber does not do that.
  [[maybe_unused]] const void* caller_stack_ = nullptr;
  [[maybe_unused]] std::size_t caller_stack_bytes_ = 0;
  [[maybe_unused]] void* own_in_sanitizer_ = nullptr;
  [[maybe_unused]] void* caller_in_sanitizer_ = nullptr;
};

// One thread's fibers, which are kept between jobs. All jobs must end before it does.
class FiberPool {
 public:
  // Has the pool's thread call the function soon, outside any fiber. Thread-safe.
  using Post = std::function<void(std::function<void()>)>;

  explicit FiberPool(Post post) : post_(std::move(post)) {}

  // Runs the job until it first suspends. It must not throw.
  void start(std::function<void()> job);
  void post(std::function<void()> step) const { post_(std::move(step)); }
  // Frees some of the stacks that no job has needed since the last call.
  void trim();

 private:
  friend class Fiber;

  Post post_;
  // The last is the latest used. A fiber with a job owns itself.
  std::vector<std::unique_ptr<Fiber>> idle_;
  std::size_t fewest_idle_ = 0;
};

}  // namespace usher::web
