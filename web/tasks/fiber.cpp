#include "web/tasks/fiber.hpp"

#include <algorithm>
#include <utility>

#include <boost/context/protected_fixedsize_stack.hpp>

#include "base/check.hpp"

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define USHER_WITH_ASAN(...) __VA_ARGS__
#else
#define USHER_WITH_ASAN(...)
#endif

#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define USHER_WITH_TSAN(...) __VA_ARGS__
#else
#define USHER_WITH_TSAN(...)
#endif

namespace usher::web {
namespace {

namespace fcontext = boost::context::detail;

// Only the pages that a job touches take memory, and a lock touches a few. Below is a guard page.
constexpr std::size_t kFiberStackBytes = std::size_t{1} << 20;

thread_local Fiber* running_fiber = nullptr;

[[maybe_unused]] void* bottom_of(const boost::context::stack_context& stack) {
  return static_cast<char*>(stack.sp) - stack.size;
}

}  // namespace

Fiber::Fiber(FiberPool& pool)
    : pool_(pool),
      stack_(boost::context::protected_fixedsize_stack(kFiberStackBytes).allocate()),
      own_(fcontext::make_fcontext(stack_.sp, stack_.size, enter)) {
  USHER_WITH_TSAN(own_in_sanitizer_ = __tsan_create_fiber(0));
}

// Between jobs nothing on the stack needs destroying.
Fiber::~Fiber() {
  USHER_WITH_TSAN(__tsan_destroy_fiber(own_in_sanitizer_));
  USHER_WITH_ASAN(__asan_unpoison_memory_region(bottom_of(stack_), stack_.size));
  boost::context::protected_fixedsize_stack().deallocate(stack_);
}

Fiber& Fiber::current() {
  USHER_CHECK(running_fiber != nullptr);
  return *running_fiber;
}

void Fiber::enter(fcontext::transfer_t from) {
  Fiber& self = *static_cast<Fiber*>(from.data);
  USHER_WITH_ASAN(
      __sanitizer_finish_switch_fiber(nullptr, &self.caller_stack_, &self.caller_stack_bytes_));
  self.caller_ = from.fctx;
  while (true) {
    std::exchange(self.job_, nullptr)();
    self.pool_.idle_.emplace_back(&self);
    self.suspend();
  }
}

void Fiber::suspend() {
  [[maybe_unused]] void* frames = nullptr;
  USHER_WITH_ASAN(__sanitizer_start_switch_fiber(&frames, caller_stack_, caller_stack_bytes_));
  const Context to = caller_;
  USHER_WITH_TSAN(__tsan_switch_to_fiber(caller_in_sanitizer_, 0));
  const Context from = fcontext::jump_fcontext(to, nullptr).fctx;
  USHER_WITH_ASAN(__sanitizer_finish_switch_fiber(frames, &caller_stack_, &caller_stack_bytes_));
  caller_ = from;
}

void Fiber::resume() {
  Fiber* const outer = std::exchange(running_fiber, this);
  [[maybe_unused]] void* frames = nullptr;
  USHER_WITH_ASAN(__sanitizer_start_switch_fiber(&frames, bottom_of(stack_), stack_.size));
  const Context to = own_;
  USHER_WITH_TSAN(caller_in_sanitizer_ = __tsan_get_current_fiber());
  USHER_WITH_TSAN(__tsan_switch_to_fiber(own_in_sanitizer_, 0));
  const Context from = fcontext::jump_fcontext(to, this).fctx;
  USHER_WITH_ASAN(__sanitizer_finish_switch_fiber(frames, nullptr, nullptr));
  own_ = from;
  running_fiber = outer;
}

void Fiber::wake() {
  pool_.post([this] { resume(); });
}

void FiberPool::start(std::function<void()> job) {
  if (idle_.empty()) idle_.push_back(std::make_unique<Fiber>(*this));
  Fiber* const fiber = idle_.back().release();
  idle_.pop_back();
  fewest_idle_ = std::min(fewest_idle_, idle_.size());
  fiber->job_ = std::move(job);
  fiber->resume();
}

void FiberPool::trim() {
  // A few at a time, since a burst may well come again.
  const auto unneeded = static_cast<std::ptrdiff_t>(fewest_idle_ / 8);
  idle_.erase(idle_.begin(), idle_.begin() + unneeded);
  fewest_idle_ = idle_.size();
}

}  // namespace usher::web
