// The stages while the wall clock is set.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/server/stages_rig.hpp"

namespace usher::server {
namespace {

using namespace std::chrono_literals;

TEST(WallClock, ARequestThatMeetsAMoveWaitsForItsLocksToBeCarried) {
  for (const Duration step : {8h, -8h}) {
    ServerSettings settings;
    settings.engine.timers_per_step = 1;
    StagesRig rig(settings);
    for (std::uint32_t seat = 0; seat < 3; ++seat) rig.ask(4 + seat, lock_of(seat));
    const Instant expires_at = instant_from_ms(rig.answer<msg::Order>().expires_at);
    rig.clock.step_wall(step);
    rig.run();
    rig.clock.advance(30s);
    ASSERT_EQ(rig.ask(7, msg::GetOrder{lock_of(2).order}), only(7));
    const Instant carried = instant_from_ms(rig.answer<msg::Order>().expires_at);
    EXPECT_LT(std::chrono::abs(carried - (expires_at + step)), 1s);
    rig.ask(8, msg::GetStatus{});
    EXPECT_EQ(rig.answer<msg::ServerStatus>().now_at, to_ms(rig.clock.wall()));
  }
}

TEST(WallClock, AWatcherWaitsAsLongAsItAskedTo) {
  for (const Duration step : {8h, -8h}) {
    StagesRig rig;
    rig.clock.step_wall(step);
    rig.run();
    rig.pass(20s);
    ASSERT_EQ(rig.ask(4, msg::WatchSeatMap{"gala"}), only(4));
    const msg::SeatMapUpdate known = rig.answer<msg::SeatMapUpdate>();
    rig.ask(5, msg::WatchSeatMap{"gala", known.map->version, known.epoch, 25'000});
    EXPECT_THAT(rig.pass(20s), ::testing::IsEmpty());
    EXPECT_EQ(rig.pass(6s), only(5));
  }
}

}  // namespace
}  // namespace usher::server
