#pragma once

#include <cstdint>

#include "base/random.hpp"
#include "bench/sale.hpp"
#include "engine/engine.hpp"

namespace usher::bench {

// An engine that has a sale set up, driven with no server around it. Its time stands still.
class BoxOffice {
 public:
  explicit BoxOffice(std::uint32_t showings, std::uint32_t seats = 100'000)
      : sale(1, 1, seats, showings) {
    sale.set_start(context_.now + std::chrono::days(1));
    expect({Action::import_plan});
    for (Pair pair = 0; pair < sale.pairs(); pair += sale.pairs_per_showing()) {
      expect({.action = Action::add_showing, .pair = pair});
    }
  }

  // Checks the status, so that a benchmark cannot quietly time the wrong path.
  const msg::Reply& expect(const Task& task, msg::Status status = msg::Status::ok) {
    const msg::Reply& reply = core.handle(sale.request(task, 1), context_, records);
    USHER_CHECK(reply.status == status);
    return reply;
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

}  // namespace usher::bench
