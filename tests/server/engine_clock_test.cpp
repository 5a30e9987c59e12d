#include "server/pipeline/engine_clock.hpp"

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

TEST(EngineClock, MovesToAWallClockThatStaysSet) {
  for (const Duration step : {8h, -8h}) {
    testing::FakeClock machine;
    EngineClock clock(machine, Instant());
    machine.step_wall(step);
    clock.read();
    machine.advance(29s);
    clock.read();
    EXPECT_FALSE(clock.move_if_due());
    machine.advance(1s);
    const Instant before = clock.read();
    const EngineClock::Move move = clock.move_if_due().value();
    EXPECT_EQ(move.from, before);
    EXPECT_EQ(move.to, machine.wall());
    EXPECT_FALSE(move.is_downtime);
    EXPECT_EQ(clock.read(), machine.wall());
  }
}

TEST(EngineClock, DoesNotMoveForAStepThatIsSoonUndone) {
  testing::FakeClock machine;
  EngineClock clock(machine, Instant());
  for (const Duration step : {8h, -16h, 8h, 0h, 0h, 0h}) {
    machine.step_wall(step);
    clock.read();
    machine.advance(20s);
    EXPECT_LT(std::chrono::abs(clock.read() - kTestEpoch - machine.boot()), 1s);
    EXPECT_FALSE(clock.move_if_due());
  }
}

TEST(EngineClock, WaitsForALostClockAndThenCountsTheDowntime) {
  testing::FakeClock machine;
  const Duration to_1970 = Instant() - kTestEpoch;
  machine.step_wall(to_1970);
  EngineClock clock(machine, kTestEpoch - 1h);
  machine.advance(5min);
  clock.read();
  EXPECT_FALSE(clock.move_if_due());
  machine.step_wall(-to_1970);
  clock.read();
  machine.advance(30s);
  clock.read();
  EXPECT_TRUE(clock.move_if_due().value().is_downtime);
  EXPECT_EQ(clock.read(), machine.wall());
}

TEST(EngineClock, ANewLeaderKeepsTheOldOnesTimeForAWhile) {
  testing::FakeClock machine;
  EngineClock clock(machine, Instant());
  machine.advance(1h);
  clock.restart((kTestEpoch + 8h).time_since_epoch(), kTestEpoch + 8h);
  EXPECT_EQ(clock.read(), machine.wall() + 8h);
  EXPECT_FALSE(clock.move_if_due());
  machine.advance(30s);
  clock.read();
  EXPECT_EQ(clock.move_if_due().value().to, machine.wall());
}

TEST(EngineClock, SurvivesAStepOfCenturies) {
  testing::FakeClock machine;
  EngineClock clock(machine, Instant());
  machine.step_wall(std::chrono::days(365 * 500));
  machine.advance(100s);
  EXPECT_EQ(clock.read(), kTestEpoch + 101s);
  machine.advance(100s);
  clock.read();
  EXPECT_FALSE(clock.move_if_due());
}

TEST(EngineClock, AClockOverAYearPastTheJournalNeedsConsent) {
  EXPECT_TRUE(check_clock(kTestEpoch, Instant()));
  EXPECT_TRUE(check_clock(kTestEpoch + std::chrono::days(365), kTestEpoch));
  EXPECT_THAT(check_clock(kTestEpoch + std::chrono::days(366), kTestEpoch).error().message,
              ::testing::HasSubstr("--accept-clock"));
}

}  // namespace
}  // namespace usher::server
