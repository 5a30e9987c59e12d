// A million timers, spread over five minutes, in a wheel of the engine's size.
#include <benchmark/benchmark.h>

#include "base/random.hpp"
#include "engine/containers/timing_wheel.hpp"

namespace usher::bench {
namespace {

struct Timers {
  struct Timer {
    Instant deadline;
    engine::Links<Timer> timer;
  };
  static constexpr std::uint32_t kCount = 1'000'000;

  Timers() {
    while (records.size() < kCount) add(records.allocate());
  }

  void add(engine::Handle<Timer> handle) {
    records[handle].deadline = now + Duration(1 + random.below(300'000));
    wheel.add(records, handle);
  }

  void move(engine::Handle<Timer> handle) {
    wheel.cancel(records, handle);
    add(handle);
  }

  SeededRandom random{1};
  Instant now;
  engine::Slab<Timer> records;
  engine::TimingWheel<Timer> wheel{Duration(1), 1 << 20};
};

void wheel_move(benchmark::State& state) {
  Timers timers;
  for ([[maybe_unused]] auto turn : state) {
    timers.move({static_cast<std::uint32_t>(timers.random.below(Timers::kCount))});
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(wheel_move);

void wheel_fire_and_add(benchmark::State& state) {
  Timers timers;
  std::int64_t fired = 0;
  for ([[maybe_unused]] auto turn : state) {
    timers.now += Duration(1);
    std::uint32_t budget = UINT32_MAX;
    while (const auto due = timers.wheel.next_due(timers.records, timers.now, budget)) {
      timers.move(due);
      ++fired;
    }
  }
  state.SetItemsProcessed(fired);
}
BENCHMARK(wheel_fire_and_add);

}  // namespace
}  // namespace usher::bench
