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

// Its files read as they were when it was made, until their cache is dropped.
class StaleDisk final : public Disk {
 public:
  explicit StaleDisk(const MemoryDisk& device) : device_(device), cache_(device) {}

  const std::string& folder() const override { return cache_.folder(); }
  Result<std::vector<std::string>> list() override { return cache_.list(); }
  Result<std::unique_ptr<File>> open(const std::string& name, OpenMode mode) override {
    USHER_TRY_LET(file, cache_.open(name, mode));
    const auto refresh = [this, name] { cache_.put(name, device_.contents(name)); };
    return std::unique_ptr<File>(std::make_unique<StaleFile>(std::move(file), refresh));
  }
  Result<void> rename(const std::string&, const std::string&) override {
    return Error{"read-only"};
  }
  Result<void> remove(const std::string&) override { return Error{"read-only"}; }
  Result<void> sync_folder() override { return {}; }
  Result<std::uint64_t> free_bytes() override { return cache_.free_bytes(); }

 private:
  struct StaleFile final : File {
    StaleFile(std::unique_ptr<File> opened, std::function<void()> on_drop)
        : cached(std::move(opened)), refresh(std::move(on_drop)) {}

    Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) override {
      return cached->read(offset, into);
    }
    Result<void> write(std::uint64_t, ByteView) override { return Error{"read-only"}; }
    Result<void> sync() override { return {}; }
    Result<std::uint64_t> size() override { return cached->size(); }
    void drop_cache() override { refresh(); }

    std::unique_ptr<File> cached;
    std::function<void()> refresh;
  };

  const MemoryDisk& device_;
  MemoryDisk cache_;
};

TEST_F(Journalling, AReaderIsNotMisledByACacheThatMissedADirectWrite) {
  ASSERT_TRUE(succeeds(shop.start()));
  StaleDisk stale(disk);
  auto reader = JournalReader::open(stale, *read_identity(disk), 1);
  ASSERT_TRUE(succeeds(shop.commit()));
  const auto read = reader->next(shop.sequence());
  ASSERT_TRUE(succeeds(read));
  EXPECT_EQ(text_of(read->value().records), text_of(sale().front().records));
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
