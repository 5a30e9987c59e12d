#include "server/engine_clock.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/fake_clock.hpp"

namespace usher::server {
namespace {

using namespace std::chrono_literals;
using testing::kTestEpoch;

TEST(EngineClock, FollowsAWallClockThatIsLeftAlone) {
  testing::FakeClock machine;
  EngineClock clock(machine, Instant());
  for (int step = 0; step < 1000; ++step) {
    machine.advance(337us);
    ASSERT_EQ(clock.read(), machine.wall());
  }
}

TEST(EngineClock, NeverStartsBeforeTheJournal) {
  const testing::FakeClock machine;
  EngineClock clock(machine, kTestEpoch + 1h);
  EXPECT_EQ(clock.read(), kTestEpoch + 1h);
  EXPECT_EQ(clock.skew(), -1h);
}

TEST(EngineClock, MeetsASteppedWallClockGently) {
  for (const int sign : {1, -1}) {
    testing::FakeClock machine;
    EngineClock clock(machine, Instant());
    machine.step_wall(sign * 1h);
    EXPECT_EQ(clock.read(), kTestEpoch);
    machine.advance(100s);
    EXPECT_EQ(clock.read(), kTestEpoch + 100s + sign * 1s);
    EXPECT_EQ(clock.skew(), sign * (1h - 1s));
    machine.advance(200h);
    EXPECT_EQ(clock.read(), machine.wall());
  }
}

TEST(EngineClock, SurvivesAStepOfCenturies) {
  testing::FakeClock machine;
  EngineClock clock(machine, Instant());
  machine.step_wall(std::chrono::days(365 * 500));
  machine.advance(100s);
  EXPECT_EQ(clock.read(), kTestEpoch + 101s);
}

TEST(EngineClock, AClockOverAYearPastTheJournalNeedsConsent) {
  EXPECT_TRUE(check_clock(kTestEpoch, Instant()));
  EXPECT_TRUE(check_clock(kTestEpoch + std::chrono::days(365), kTestEpoch));
  EXPECT_THAT(check_clock(kTestEpoch + std::chrono::days(366), kTestEpoch).error().message,
              ::testing::HasSubstr("--accept-clock"));
}

}  // namespace
}  // namespace usher::server
