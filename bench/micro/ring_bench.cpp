// The argument is how many slots are published at once. The items are slots.
#include <cstdint>
#include <thread>

#include <benchmark/benchmark.h>

#include "base/threads/ring.hpp"

namespace usher::bench {
namespace {

using NumberRing = Ring<std::uint64_t>;

void fill_slots(NumberRing::Cursor& writer, std::size_t count) {
  while (writer.available() < count) std::this_thread::yield();
  for (std::size_t slot = 0; slot < count; ++slot) writer[slot] = writer.position() + slot;
  writer.advance(count);
  writer.publish();
}

bool drain_slots(NumberRing::Cursor& reader) {
  const std::size_t count = reader.available();
  for (std::size_t slot = 0; slot < count; ++slot) {
    USHER_CHECK(reader[slot] == reader.position() + slot);
  }
  reader.advance(count);
  return reader.publish();
}

void ring_one_thread(benchmark::State& state) {
  NumberRing ring(4096);
  NumberRing::Cursor writer(ring, 0);
  NumberRing::Cursor reader(ring, 1);
  for ([[maybe_unused]] auto turn : state) {
    fill_slots(writer, state.range());
    drain_slots(reader);
  }
  state.SetItemsProcessed(state.iterations() * state.range());
}
BENCHMARK(ring_one_thread)->Arg(1)->Arg(64);

void ring_two_threads(benchmark::State& state) {
  NumberRing ring(4096);
  NumberRing::Cursor writer(ring, 0);
  const std::jthread consumer([&](const std::stop_token& stop) {
    NumberRing::Cursor reader(ring, 1);
    while (!stop.stop_requested()) {
      if (!drain_slots(reader)) std::this_thread::yield();
    }
  });
  for ([[maybe_unused]] auto turn : state) fill_slots(writer, state.range());
  state.SetItemsProcessed(state.iterations() * state.range());
}
BENCHMARK(ring_two_threads)->Arg(1)->Arg(64)->UseRealTime();

}  // namespace
}  // namespace usher::bench
