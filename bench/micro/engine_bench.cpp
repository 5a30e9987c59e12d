// The engine and the codec, with no server around them.

#include <cstdint>
#include <vector>

#include <benchmark/benchmark.h>

#include "base/random.hpp"
#include "bench/sale.hpp"
#include "engine/engine.hpp"

namespace usher::bench {
namespace {

// An engine that has a sale set up, driven with no server around it. Its time stands still.
class SellingEngine {
 public:
  explicit SellingEngine(std::uint32_t showings, std::uint32_t seats = 100'000)
      : sale(1, 1, seats, showings) {
    sale.set_start(context_.now + std::chrono::days(1));
    expect({Action::import_plan});
    for (Pair pair = 0; pair < sale.pairs(); pair += sale.pairs_per_showing()) {
      expect({.action = Action::add_showing, .pair = pair});
    }
  }

  // Checks the status, so that a benchmark cannot quietly time the wrong path.
  ByteView expect(const Task& task, msg::Status status = msg::Status::ok) {
    const engine::ReplyFrame reply = core.respond(sale.request(task, 1), context_, records);
    USHER_CHECK(reply.status == status);
    return reply.frame;
  }

  void lock_every_pair() {
    for (Pair pair = 0; pair < sale.pairs(); ++pair) expect({Action::lock, pair, pair});
  }

  Sale sale;
  engine::Engine core{engine::make_state(1)};
  Bytes records;

 private:
  SeededRandom random_{1};
  engine::Context context_{.now = instant_from_ms(1'800'000'000'000), .random = random_};
};

msg::Request sample_lock() { return Sale(1, 1, 100, 1).request({Action::lock}, 1); }

msg::Reply sample_grant() {
  msg::Reply reply;
  USHER_CHECK(msg::decode_reply(SellingEngine(1, 100).expect({Action::lock}), reply).ok());
  return reply;
}

void codec_encode(benchmark::State& state, auto sample) {
  const auto message = sample();
  msg::Encoder encoder;
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(encoder.encode(message));
  state.counters["bytes"] = static_cast<double>(encoder.encode(message).size());
}

void codec_encode_request(benchmark::State& state) { codec_encode(state, sample_lock); }
BENCHMARK(codec_encode_request);

void codec_verify_request(benchmark::State& state) {
  msg::Encoder encoder;
  const ByteView frame = encoder.encode(sample_lock());
  for ([[maybe_unused]] auto turn : state) USHER_CHECK(msg::verify_request(frame).ok());
}
BENCHMARK(codec_verify_request);

void codec_decode_request(benchmark::State& state) {
  msg::Encoder encoder;
  const ByteView frame = encoder.encode(sample_lock());
  msg::RequestDecoder decoder;
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(&decoder.decode(frame));
}
BENCHMARK(codec_decode_request);

void codec_encode_reply(benchmark::State& state) { codec_encode(state, sample_grant); }
BENCHMARK(codec_encode_reply);

void codec_verify_and_decode_reply(benchmark::State& state) {
  msg::Encoder encoder;
  const ByteView frame = encoder.encode(sample_grant());
  msg::Reply reply;
  for ([[maybe_unused]] auto turn : state) USHER_CHECK(msg::decode_reply(frame, reply).ok());
}
BENCHMARK(codec_verify_and_decode_reply);

// Each of these runs a fixed million times, because the cost depends on how many orders there are.
constexpr int kCoreOrders = 1'000'000;

void core_lock(benchmark::State& state) {
  SellingEngine selling(kCoreOrders / 50'000);
  OrderNumber order = 0;
  for ([[maybe_unused]] auto turn : state) {
    selling.records.clear();
    selling.expect({Action::lock, order, order});
    ++order;
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(core_lock)->Iterations(kCoreOrders);

void core_refused_lock(benchmark::State& state) {
  SellingEngine selling(1);
  selling.lock_every_pair();
  SeededRandom random(1);
  OrderNumber order = selling.sale.pairs();
  for ([[maybe_unused]] auto turn : state) {
    const auto pair = static_cast<Pair>(random.below(selling.sale.pairs()));
    selling.expect({Action::lock, order++, pair}, msg::Status::seat_taken);
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(core_refused_lock)->Iterations(kCoreOrders);

void core_lock_and_release(benchmark::State& state) {
  SellingEngine selling(1);
  OrderNumber order = 0;
  for ([[maybe_unused]] auto turn : state) {
    selling.records.clear();
    selling.expect({Action::lock, order, order % selling.sale.pairs()});
    selling.expect({Action::release, order++});
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(core_lock_and_release)->Iterations(kCoreOrders);

// Rebuilds a state of a million live orders. The items are orders.
void time_rebuilding(benchmark::State& state, const SellingEngine& selling, const auto& rebuild) {
  for ([[maybe_unused]] auto turn : state) {
    engine::StatePtr rebuilt = engine::make_state(2);
    rebuild(*rebuilt);
    state.PauseTiming();
    USHER_CHECK(engine::summarize(*rebuilt).orders == selling.sale.pairs());
    rebuilt.reset();
    state.ResumeTiming();
  }
  state.SetItemsProcessed(state.iterations() * selling.sale.pairs());
}

void replay_records(benchmark::State& state) {
  SellingEngine selling(20);
  selling.lock_every_pair();
  time_rebuilding(state, selling, [&](engine::State& rebuilt) {
    USHER_CHECK(engine::replay(rebuilt, 1, selling.records).ok());
  });
}
BENCHMARK(replay_records)->Iterations(3)->Unit(benchmark::kMillisecond);

void replay_snapshot(benchmark::State& state) {
  SellingEngine selling(20);
  selling.lock_every_pair();
  std::vector<Bytes> chunks;
  const auto keep = [&](ByteView chunk) {
    chunks.emplace_back(chunk.begin(), chunk.end());
    return Result<void>();
  };
  USHER_CHECK(engine::save_state(selling.core.state(), keep).ok());
  time_rebuilding(state, selling, [&](engine::State& rebuilt) {
    for (const Bytes& chunk : chunks) USHER_CHECK(engine::load_state_chunk(rebuilt, chunk).ok());
  });
}
BENCHMARK(replay_snapshot)->Iterations(3)->Unit(benchmark::kMillisecond);

}  // namespace

}  // namespace usher::bench
