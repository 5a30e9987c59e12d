#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

using Deadlines = BoxOffice;

TEST_F(Deadlines, ALockRunsOutWithNoTrafficAndNeverEarly) {
  lock("li", {seats({0})});
  wait(5min - 1ms);
  EXPECT_EQ(counts().locked, 1U);
  EXPECT_EQ(engine->advance(context, journal), context.now + 1ms);
  wait(1ms);
  EXPECT_EQ(counts().locked, 0U);
}

TEST_F(Deadlines, DowntimeCountsAgainstALockWhichThenExpiresOnce) {
  const Uuid order = lock("li", {seats({0})});
  restart();
  const Sequence before = sequence();
  wait(72h);
  EXPECT_EQ(sequence(), before + 1);
  EXPECT_EQ(state_of(order), OrderState::expired);
}

TEST_F(Deadlines, ARenewalNeverShortensAndStopsAtTheWholeLife) {
  msg::Lock request = lock_of("li", {seats({0})});
  request.duration_ms = 600'000;
  const std::int64_t life_ends = in_ms(30min);
  const std::int64_t first = send(request)->expires_at;
  EXPECT_EQ(send(msg::Renew{request.order, "li"})->expires_at, first);
  wait(9min);
  EXPECT_EQ(send(msg::Renew{request.order, "li"})->expires_at, in_ms(5min));
  for (int heartbeat = 0; heartbeat < 5; ++heartbeat) {
    wait(4min);
    EXPECT_LE(send(msg::Renew{request.order, "li"})->expires_at, life_ends);
  }
  EXPECT_EQ(send(msg::Checkout{request.order, "li"})->expires_at, life_ends);
  wait(1min);
  EXPECT_EQ(send(msg::Renew{request.order, "li"}).status, Status::expired);
}

TEST_F(Deadlines, CheckoutCountsOnceAndALateHeartbeatDoesNotShrinkIt) {
  const Uuid order = lock("li", {seats({0})});
  const msg::Checkout checkout{order, "li", {{"coupon", -500}}};
  const msg::Order first = send(checkout).answer;
  EXPECT_EQ(first.expires_at, in_ms(15min));
  EXPECT_EQ(first.total, 4000);
  wait(1min);
  EXPECT_EQ(send(msg::Renew{order, "li"}).answer, first);
  EXPECT_EQ(send(checkout).answer, first);
  EXPECT_EQ(send(msg::Checkout{order, "li", {{"coupon", -900}}}).status, Status::wrong_state);
}

TEST_F(Deadlines, TheFormerHolderCannotDisturbTheNewOne) {
  const Uuid first = lock("li", {seats({0})});
  wait(5min);
  const Uuid second = lock("wu", {seats({0})});
  EXPECT_EQ(send(msg::Release{first, "li"}).status, Status::expired);
  EXPECT_EQ(send(msg::Renew{first, "li"}).status, Status::expired);
  EXPECT_EQ(state_of(second), OrderState::locked);
  EXPECT_EQ(counts().locked, 1U);
}

TEST_F(Deadlines, TakingOneSeatOfAnOverdueOrderExpiresAllOfItFirst) {
  lock("li", {seats({0, 1})});
  jump(5min);
  const Uuid second = lock("wu", {seats({1})});
  EXPECT_EQ(counts().locked, 1U);
  wait(1s);
  EXPECT_EQ(state_of(second), OrderState::locked);
  EXPECT_EQ(counts().locked, 1U);
}

TEST_F(Deadlines, AnOverdueLockBlocksNeitherAnAreaNorItsBuyersLimit) {
  add_showing("limited", {{"seats_per_buyer", "2"}});
  lock("li", {seats({0, 1}, "limited")});
  for (const char* buyer : {"a", "b", "c", "d"}) lock(buyer, {floor(1)});
  jump(5min);
  EXPECT_EQ(send(lock_of("li", {seats({2, 3}, "limited")})).status, Status::ok);
  EXPECT_EQ(send(lock_of("wu", {floor(3)})).status, Status::ok);
  EXPECT_EQ(send(lock_of("yan", {floor(2)})).status, Status::sold_out);
}

TEST_F(Deadlines, TooManyExpiriesForOneRequestAreBusyAndNeverSoldOut) {
  for (const char* buyer : {"a", "b", "c", "d"}) lock(buyer, {floor(1)});
  context.limits.expiries_per_request = 2;
  jump(5min);
  const msg::Lock request = lock_of("li", {floor(4)});
  EXPECT_EQ(send(request).status, Status::busy);
  EXPECT_EQ(send(request).status, Status::ok);
}

TEST_F(Deadlines, AMassExpiryGoesInBoundedStepsBetweenRequests) {
  send(hall(10, 2000));
  add_showing("festival");
  lock("last-in-line", {floor(4)});
  for (int buyer = 0; buyer < 2000; ++buyer) lock(std::to_string(buyer), {floor(1, "festival")});
  jump(5min + 1s);
  engine->advance(context, journal);
  EXPECT_EQ(counts("festival").locked, 2000 - context.limits.timers_per_step);
  EXPECT_EQ(engine->expiry_lag(context.now), 1s);
  EXPECT_EQ(send(lock_of("li", {floor(1)})).status, Status::busy);
  EXPECT_EQ(send(lock_of("li", {seats({0})})).status, Status::ok);
  wait(0s);
  EXPECT_EQ(counts("festival").locked, 0U);
  EXPECT_EQ(engine->expiry_lag(context.now), 0s);
}

TEST_F(Deadlines, AbandonedOrdersAreForgottenAfterAnHourAndSoldOnesStay) {
  const Uuid released = lock("li", {seats({0})});
  const Uuid sold = buy("li", {seats({1})}, "pay-1");
  send(msg::Release{released, "li"});
  wait(1h - 1ms);
  EXPECT_EQ(state_of(released), OrderState::released);
  wait(1s);
  EXPECT_EQ(send(msg::GetOrder{released}).status, Status::unknown_order);
  EXPECT_EQ(state_of(sold), OrderState::sold);
}

TEST_F(Deadlines, WhenMemoryIsShortTheyAreForgottenAfterAMinute) {
  const Uuid first = lock("li", {seats({0})});
  send(msg::Release{first, "li"});
  context.memory_short = true;
  wait(59s);
  EXPECT_EQ(state_of(first), OrderState::released);
  wait(2s);
  EXPECT_EQ(send(msg::GetOrder{first}).status, Status::unknown_order);

  context.memory_short = false;
  const Uuid second = lock("li", {seats({0})});
  send(msg::Release{second, "li"});
  wait(59min);
  EXPECT_EQ(state_of(second), OrderState::released);
}

}  // namespace
}  // namespace usher::engine
