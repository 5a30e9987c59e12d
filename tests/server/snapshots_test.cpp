#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/maintenance/snapshotter.hpp"
#include "tests/server/stages_rig.hpp"

namespace usher::server {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

TEST(Snapshots, OneThatIsOrderedCoversAllBeforeItAndHoldsNothingUp) {
  StagesRig rig;
  rig.log.stalled = true;
  rig.ask(4, lock_of(0));
  rig.ask(5, msg::TakeSnapshot{});
  EXPECT_THAT(rig.snapshotter.started, IsEmpty());
  rig.log.stalled = false;
  EXPECT_EQ(rig.run(), only(4));
  const Sequence covered = rig.log.sequence;
  EXPECT_EQ(rig.ask(6, lock_of(1)), only(6));
  rig.ask(7, msg::TakeSnapshot{});

  rig.snapshotter.succeed();
  EXPECT_EQ(rig.run(), only(5));
  EXPECT_EQ(rig.answer<msg::Snapshot>().sequence, covered);
  rig.snapshotter.succeed();
  EXPECT_EQ(rig.run(), only(7));
  EXPECT_THAT(rig.snapshotter.started, ElementsAre(covered, covered + 1));
  rig.ask(8, msg::GetStatus{});
  EXPECT_EQ(rig.answer<msg::ServerStatus>().snapshot_sequence, covered + 1);
}

TEST(Snapshots, AFailureIsAnsweredWithItsCauseAndRetriedLater) {
  StagesRig rig({.snapshots = {.journal_bytes = 1}});
  rig.ask(4, msg::TakeSnapshot{});
  rig.snapshotter.outcome = Error{"no space left"};
  EXPECT_EQ(rig.run(), only(4, Status::internal_error));
  EXPECT_THAT(rig.answer<msg::Refusal>().message, HasSubstr("no space left"));
  EXPECT_THAT(rig.snapshotter.started, SizeIs(1));
  rig.pass(SnapshotSchedule().retry_after);
  EXPECT_THAT(rig.snapshotter.started, SizeIs(2));
}

TEST(Snapshots, ComeByTimeOnlyIfSomethingChanged) {
  StagesRig rig;
  rig.pass(9min);
  EXPECT_THAT(rig.snapshotter.started, IsEmpty());
  rig.pass(1min);
  ASSERT_THAT(rig.snapshotter.started, SizeIs(1));
  rig.snapshotter.succeed();
  rig.pass(1h);
  EXPECT_THAT(rig.snapshotter.started, SizeIs(1));
}

TEST(Snapshots, TooManyOrdersAreBusyAndStoppingAnswersTheRest) {
  StagesRig rig({.pipeline = {.snapshot_orders = 1}});
  rig.ask(4, msg::TakeSnapshot{});
  EXPECT_EQ(rig.ask(5, msg::TakeSnapshot{}), only(5, Status::busy));
  rig.snapshots.stop();
  EXPECT_EQ(rig.run(), only(4, Status::internal_error));
  EXPECT_TRUE(rig.snapshotter.cancelled);
}

// The script gets the sequence as $0.
Result<msg::Snapshot> outcome_of_script(const std::string& script) {
  SnapshotProcess process({"/bin/sh", "-c", script});
  USHER_TRY(process.start(42));
  for (;; std::this_thread::sleep_for(1ms)) {
    if (auto outcome = process.poll()) return *outcome;
  }
}

TEST(SnapshotProcess, ReportsWhatTheChildDid) {
  EXPECT_EQ(*outcome_of_script("echo a warning; echo snapshot $0 7"), (msg::Snapshot{42, 7}));
  EXPECT_EQ(outcome_of_script("echo disk full >&2; exit 1").error().message, "disk full");
  EXPECT_THAT(outcome_of_script("kill -9 $$").error().message, HasSubstr("signal 9"));
  EXPECT_THAT(outcome_of_script("true").error().message, HasSubstr("without a result"));
  EXPECT_THAT(SnapshotProcess({"/no/such/program"}).start(1).error().message,
              HasSubstr("could not be started"));
}

}  // namespace
}  // namespace usher::server
