#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/server/stages_rig.hpp"

namespace usher::server {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

TEST(Stages, NoReplyLeavesBeforeTheSyncOfWhatItSaw) {
  StagesRig rig;
  rig.log.stalled = true;
  EXPECT_THAT(rig.ask(4, lock_of(0)), IsEmpty());
  EXPECT_THAT(rig.ask(5, lock_of(0)), IsEmpty());
  EXPECT_THAT(rig.ask(6, lock_of(0, 2)), IsEmpty());
  EXPECT_THAT(rig.ask(7, msg::GetSeatMap{"gala"}), IsEmpty());
  EXPECT_THAT(rig.ask(8, msg::GetStatus{}), IsEmpty());
  rig.log.stalled = false;
  EXPECT_EQ(rig.run(), Outcomes({{4, Status::ok},
                                 {5, Status::ok},
                                 {6, Status::seat_taken},
                                 {7, Status::ok},
                                 {8, Status::ok}}));
}

TEST(Stages, ReadsAndRefusalsCostNoSync) {
  StagesRig rig;
  const int commits = rig.log.commits;
  EXPECT_EQ(rig.ask(4, msg::GetShowing{"nothing"}), only(4, Status::unknown_showing));
  EXPECT_EQ(rig.ask(5, msg::GetStatus{}), only(5));
  EXPECT_EQ(rig.answer<msg::ServerStatus>().sequence, rig.log.sequence);
  EXPECT_EQ(rig.answer<msg::ServerStatus>().showings, 1U);
  EXPECT_EQ(rig.log.commits, commits);
}

TEST(Stages, AFailedSyncLetsNothingOut) {
  StagesRig rig;
  rig.log.broken = true;
  rig.client->send(4, lock_of(0));
  EXPECT_THAT(rig.ask(5, msg::GetSeatMap{"gala"}), IsEmpty());
  EXPECT_TRUE(rig.journal_failed);
  EXPECT_EQ(rig.pipeline.durable_sequence, rig.log.sequence);
}

TEST(Stages, BatchesThatWaitedShareACommitAsFarAsItsSizeAllows) {
  for (const std::size_t limit_bytes : {std::size_t{1} << 18, std::size_t{1}}) {
    StagesRig rig;
    const int commits = rig.log.commits;
    rig.log.limit_bytes = limit_bytes;
    rig.log.stalled = true;
    for (std::uint32_t seat = 0; seat < 10; ++seat) rig.ask(10 + seat, lock_of(seat));
    rig.log.stalled = false;
    EXPECT_THAT(rig.run(), SizeIs(10));
    EXPECT_EQ(rig.log.commits - commits, limit_bytes == 1 ? 10 : 2);

    const engine::StatePtr replayed = engine::make_state(2);
    ASSERT_TRUE(engine::replay(*replayed, 1, rig.log.records));
    EXPECT_EQ(engine::state_hash(*replayed), engine::state_hash(rig.engine.state()));
  }
}

TEST(Stages, SyncsKeepTheirGapOnlyAfterABurst) {
  StagesRig rig({.journal = {.sync_gap = 1ms, .sync_burst = 3}});
  rig.pass(1s);
  for (std::uint32_t seat = 0; seat < 4; ++seat) EXPECT_EQ(rig.ask(4, lock_of(seat)), only(4));
  EXPECT_THAT(rig.ask(5, lock_of(4)), IsEmpty());
  EXPECT_THAT(rig.pass(999us), IsEmpty());
  EXPECT_EQ(rig.pass(1us), only(5));
}

TEST(Stages, AStalledDiskStopsTheEngineAtEitherBoundAndLosesNothing) {
  for (const PipelineLimits& limits :
       {PipelineLimits{.request_slots = 8, .batch_slots = 2, .batch_requests = 2},
        PipelineLimits{.request_slots = 8, .batch_bytes = 1, .bytes_in_flight = 1000}}) {
    StagesRig rig({.pipeline = limits, .journal = {.sync_gap = 0us}});
    rig.log.stalled = true;
    for (std::uint32_t seat = 0; seat < 50; ++seat) rig.ask(10 + seat, lock_of(seat));
    EXPECT_TRUE(rig.engine_step.blocked);
    EXPECT_LT(engine::summarize(rig.engine.state()).orders, 10U);
    EXPECT_FALSE(rig.gateway.has_work());
    rig.log.stalled = false;
    EXPECT_THAT(rig.run(), SizeIs(50));
    EXPECT_EQ(rig.pipeline.bytes_in_flight, 0U);
  }
}

TEST(Stages, ALockRunsOutOnAnIdleServerAndIsJournalled) {
  StagesRig rig;
  rig.ask(4, lock_of(0));
  const Sequence locked = rig.log.sequence;
  const Instant deadline = instant_from_ms(rig.answer<msg::Order>().expires_at);
  while (rig.log.sequence == locked && rig.clock.wall() < deadline + 1s) {
    rig.pass(rig.engine_step.wait);
  }
  EXPECT_EQ(rig.log.sequence, locked + 1);
  EXPECT_GE(rig.clock.wall(), deadline);
}

TEST(Stages, TheLogIsSealedOnceWhenIdle) {
  StagesRig rig;
  rig.pass(999ms);
  EXPECT_EQ(rig.log.seals, 0);
  rig.pass(1ms);
  rig.pass(1h);
  EXPECT_EQ(rig.log.seals, 1);
}

TEST(Stages, ALowDiskRefusesLocksButNotReleases) {
  StagesRig rig;
  const msg::Lock lock = lock_of(0);
  rig.ask(4, lock);
  rig.pipeline.disk_low = true;
  EXPECT_EQ(rig.ask(5, lock_of(1)), only(5, Status::at_capacity));
  EXPECT_THAT(rig.answer<msg::Refusal>().message, HasSubstr("disk"));
  EXPECT_EQ(rig.ask(6, msg::Release{lock.order, lock.buyer}), only(6));
}

}  // namespace
}  // namespace usher::server
