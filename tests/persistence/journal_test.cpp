#include "tests/persistence/shop.hpp"

namespace usher::persistence {
namespace {

class Journalling : public ShopOnDisk {
 protected:
  SegmentPreparer& preparer() { return *shop.store->preparer; }
  void prepare() {
    while (!preparer().ready()) ASSERT_TRUE(succeeds(preparer().step()));
  }
};

TEST_F(Journalling, AStoreKeepsItsIdentityAndSizesAcrossRestarts) {
  ASSERT_TRUE(succeeds(shop.serve(3)));
  const RecoveryReport first = shop.store->report;
  EXPECT_TRUE(first.created);
  shop.options = {};
  ASSERT_TRUE(succeeds(shop.start()));
  EXPECT_FALSE(shop.store->report.created);
  EXPECT_EQ(shop.store->report.store_id, first.store_id);
  EXPECT_EQ(shop.store->log->commit_bytes(), kTiny.frame_bytes - sizeof(FrameHeader));
  EXPECT_THAT(shop.warnings(), IsEmpty());
}

TEST_F(Journalling, AFolderOfOtherFilesIsRefused) {
  disk.put("lost+found", {});
  disk.put("notes.tmp", {1});
  EXPECT_THAT(refusal(), HasSubstr("holds notes.tmp"));
  disk.erase("notes.tmp");
  EXPECT_TRUE(succeeds(shop.start()));
}

TEST_F(Journalling, ImpossibleSizesAreRefused) {
  shop.options.segment_bytes = kBlock;
  EXPECT_THAT(refusal(), HasSubstr("too small"));
  shop.options.block_bytes = 0;
  EXPECT_THAT(refusal(), HasSubstr("multiple of 512"));
}

TEST_F(Journalling, ACommitIsOneWriteAndOneSync) {
  ASSERT_TRUE(succeeds(shop.serve(1)));
  const std::uint64_t operations = disk.operations();
  ASSERT_TRUE(succeeds(shop.commit()));
  EXPECT_EQ(disk.operations(), operations + 2);
}

TEST_F(Journalling, AnIdleStoreStopsWriting) {
  ASSERT_TRUE(succeeds(shop.serve(2)));
  prepare();
  const std::uint64_t operations = disk.operations();
  EXPECT_EQ(*preparer().step(), std::chrono::milliseconds(250));
  EXPECT_TRUE(succeeds(shop.store->log->seal()));
  EXPECT_EQ(disk.operations(), operations);
}

TEST_F(Journalling, CommitsMoveToAFilledSegmentAsSoonAsItIsReady) {
  ASSERT_TRUE(succeeds(shop.serve(1)));
  prepare();
  ASSERT_TRUE(succeeds(shop.commit(2)));
  EXPECT_EQ(shop.end().segment, 2);
  EXPECT_THAT(disk.contents(segment_name(2)), SizeIs(kTiny.segment_bytes));
}

TEST_F(Journalling, FillingIsPacedAndNeverOverwritesASegmentTakenHalfFilled) {
  shop.options.fill_bytes_per_second = 80 * kBlock;
  ASSERT_TRUE(succeeds(shop.start()));
  while (shop.confirmed < sale().size()) {
    EXPECT_EQ(*preparer().step(), std::chrono::microseconds(12'500));
    ASSERT_TRUE(succeeds(shop.commit()));
  }
  ASSERT_GT(shop.end().segment, 2);
  EXPECT_TRUE(succeeds(shop.start()));
}

TEST_F(Journalling, LowSpaceIsFlaggedWhileCommitsGoOnAndClearsByItself) {
  shop.options.min_free_bytes = kMiB;
  ASSERT_TRUE(succeeds(shop.start()));
  disk.set_capacity(kMiB);
  ASSERT_TRUE(succeeds(preparer().step()));
  EXPECT_TRUE(preparer().low_space());
  EXPECT_TRUE(succeeds(shop.commit(15)));

  disk.set_capacity(2 * kMiB);
  ASSERT_TRUE(succeeds(preparer().step()));
  EXPECT_FALSE(preparer().low_space());
}

TEST_F(Journalling, AReaderFollowsTheWriterButNeverPassesTheDurableSequence) {
  ASSERT_TRUE(succeeds(shop.start()));
  auto reader = JournalReader::open(disk, *read_identity(disk), 1);
  for (const Commit& commit : sale()) {
    prepare();
    const Sequence durable = shop.sequence();
    ASSERT_TRUE(succeeds(shop.commit()));
    EXPECT_FALSE(reader->next(durable)->has_value());
    const Append read = reader->next(shop.sequence())->value();
    EXPECT_EQ(read.first, commit.first);
    EXPECT_EQ(read.last, commit.last);
    EXPECT_EQ(text_of(read.records), text_of(commit.records));
  }
  EXPECT_THAT(error_of(reader->next(shop.sequence() + 1)), HasSubstr("no valid frame"));
}

TEST_F(Journalling, AReaderStartsAtAnySequence) {
  ASSERT_TRUE(succeeds(shop.serve(sale().size())));
  for (Sequence from = 1; from <= shop.sequence(); ++from) {
    auto reader = JournalReader::open(disk, *read_identity(disk), from);
    const Append read = reader->next(shop.sequence())->value();
    EXPECT_TRUE(read.first <= from && from <= read.last) << from;
  }
}

}  // namespace
}  // namespace usher::persistence
