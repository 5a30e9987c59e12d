#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/gateway/gateway_rig.hpp"

namespace usher::gateway {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr Uuid kShop{{1}};

TEST(Sessions, ReconnectingVoidsWhatTheOldConnectionHadNotHadTaken) {
  GatewayRig rig({.requests_in_flight = 2});
  FakeClient& old = rig.greeted(kShop, 1);
  ask(old, 5, "old");
  rig.settle();
  FakeClient& fresh = rig.greeted(kShop, 2);
  EXPECT_TRUE(old.closed());
  ask(fresh, 1, "fresh");
  EXPECT_THAT(rig.serve(), ElementsAre("old", "old", "fresh"));
  EXPECT_THAT(heard(fresh), SizeIs(1));
}

TEST(Sessions, ADelayedHelloDisplacesNobodyEvenAfterItsSuccessorLeft) {
  GatewayRig rig;
  FakeClient& fresh = rig.greeted(kShop, 2);
  for (int round = 0; round < 2; ++round) {
    FakeClient& delayed = rig.connect();
    delayed.say_hello(kShop, 1);
    ask(delayed, 1);
    EXPECT_THAT(rig.serve(), IsEmpty());
    EXPECT_EQ(heard(delayed), Outcomes({{0, Status::invalid_request}}));
    EXPECT_EQ(fresh.closed(), round == 1);
    fresh.half_close();
    rig.settle();
  }
}

TEST(Sessions, OnlyTheLatestEndedOnesAreRemembered) {
  Sessions sessions(1);
  for (const Uuid& session : {kShop, Uuid{{2}}}) {
    sessions.claim({session}, 5, {});
    sessions.leave({session}, {});
  }
  EXPECT_FALSE(sessions.is_stale({kShop}, 4));
  EXPECT_TRUE(sessions.is_stale({Uuid{{2}}}, 4));
}

TEST(Connections, AReplyForAClientThatLeftDoesNotReachTheNextOne) {
  GatewayRig rig;
  FakeClient& gone = rig.greeted();
  ask(gone, 1);
  rig.settle();
  rig.gateway.on_broken(gone.id());
  FakeClient& next = rig.greeted();
  ASSERT_EQ(next.id().index, gone.id().index);
  EXPECT_THAT(rig.serve(), SizeIs(1));
  EXPECT_THAT(heard(next), IsEmpty());
}

TEST(Connections, AClientThatHalfClosesGetsAllItsReplies) {
  GatewayRig rig;
  FakeClient& client = rig.greeted();
  ask(client, 40);
  client.half_close();
  rig.serve();
  EXPECT_THAT(heard(client), SizeIs(40));
  EXPECT_TRUE(client.closed());
}

TEST(Connections, RepliesOfOneRoundLeaveInOneWrite) {
  GatewayRig rig;
  FakeClient& client = rig.greeted();
  const std::size_t before = client.server_writes();
  ask(client, 10);
  rig.serve();
  EXPECT_EQ(client.server_writes(), before + 1);
}

TEST(Connections, OneTooManyIsToldSo) {
  GatewayRig rig({.connections = 1, .refused_connections = 1});
  const FakeClient& first = rig.greeted();
  FakeClient& second = rig.connect();
  const FakeClient& third = rig.connect();
  rig.settle();
  EXPECT_EQ(heard(second), Outcomes({{0, Status::too_many_connections}}));
  EXPECT_TRUE(third.closed());
  EXPECT_FALSE(first.saw_end());
}

TEST(Connections, SilenceEndsOnlyAClientThatNeverSaidHello) {
  GatewayRig rig;
  const FakeClient& idle = rig.greeted();
  FakeClient& silent = rig.connect();
  rig.pass(GatewayLimits().hello_time);
  EXPECT_EQ(last_refusal(silent), "timed_out hello_time 10000");
  rig.pass(std::chrono::hours(24));
  EXPECT_TRUE(silent.closed());
  EXPECT_FALSE(idle.saw_end() || idle.closed());
}

TEST(Connections, StoppingAnswersWhatWasTakenAndTakesNoMore) {
  GatewayRig rig({}, 4);
  FakeClient& client = rig.greeted();
  FakeClient& stalled = rig.greeted();
  stalled.set_window(0);
  ask(stalled, 1);
  rig.settle();
  ask(client, 10);
  rig.settle();
  rig.gateway.stop();
  EXPECT_THAT(rig.serve(), SizeIs(4));
  EXPECT_THAT(heard(client), SizeIs(3));
  rig.pass(GatewayLimits().stop_unread_time);
  EXPECT_EQ(rig.gateway.connections(), 0U);
}

TEST(BackPressure, AFullRingStopsReadsAndLosesNothing) {
  GatewayRig rig({}, 4);
  FakeClient& client = rig.greeted();
  ask(client, 200);
  rig.settle();
  EXPECT_EQ(rig.waiting(), 4U);
  EXPECT_GT(client.unsent_bytes(), 0U);
  EXPECT_FALSE(rig.gateway.has_work());
  rig.serve();
  const Outcomes outcomes = heard(client);
  EXPECT_THAT(outcomes, SizeIs(200));
  EXPECT_TRUE(std::ranges::is_sorted(outcomes));
}

TEST(BackPressure, AFloodDoesNotKeepAnotherClientWaiting) {
  GatewayRig rig({.requests_per_turn = 2}, 4);
  FakeClient& flood = rig.greeted();
  FakeClient& modest = rig.greeted();
  ask(flood, 100, "flood");
  rig.settle();
  ask(modest, 1, "modest");
  rig.settle();
  rig.decide();
  rig.settle();
  EXPECT_THAT(rig.decide(), Contains("modest"));
}

TEST(BackPressure, LargeFramesWaitForTheBudgetWhileSmallOnesPass) {
  GatewayRig rig({.frame_bytes = 40'000, .large_frames_budget_bytes = 40'000});
  ask(rig.greeted(), 1, std::string(30'000, 'a'));
  ask(rig.greeted(), 1, std::string(30'000, 'b'));
  ask(rig.greeted(), 1, "small");
  rig.settle();
  EXPECT_THAT(rig.decide(), ElementsAre(SizeIs(30'000), "small"));
  EXPECT_TRUE(rig.gateway.has_work());
  EXPECT_THAT(rig.serve(), ElementsAre(SizeIs(30'000)));
}

TEST(BackPressure, ALargeFrameThatNeverEndsGivesUpItsBudget) {
  GatewayRig rig({.frame_bytes = 40'000, .large_frames_budget_bytes = 40'000});
  FakeClient& stuck = rig.greeted();
  stuck.send_bytes(Bytes{0, 0x80, 0, 0});
  ask(rig.greeted(), 1, std::string(30'000, 'a'));
  EXPECT_THAT(rig.serve(), IsEmpty());
  rig.pass(GatewayLimits().large_frame_time);
  EXPECT_EQ(last_refusal(stuck), "timed_out large_frame_time 60000");
  EXPECT_THAT(rig.serve(), SizeIs(1));
}

TEST(SlowReader, IsPausedAndThenServedInFull) {
  GatewayRig rig({.unread_pause_bytes = 500}, 4);
  FakeClient& client = rig.greeted();
  client.set_window(0);
  ask(client, 50);
  EXPECT_LT(rig.serve().size(), 20U);
  for (int sip = 0; sip < 200; ++sip) {
    client.set_window(77);
    rig.serve();
    rig.pass(GatewayLimits().unread_time / 2);
  }
  EXPECT_THAT(heard(client), SizeIs(50));
  EXPECT_FALSE(client.closed());
}

}  // namespace
}  // namespace usher::gateway
