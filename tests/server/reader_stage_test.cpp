#include "server/reads/reader_stage.hpp"

#include <gtest/gtest.h>

#include "tests/server/stages_rig.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::server {
namespace {

struct ReaderRig : StagesRig {
  using StagesRig::StagesRig;

  Outcomes read_one() {
    EXPECT_TRUE(reader.step().answered);
    return run();
  }
};

TEST(FolderReads, HoldNothingUpAndAreBusyPastTheirLimit) {
  ReaderRig rig(ServerSettings{.pipeline = {.folder_reads = 1}});
  EXPECT_EQ(rig.ask(4, msg::BeginBackup{}), Outcomes());
  EXPECT_EQ(rig.ask(5, msg::BeginBackup{}), only(5, Status::busy));
  EXPECT_EQ(rig.answer<msg::Refusal>().limit, "folder_reads");
  EXPECT_EQ(rig.ask(6, lock_of(0)), only(6));
  EXPECT_EQ(rig.read_one(), only(4));
  EXPECT_GT(rig.reader.step().wait, Duration(0));
}

TEST(FolderReads, ShowNothingThatIsNotDurableAndLeaveThroughTheGate) {
  ReaderRig rig;
  const Sequence durable = rig.log.sequence;
  rig.log.stalled = true;
  rig.ask(4, lock_of(0));
  rig.ask(5, msg::BeginBackup{});
  rig.ask(6, msg::ReadJournal{.first = 1, .last = durable + 1});
  EXPECT_EQ(rig.read_one(), Outcomes());
  EXPECT_EQ(rig.read_one(), Outcomes());
  rig.log.stalled = false;
  ASSERT_EQ(rig.run(), Outcomes({{4, Status::ok}, {5, Status::ok}, {6, Status::invalid_request}}));
  EXPECT_EQ(std::get<msg::BackupContents>(rig.last_replies[1].body).sequence, durable);
}

TEST(FolderReads, RefuseWhatIsNotThere) {
  ReaderRig rig;
  rig.disk.put(file_name(persistence::FileKind::kSnapshot, 2), Bytes(10));
  rig.ask(4, msg::ReadSnapshot{.sequence = 1});
  EXPECT_EQ(rig.read_one(), only(4, Status::history_gone));
  rig.ask(5, msg::ReadSnapshot{.sequence = 2, .offset = UINT64_MAX});
  EXPECT_EQ(rig.read_one(), only(5, Status::invalid_request));
  rig.ask(6, msg::ReadJournal{.first = 1, .last = 1});
  EXPECT_EQ(rig.read_one(), only(6, Status::internal_error));
}

}  // namespace
}  // namespace usher::server
