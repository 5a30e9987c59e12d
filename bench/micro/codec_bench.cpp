#include <benchmark/benchmark.h>

#include "bench/micro/box_office.hpp"

namespace usher::bench {
namespace {

msg::Request sample_lock() { return Sale(1, 1, 100, 1).request({Action::lock}, 1); }

msg::Reply sample_grant() {
  msg::Reply reply = BoxOffice(1, 100).expect({Action::lock});
  reply.id = 1;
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

}  // namespace
}  // namespace usher::bench
