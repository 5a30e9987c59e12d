// Rebuilds a state of a million live orders. The items are orders.
#include <vector>

#include <benchmark/benchmark.h>

#include "bench/micro/box_office.hpp"

namespace usher::bench {
namespace {

void time_rebuilding(benchmark::State& state, const BoxOffice& office, const auto& rebuild) {
  for ([[maybe_unused]] auto turn : state) {
    engine::StatePtr rebuilt = engine::make_state(2);
    rebuild(*rebuilt);
    state.PauseTiming();
    USHER_CHECK(engine::summarize(*rebuilt).orders == office.sale.pairs());
    rebuilt.reset();
    state.ResumeTiming();
  }
  state.SetItemsProcessed(state.iterations() * office.sale.pairs());
}

void replay_records(benchmark::State& state) {
  BoxOffice office(20);
  office.lock_every_pair();
  time_rebuilding(state, office, [&](engine::State& rebuilt) {
    USHER_CHECK(engine::replay(rebuilt, 1, office.records).ok());
  });
}
BENCHMARK(replay_records)->Iterations(3)->Unit(benchmark::kMillisecond);

void replay_snapshot(benchmark::State& state) {
  BoxOffice office(20);
  office.lock_every_pair();
  std::vector<Bytes> chunks;
  const auto keep = [&](ByteView chunk) {
    chunks.emplace_back(chunk.begin(), chunk.end());
    return Result<void>();
  };
  USHER_CHECK(engine::save_state(office.core.state(), keep).ok());
  time_rebuilding(state, office, [&](engine::State& rebuilt) {
    for (const Bytes& chunk : chunks) USHER_CHECK(engine::load_state_chunk(rebuilt, chunk).ok());
  });
}
BENCHMARK(replay_snapshot)->Iterations(3)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace usher::bench
