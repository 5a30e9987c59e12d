// Frames that another thread verifies, and runs of replies that are written without a copy.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/gateway/gateway_rig.hpp"

namespace usher::gateway {
namespace {

std::string long_name() { return std::string(2 * InputBuffer::kUsualBytes, 'x'); }

TEST(LongFrame, HoldsUpItsOwnConnectionAndNoOther) {
  GatewayRig rig;
  FakeClient& admin = rig.greeted();
  FakeClient& buyer = rig.greeted();
  rig.checks_long_frames = false;
  ask(admin, 1, long_name());
  ask(admin, 1, "after");
  rig.settle();
  ask(buyer, 1, "meanwhile");
  EXPECT_THAT(rig.serve(), ::testing::ElementsAre("meanwhile"));

  rig.checks_long_frames = true;
  EXPECT_TRUE(rig.serve() == std::vector<std::string>({long_name(), "after"}));
}

TEST(LongFrame, WaitsItsTurnAmongMany) {
  constexpr std::size_t kClients = 9;
  GatewayRig rig;
  rig.checks_long_frames = false;
  for (std::size_t client = 0; client < kClients; ++client) ask(rig.greeted(), 2, long_name());
  rig.settle();
  rig.checks_long_frames = true;
  EXPECT_EQ(rig.serve().size(), 2 * kClients);
}

TEST(LongFrame, IsRefusedIfMalformed) {
  GatewayRig rig;
  FakeClient& client = rig.greeted();
  ask(client, 1, long_name() + "\xff");
  ask(client, 1, "after");
  EXPECT_THAT(rig.serve(), ::testing::IsEmpty());
  EXPECT_EQ(heard(client), Outcomes({{0, Status::malformed_frame}}));
}

TEST(LongFrame, GivesUpItsBudgetIfItsConnectionBreaksMeanwhile) {
  GatewayRig rig({.frame_bytes = 200'000, .large_frames_budget_bytes = 200'000});
  FakeClient& first = rig.greeted();
  FakeClient& second = rig.greeted();
  rig.checks_long_frames = false;
  ask(first, 1, long_name());
  rig.settle();
  ask(second, 1, long_name());
  rig.settle();
  rig.gateway.on_broken(first.id());

  rig.checks_long_frames = true;
  EXPECT_EQ(rig.serve().size(), 1U);
  EXPECT_EQ(heard(second), Outcomes({{2, Status::ok}}));
}

TEST(LongReply, KeepsItsPlaceHoweverLittleTheClientTakesAtFirst) {
  for (const std::size_t window : {0, 10, 1000, 30'000}) {
    GatewayRig rig;
    FakeClient& client = rig.greeted();
    client.set_window(window);
    client.send(2, msg::GetShowing{"short"});
    client.send(3, msg::GetShowing{std::string(20'000, 'x')});
    client.send(4, msg::GetShowing{std::string(20'000, 'y')});
    rig.serve();
    client.set_window(SIZE_MAX);
    rig.settle();
    EXPECT_EQ(heard(client), Outcomes({{2, Status::ok}, {3, Status::ok}, {4, Status::ok}}));
  }
}

}  // namespace
}  // namespace usher::gateway
