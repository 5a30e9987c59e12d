#include "tests/engine/box_office.hpp"

namespace usher::engine {

void BoxOffice::SetUp() {
  ASSERT_EQ(send(hall()).status, Status::ok);
  add_showing("gala");
}

void BoxOffice::TearDown() {
  const auto expect_sound = [](const Result<void>& result) {
    EXPECT_TRUE(result) << result.error().message;
  };
  expect_sound(check_invariants(engine->state()));
  const std::uint64_t live = state_hash(engine->state());

  const StatePtr loaded = make_state(3);
  expect_sound(save_state(engine->state(),
                          [&](ByteView chunk) { return load_state_chunk(*loaded, chunk); }));
  expect_sound(check_invariants(*loaded));
  EXPECT_EQ(state_hash(*loaded), live);

  restart();
  EXPECT_EQ(state_hash(engine->state()), live);
}

const msg::Reply& BoxOffice::handle(const msg::Request& request) {
  return engine->handle(request, context, journal);
}

msg::ImportPlan BoxOffice::hall(std::uint32_t seats, std::uint32_t floor_places) {
  msg::ImportPlan plan{.name = "hall", .areas = {{.name = "floor", .capacity = floor_places}}};
  for (std::uint32_t index = 0; index < seats; ++index) {
    const std::uint32_t row_index = index / 10;
    const std::string row = row_index < 26 ? std::string(1, static_cast<char>('A' + row_index))
                                           : std::to_string(row_index);
    const std::string number = std::to_string(index % 10 + 1);
    plan.seats.push_back({.id = row,
                          .row = row,
                          .number = number,
                          .x = static_cast<float>(index % 10),
                          .y = static_cast<float>(row_index),
                          .joins_next = index % 10 < 9 && index + 1 < seats});
    plan.seats.back().id += "-" + number;
  }
  return plan;
}

msg::AddShowing BoxOffice::showing(const std::string& name, std::vector<msg::Setting> settings) {
  return {.name = name,
          .plan = "hall",
          .starts_at = to_ms(testing::kTestEpoch + 240h),
          .prices = {{.amount = 4500}},
          .currency = "CNY",
          .settings = std::move(settings)};
}

void BoxOffice::add_showing(const std::string& name, std::vector<msg::Setting> settings) {
  ASSERT_EQ(send(showing(name, std::move(settings)))->name, name);
}

msg::Item BoxOffice::seats(Seats indexes, const std::string& in) {
  return {.showing = in, .seats = std::move(indexes)};
}

msg::Item BoxOffice::floor(std::uint32_t quantity, const std::string& in) {
  return {.showing = in, .area = "floor", .quantity = quantity};
}

msg::Lock BoxOffice::lock_of(const std::string& buyer, std::vector<msg::Item> items) {
  return {.order = random.uuid(), .buyer = buyer, .items = std::move(items)};
}

Uuid BoxOffice::lock(const std::string& buyer, std::vector<msg::Item> items) {
  return send(lock_of(buyer, std::move(items)))->order;
}

Uuid BoxOffice::buy(const std::string& buyer, std::vector<msg::Item> items,
                    const std::string& payment) {
  const auto locked = send(lock_of(buyer, std::move(items)));
  return send(msg::Sell{locked->order, payment, locked->total})->order;
}

void BoxOffice::wait(Duration duration) {
  jump(duration);
  while (engine->advance(context, journal) == context.now) {
  }
}

void BoxOffice::restart() {
  StatePtr state = make_state(2);
  const auto replayed = replay(*state, 1, journal);
  ASSERT_TRUE(replayed) << replayed.error().message;
  engine = std::make_unique<Engine>(std::move(state));
}

}  // namespace usher::engine
