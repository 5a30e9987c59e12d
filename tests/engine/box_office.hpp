// The fixture of the engine's tests: an engine, a clock, and a journal in memory.
#pragma once

#include <chrono>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/money.hpp"
#include "engine/engine.hpp"
#include "schemas/cpp/enums.hpp"
#include "tests/support/fake_clock.hpp"

namespace usher::msg {
inline void PrintTo(Status value, std::ostream* out) { *out << name_of(value); }
inline void PrintTo(OrderState value, std::ostream* out) { *out << name_of(value); }
inline void PrintTo(RefundReason value, std::ostream* out) { *out << name_of(value); }
}  // namespace usher::msg

namespace usher::engine {

using namespace std::chrono_literals;
using msg::OrderState;
using msg::RefundReason;
using msg::Status;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

template <class Answer>
struct Outcome {
  Status status{};
  Answer answer;
  msg::Refusal refusal;

  const Answer* operator->() const {
    EXPECT_EQ(status, Status::ok) << refusal.message;
    return &answer;
  }
};

// It starts with the plan "hall" (rows A to D of ten seats, and the area "floor" with four places)
// and the showing "gala" at 45.00 CNY a ticket. Every test ends by checking the invariants, and
// that a replay and a snapshot both give the live state.
class BoxOffice : public ::testing::Test {
 protected:
  using Seats = std::vector<std::uint32_t>;

  void SetUp() override;
  void TearDown() override;

  template <class Op>
  Outcome<typename Op::Answer> send(const Op& operation) {
    const msg::Reply& reply = handle({.id = 1, .body = operation});
    if (reply.status != Status::ok) return {reply.status, {}, std::get<msg::Refusal>(reply.body)};
    return {reply.status, std::get<typename Op::Answer>(reply.body), {}};
  }

  static msg::ImportPlan hall(std::uint32_t seats = 40, std::uint32_t floor_places = 4);
  static msg::AddShowing showing(const std::string& name, std::vector<msg::Setting> settings = {});
  void add_showing(const std::string& name, std::vector<msg::Setting> settings = {});

  static msg::Item seats(Seats indexes, const std::string& in = "gala");
  static msg::Item floor(std::uint32_t quantity, const std::string& in = "gala");
  msg::Lock lock_of(const std::string& buyer, std::vector<msg::Item> items);
  // These expect to be granted, and return the order's id.
  Uuid lock(const std::string& buyer, std::vector<msg::Item> items);
  Uuid buy(const std::string& buyer, std::vector<msg::Item> items, const std::string& payment);

  OrderState state_of(const Uuid& order) { return send(msg::GetOrder{order})->state; }
  msg::Counts counts(const std::string& in = "gala") { return *send(msg::GetSeatMap{in})->counts; }
  std::vector<msg::Refund> refunds_due() { return send(msg::ListRefunds{})->refunds; }
  Sequence sequence() const { return summarize(engine->state()).sequence; }
  std::int64_t in_ms(Duration wait) const { return to_ms(context.now + wait); }

  // Lets time pass with the wheel turning.
  void wait(Duration duration);
  // Lets time pass before the wheel has had its turn.
  void jump(Duration duration) { context.now += duration; }
  // Starts a new engine from the journal.
  void restart();

  SeededRandom random{42};
  Context context{.now = testing::kTestEpoch, .random = random, .caller = "box-office"};
  Bytes journal;
  std::unique_ptr<Engine> engine = std::make_unique<Engine>(make_state(1));

 private:
  const msg::Reply& handle(const msg::Request& request);
};

}  // namespace usher::engine
