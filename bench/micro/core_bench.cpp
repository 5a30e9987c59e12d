// Each runs a fixed million times, because the cost depends on how many orders there are.
#include <benchmark/benchmark.h>

#include "bench/micro/box_office.hpp"

namespace usher::bench {
namespace {

constexpr int kCoreOrders = 1'000'000;

void core_lock(benchmark::State& state) {
  BoxOffice office(kCoreOrders / 50'000);
  OrderNumber order = 0;
  for ([[maybe_unused]] auto turn : state) {
    office.records.clear();
    office.expect({Action::lock, order, order});
    ++order;
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(core_lock)->Iterations(kCoreOrders);

void core_refused_lock(benchmark::State& state) {
  BoxOffice office(1);
  office.lock_every_pair();
  SeededRandom random(1);
  OrderNumber order = office.sale.pairs();
  for ([[maybe_unused]] auto turn : state) {
    const auto pair = static_cast<Pair>(random.below(office.sale.pairs()));
    office.expect({Action::lock, order++, pair}, msg::Status::seat_taken);
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(core_refused_lock)->Iterations(kCoreOrders);

void core_lock_and_release(benchmark::State& state) {
  BoxOffice office(1);
  OrderNumber order = 0;
  for ([[maybe_unused]] auto turn : state) {
    office.records.clear();
    office.expect({Action::lock, order, order % office.sale.pairs()});
    office.expect({Action::release, order++});
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(core_lock_and_release)->Iterations(kCoreOrders);

}  // namespace
}  // namespace usher::bench
