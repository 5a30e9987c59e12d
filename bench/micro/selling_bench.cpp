// Whether a lock costs more among many vouchers, or beside a long waiting list.

#include <algorithm>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "base/random.hpp"
#include "engine/engine.hpp"

namespace usher::bench {
namespace {

// A showing of 10,000 seats, of which no two are side by side.
class SingleSeats {
 public:
  static constexpr std::uint32_t kSeats = 10'000;

  SingleSeats() {
    msg::ImportPlan plan{.name = "hall"};
    for (std::uint32_t seat = 0; seat < kSeats; ++seat)
      plan.seats.push_back({std::to_string(seat)});
    send(plan);
    send(msg::AddShowing{.name = "gala",
                         .plan = "hall",
                         .starts_at = to_ms(context_.now + std::chrono::days(1)),
                         .prices = {{"", 4500}},
                         .settings = {{"offer_time", "1h"}}});
  }

  const msg::Reply& send(msg::Operation operation) {
    records_.clear();
    const msg::Reply& reply = engine_.handle({1, std::move(operation)}, context_, records_);
    USHER_CHECK(reply.status == msg::Status::ok);
    return reply;
  }

  // The release frees a seat, so the next lock has to ask the waiting list first.
  void lock_and_release(const std::string& voucher = {}) {
    const Uuid order = random.uuid();
    const auto seat = static_cast<std::uint32_t>(random.below(kSeats));
    send(msg::Lock{.order = order, .buyer = "li", .items = {{"gala", {seat}}}, .voucher = voucher});
    send(msg::Release{order, "li"});
  }

  SeededRandom random{1};

 private:
  engine::Context context_{.now = instant_from_ms(1'800'000'000'000), .random = random};
  engine::Engine engine_{engine::make_state(1)};
  Bytes records_;
};

constexpr int kSellingRounds = 200'000;

void selling_among_vouchers(benchmark::State& state) {
  SingleSeats hall;
  std::vector<std::string> codes;
  while (std::ssize(codes) < state.range(0)) {
    const auto count = static_cast<std::uint32_t>(
        std::min<std::int64_t>(state.range(0), engine::kMaxVouchersPerBatch));
    const msg::Reply& reply = hall.send(
        msg::GenerateVouchers{.batch = hall.random.uuid(), .count = count, .off_share = 1000});
    std::ranges::copy(std::get<msg::VoucherBatch>(reply.body).codes, std::back_inserter(codes));
  }
  // Codes are random, so taking them in turn spares only the benchmark's own list a cache miss.
  std::size_t next = 0;
  for ([[maybe_unused]] auto turn : state) hall.lock_and_release(codes[next++ % codes.size()]);
}
BENCHMARK(selling_among_vouchers)->Arg(10)->Arg(1'000'000)->Iterations(kSellingRounds);

void selling_beside_waitlist(benchmark::State& state) {
  SingleSeats hall;
  for (std::uint32_t buyer = 0; buyer < state.range(0); ++buyer) {
    hall.send(msg::JoinWaitlist{"gala", std::to_string(buyer), 2 + buyer % 5});
  }
  for ([[maybe_unused]] auto turn : state) hall.lock_and_release();
}
BENCHMARK(selling_beside_waitlist)->Arg(0)->Arg(10)->Arg(100'000)->Iterations(kSellingRounds);

}  // namespace
}  // namespace usher::bench
