// Past each limit comes a refusal that names it, and a bystander goes on being served.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/gateway/gateway_rig.hpp"

namespace usher::gateway {
namespace {

struct LimitRig : GatewayRig {
  explicit LimitRig(const GatewayLimits& limits = {}) : GatewayRig(limits, 64) {}

  bool serves_the_bystander() {
    ask(bystander, 1);
    serve();
    return heard(bystander) == Outcomes({{2, Status::ok}});
  }

  // A client that has asked for that many replies of 1000 bytes, and has read only a part of one.
  FakeClient& stalled(int replies) {
    FakeClient& client = greeted();
    client.set_window(100);
    ask(client, replies, std::string(1000, 'x'));
    serve();
    return client;
  }

  // The refusal that such a client finds when it reads again.
  std::string wake(FakeClient& client) {
    client.set_window(SIZE_MAX);
    settle();
    return last_refusal(client);
  }

  FakeClient& bystander = greeted();
};

TEST(Limit, OnFrameBytes) {
  LimitRig rig({.frame_bytes = 5000});
  FakeClient& client = rig.greeted();
  ask(client, 1, std::string(5000, 'x'));
  EXPECT_TRUE(rig.serves_the_bystander());
  EXPECT_EQ(last_refusal(client), "frame_too_large frame_bytes 5000");
}

TEST(Limit, OnConnections) {
  LimitRig rig({.connections = 1});
  FakeClient& client = rig.connect();
  EXPECT_TRUE(rig.serves_the_bystander());
  EXPECT_EQ(last_refusal(client), "too_many_connections connections 1");
}

TEST(Limit, OnRequestsInFlightHoldsBackAndLosesNothing) {
  LimitRig rig({.requests_in_flight = 3});
  FakeClient& client = rig.greeted();
  ask(client, 20, "flood");
  ask(rig.bystander, 1, "modest");
  rig.settle();
  EXPECT_THAT(rig.decide(), ::testing::UnorderedElementsAre("flood", "flood", "flood", "modest"));
  rig.serve();
  EXPECT_EQ(heard(client).size(), 20U);
}

TEST(Limit, OnTheTimeToSayHelloIsNotStretchedByATrickle) {
  LimitRig rig;
  FakeClient& client = rig.connect();
  rig.pass(GatewayLimits().hello_time - Duration(1));
  client.send_bytes(Bytes{52});
  EXPECT_TRUE(rig.serves_the_bystander());
  rig.pass(Duration(1));
  EXPECT_EQ(last_refusal(client), "timed_out hello_time 10000");
  EXPECT_TRUE(rig.serves_the_bystander());
}

TEST(Limit, OnTheTimeToSayHelloEndsALinkThatCannotBeWrittenTo) {
  LimitRig rig;
  FakeClient& client = rig.connect();
  client.set_window(0);
  rig.pass(GatewayLimits().hello_time);
  rig.pass(GatewayLimits().linger_time);
  EXPECT_TRUE(client.closed());
}

TEST(Limit, OnUnreadTime) {
  LimitRig rig;
  FakeClient& client = rig.stalled(3);
  rig.pass(GatewayLimits().unread_time);
  EXPECT_TRUE(rig.serves_the_bystander());
  EXPECT_EQ(rig.wake(client), "slow_reader unread_time 30000");
}

TEST(Limit, OnUnreadTimeSparesAClientThatWakesJustBefore) {
  LimitRig rig;
  FakeClient& client = rig.stalled(3);
  rig.pass(GatewayLimits().unread_time - Duration(1));
  client.set_window(SIZE_MAX);
  rig.settle();
  rig.pass(GatewayLimits().unread_time);
  EXPECT_EQ(heard(client), Outcomes({{2, Status::ok}, {3, Status::ok}, {4, Status::ok}}));
}

TEST(Limit, OnUnreadBytes) {
  LimitRig rig({.unread_bytes = 5000});
  FakeClient& client = rig.stalled(6);
  EXPECT_TRUE(rig.serves_the_bystander());
  EXPECT_EQ(rig.wake(client), "slow_reader unread_bytes 5000");
}

TEST(Limit, OnAllUnreadBytesFallsOnTheClientWithTheMost) {
  LimitRig rig({.all_unread_bytes = 7000});
  FakeClient& little = rig.stalled(2);
  FakeClient& much = rig.stalled(6);
  EXPECT_TRUE(rig.serves_the_bystander());
  EXPECT_EQ(rig.wake(much), "slow_reader all_unread_bytes 7000");
  little.set_window(SIZE_MAX);
  rig.settle();
  EXPECT_EQ(heard(little), Outcomes({{2, Status::ok}, {3, Status::ok}}));
}

TEST(SlowReader, GetsWholeFramesUpToItsRefusal) {
  LimitRig rig({.unread_bytes = 5000});
  FakeClient& client = rig.stalled(200);
  client.set_window(SIZE_MAX);
  rig.serve();
  EXPECT_EQ(heard(client), Outcomes({{2, Status::ok}, {0, Status::slow_reader}}));
  EXPECT_TRUE(client.saw_end());
}

TEST(SlowReader, ThatNeverReadsItsRefusalIsDropped) {
  LimitRig rig;
  const FakeClient& client = rig.stalled(1);
  rig.pass(GatewayLimits().unread_time);
  rig.pass(GatewayLimits().linger_time);
  EXPECT_TRUE(client.closed());
}

}  // namespace
}  // namespace usher::gateway
