#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class SettingTheClock : public BoxOffice {
 protected:
  void start_move(Duration by) {
    engine->move_clock(context.now, context.now + by, journal);
    context.serving_since = context.now += by;
  }
  void move(Duration by) {
    start_move(by);
    wait(0s);
  }
  void add_slot(const std::string& name, Duration starts_in, std::vector<msg::Setting> settings) {
    ASSERT_EQ(send(msg::AddShowing{.name = name,
                                   .plan = "hall",
                                   .starts_at = in_ms(starts_in),
                                   .settings = std::move(settings)})
                  .status,
              Status::ok);
  }
  Uuid book(const std::string& slot) {
    return send(msg::Book{random.uuid(), "li", {seats({0}, slot)}})->order;
  }
};

// The same stories, for a clock that was 8 hours fast and one that was 8 hours slow.
class EitherWay : public SettingTheClock, public ::testing::WithParamInterface<int> {
 protected:
  void put_clock_right() { move(GetParam() * 1h); }
};
INSTANTIATE_TEST_SUITE_P(Hours, EitherWay, ::testing::Values(-8, 8));

TEST_P(EitherWay, ALockKeepsTheTimeThatItHadLeft) {
  add_showing("play", {{"lock_time", "5m"}, {"max_lock_time", "7m"}, {"pay_time", "5m"}});
  const Uuid order = lock("li", {seats({0}), seats({0}, "play")});
  wait(3min);
  put_clock_right();
  EXPECT_EQ(send(msg::GetOrder{order})->expires_at, in_ms(2min));
  EXPECT_EQ(send(lock_of("wu", {seats({0})})).status, Status::seat_taken);
  EXPECT_EQ(send(msg::Renew{order, "li"})->expires_at, in_ms(4min));
  wait(4min - 1ms);
  EXPECT_EQ(counts().locked, 1);
  wait(1ms);
  EXPECT_EQ(counts().locked, 0);
}

TEST_P(EitherWay, ALockThatRanOutStaysOutAndCanStillBePaidLate) {
  const Uuid cleared = lock("li", {seats({0})});
  wait(20min);
  const Uuid overdue = lock("wu", {seats({1})});
  jump(20min);
  put_clock_right();
  EXPECT_EQ(state_of(cleared), OrderState::expired);
  EXPECT_EQ(state_of(overdue), OrderState::expired);
  EXPECT_EQ(send(msg::Sell{cleared, "late", 4500})->state, OrderState::sold);
  wait(62min);
  EXPECT_EQ(send(msg::GetOrder{overdue}).status, Status::unknown_order);
}

TEST_P(EitherWay, ANewPaymentFallsOnTheRightDay) {
  buy("li", {seats({0})}, "before");
  put_clock_right();
  buy("wu", {seats({1})}, "after");
  const auto listed = send(msg::ListPayments{.from_at = in_ms(-1h), .to_at = in_ms(1h)});
  ASSERT_THAT(listed->payments, SizeIs(1));
  EXPECT_EQ(listed->payments[0].payment, "after");
}

TEST_P(EitherWay, APauseAndARateLimitLastAsLongAsTheyWouldHave) {
  add_showing("play",
              {{"abandon_limit", "1"}, {"abandon_pause", "10m"}, {"locks_per_second", "1"}});
  wait(instant_from_ms(send(lock_of("tout", {seats({0}, "play")}))->expires_at) - context.now);
  wait(4min);
  lock("li", {seats({1}, "play")});
  put_clock_right();
  EXPECT_EQ(send(lock_of("li", {seats({2}, "play")})).refusal.retry_after_ms, 1000);
  EXPECT_EQ(send(lock_of("tout", {seats({3}, "play")})).refusal.retry_after_ms, 6 * 60'000);
  wait(6min);
  lock("tout", {seats({3}, "play")});
}

TEST_P(EitherWay, AWaitingRoomGoesOnAdmittingAndItsAdmissionsRunOut) {
  add_showing("tour", {{"admit_per_second", "1"}, {"admit_time", "10m"}});
  send(msg::JoinQueue{"tour", "li"});
  send(msg::JoinQueue{"tour", "wu"});
  put_clock_right();
  EXPECT_EQ(send(lock_of("wu", {seats({0}, "tour")})).status, Status::not_admitted);
  wait(2s);
  lock("wu", {seats({0}, "tour")});
  EXPECT_EQ(send(msg::GetQueuePlace{"tour", "li"})->expires_at, in_ms(10min - 2s));
  wait(10min);
  EXPECT_EQ(send(lock_of("li", {seats({1}, "tour")})).status, Status::not_admitted);
}

TEST_F(SettingTheClock, WhatOpenedTooEarlyClosesAgainAndWhatOpenedAtOnceStaysOpen) {
  msg::AddShowing launch = showing("launch");
  launch.opens_at = in_ms(-1h);
  EXPECT_EQ(send(launch)->state, msg::ShowingState::selling);
  add_slot("matinee", -3h, {});
  EXPECT_EQ(send(msg::GetShowing{"matinee"})->state, msg::ShowingState::ended);
  move(-8h);
  EXPECT_EQ(send(lock_of("li", {seats({0}, "launch")})).refusal.retry_after_ms, 7 * 3'600'000);
  lock("li", {seats({0}, "matinee")});
  lock("li", {seats({0}, "gala")});
}

TEST_F(SettingTheClock, CheckInFollowsTheSlotAndAnAbsenceKeepsItsLength) {
  add_slot("soon", 1min, {{"check_in_before", "10m"}, {"check_in_after", "30m"}});
  add_slot("any-time", 1min, {{"check_in_after", "30m"}, {"away_time", "20m"}});
  const Uuid soon = book("soon");
  const Uuid any_time = book("any-time");
  move(-8h);
  EXPECT_EQ(send(msg::CheckIn{soon, "li"}).status, Status::too_early);
  EXPECT_EQ(send(msg::CheckIn{any_time, "li"})->state, OrderState::checked_in);
  send(msg::StepOut{any_time, "li", 2});
  move(8h);
  EXPECT_EQ(send(msg::GetOrder{any_time})->expires_at, in_ms(20min));
  EXPECT_EQ(send(msg::CheckIn{soon, "li"})->state, OrderState::checked_in);
}

TEST_F(SettingTheClock, NobodyIsANoShowForAWindowThatTheClockSkipped) {
  add_slot("slot", 1h,
           {{"check_in_after", "30m"}, {"no_show_limit", "1"}, {"no_show_pause", "3d"}});
  const Uuid order = book("slot");
  move(8h);
  EXPECT_EQ(state_of(order), OrderState::completed);
  move(-8h);
  book("slot");
}

TEST_F(SettingTheClock, ABanEndsAtItsDateUnlessItWasLifted) {
  for (const char* buyer : {"tout", "li"}) send(msg::AddBan{.buyer = buyer, .until_at = in_ms(1h)});
  move(8h);
  send(msg::LiftBan{.buyer = "li"});
  move(-8h);
  EXPECT_EQ(send(lock_of("tout", {seats({0})})).status, Status::banned);
  lock("li", {seats({0})});
}

TEST_F(SettingTheClock, ManyLocksAreCarriedInStepsAndACrashBetweenThemCarriesNoneTwice) {
  std::vector<msg::Order> locks;
  locks.reserve(40);
  for (std::uint32_t seat = 0; seat < 40; ++seat) {
    locks.push_back(send(lock_of(std::to_string(seat), {seats({seat})})).answer);
  }
  context.limits.timers_per_step = 10;
  start_move(-8h);
  int steps = 0;
  for (; engine->is_carrying_deadlines(); ++steps) {
    EXPECT_EQ(send(msg::GetOrder{locks.back().order}).status, Status::busy);
    engine->advance(context, journal);
    restart();
  }
  EXPECT_EQ(steps, 5);
  for (const msg::Order& made : locks) {
    EXPECT_EQ(send(msg::GetOrder{made.order})->expires_at, made.expires_at - Duration(8h).count());
  }
}

}  // namespace
}  // namespace usher::engine
