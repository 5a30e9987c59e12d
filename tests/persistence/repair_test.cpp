#include "persistence/repair/repair.hpp"

#include "tests/persistence/shop.hpp"

namespace usher::persistence {
namespace {

using ::testing::Pair;

class Repair : public ShopOnDisk {
 protected:
  // Makes one more commit, and returns where its frame is.
  FramePlace commit_one() {
    EXPECT_TRUE(succeeds(shop.commit()));
    const FramePlace end = shop.end();
    return {end.segment, end.offset - kBlock};
  }
  void spoil(const FramePlace& frame) { flip(segment_name(frame.segment), frame.offset + 100); }
  void stop() {
    EXPECT_TRUE(succeeds(shop.store->log->seal()));
    shop.store.reset();
  }

  // Five commits, a damaged one with one booking, and then three good ones.
  Sequence lose_a_booking() {
    EXPECT_TRUE(succeeds(shop.serve(5)));
    const Sequence kept = shop.sequence();
    const FramePlace frame = commit_one();
    EXPECT_TRUE(succeeds(shop.commit(3)));
    stop();
    spoil(frame);
    return kept;
  }

  RepairPlan plan() {
    const std::uint64_t operations = disk.operations();
    auto planned = plan_repair(disk, random_);
    EXPECT_TRUE(succeeds(planned));
    EXPECT_EQ(disk.operations(), operations);
    return *std::move(planned);
  }

  // As `usher repair --apply` does.
  Result<void> repair(Disk& folder) {
    USHER_TRY_LET(unfinished, is_repair_unfinished(folder));
    if (unfinished) USHER_TRY(finish_repair(folder));
    USHER_TRY_LET(planned, plan_repair(folder, random_));
    if (!planned.problem.empty()) USHER_TRY(apply_repair(folder, shop.clock, random_, planned));
    return {};
  }

  // Also checks that the state is the engine's, and that the store can go on.
  static Sequence sequence_at_start(Disk& folder) {
    Shop reopened(folder);
    EXPECT_TRUE(succeeds(reopened.start()));
    const Sequence sequence = reopened.sequence();
    if (reopened.store) {
      EXPECT_TRUE(succeeds(reopened.commit()));
      EXPECT_TRUE(succeeds(reopened.start()));
    }
    return sequence;
  }

  static void expect_all_saved(const std::map<std::string, Bytes>& old, const MemoryDisk& folder) {
    const auto files = folder.files();
    for (const auto& file : old) {
      const auto saved = files.lower_bound(file.first + ".saved-");
      ASSERT_TRUE(saved != files.end() && saved->first.starts_with(file.first)) << file.first;
      EXPECT_EQ(saved->second, file.second) << file.first;
    }
  }

  SeededRandom random_{99};
};

TEST_F(Repair, LeavesAFolderThatStartsAlone) {
  ASSERT_TRUE(succeeds(shop.serve(6)));
  const auto before = disk.files();
  ASSERT_TRUE(succeeds(repair(disk)));
  EXPECT_EQ(disk.files(), before);
}

TEST_F(Repair, SaysWhatIsLostAndThenLosesExactlyThat) {
  const Sequence kept = lose_a_booking();
  EXPECT_THAT(refusal(), HasSubstr("usher repair --data data"));
  const auto old = disk.files();
  RepairPlan planned = plan();
  EXPECT_EQ(planned.sequence, kept);
  EXPECT_THAT(planned.unreadable, ElementsAre(SequenceRange{kept + 1, kept + 1}));
  EXPECT_THAT(planned.dropped, ElementsAre(Pair("order_booked", 3)));
  ASSERT_THAT(planned.dropped_sales, SizeIs(3));
  EXPECT_THAT(planned.dropped_sales[0], HasSubstr("\"sequence\":" + std::to_string(kept + 2)));
  EXPECT_FALSE(planned.end_is_unknown);

  const auto repaired = apply_repair(disk, shop.clock, random_, planned);
  ASSERT_TRUE(succeeds(repaired));
  EXPECT_NE(read_identity(disk)->id, planned.store.id);
  EXPECT_THAT(std::string(text_of(disk.contents(repaired->dropped_file))),
              HasSubstr(planned.dropped_sales[2]));
  EXPECT_EQ(sequence_at_start(disk), kept);
  expect_all_saved(old, disk);
}

TEST_F(Repair, LosesNothingWhenASnapshotCoversTheDamage) {
  ASSERT_TRUE(succeeds(shop.serve(5)));
  const FramePlace frame = commit_one();
  ASSERT_TRUE(succeeds(shop.commit()));
  ASSERT_TRUE(succeeds(shop.snapshot()));
  ASSERT_TRUE(succeeds(shop.commit(12)));
  stop();
  spoil(frame);
  EXPECT_THAT(refusal(), HasSubstr("damaged"));
  EXPECT_TRUE(plan().loses_nothing());
  ASSERT_TRUE(succeeds(repair(disk)));
  EXPECT_EQ(sequence_at_start(disk), shop.sequence());
}

TEST_F(Repair, LosesNothingWithTheStoreFileOrASegmentsSalt) {
  ASSERT_TRUE(succeeds(shop.serve(20)));
  stop();
  disk.erase(file_name(FileKind::kStore));
  EXPECT_THAT(refusal(), HasSubstr("usher repair"));
  flip(segment_name(2), offsetof(FileHeader, salt));
  EXPECT_TRUE(plan().loses_nothing());
  ASSERT_TRUE(succeeds(repair(disk)));
  EXPECT_EQ(sequence_at_start(disk), shop.sequence());
}

TEST_F(Repair, AdmitsThatItCannotKnowWhatAMissingLastSegmentHeld) {
  ASSERT_TRUE(succeeds(shop.serve(20)));
  stop();
  disk.erase(segment_name(shop.end().segment));
  EXPECT_TRUE(plan().end_is_unknown);
  EXPECT_LT(plan().sequence, shop.sequence());
}

TEST_F(Repair, StopsBeforeACommitThatCannotBeReplayed) {
  ASSERT_TRUE(succeeds(shop.serve(6)));
  const Sequence kept = shop.sequence();
  Bytes records = sale()[6].records;
  append(records, sale()[5].records);
  ASSERT_TRUE(succeeds(shop.store->log->begin_append(kept + 1, kept + 2, records)));
  ASSERT_TRUE(*shop.store->log->poll());
  stop();
  EXPECT_THAT(plan().dropped, ElementsAre(Pair("order_booked", 2)));
  ASSERT_TRUE(succeeds(repair(disk)));
  EXPECT_EQ(sequence_at_start(disk), kept);
}

TEST_F(Repair, RefusesWhatHasAHarmlessRemedy) {
  EXPECT_THAT(error_of(plan_repair(disk, random_)), HasSubstr("no readable file"));
  ASSERT_TRUE(succeeds(shop.serve(20)));
  ASSERT_TRUE(succeeds(disk.rename(segment_name(2), segment_name(9))));
  EXPECT_THAT(error_of(plan_repair(disk, random_)), HasSubstr("give it that name again"));
}

TEST_F(Repair, AccountsForEveryDecisionWhicheverBlockIsDamaged) {
  ASSERT_TRUE(succeeds(shop.serve(12)));
  stop();
  for (const auto& [name, bytes] : disk.files()) {
    for (std::uint64_t offset = 9; offset < bytes.size(); offset += kBlock) {
      SCOPED_TRACE(name + " at " + std::to_string(offset));
      flip(name, offset);
      if (const RepairPlan planned = plan(); !planned.problem.empty()) {
        Sequence accounted = planned.sequence;
        for (const auto& kind : planned.dropped) accounted += kind.second;
        for (const auto& [first, last] : planned.unreadable) accounted += last - first + 1;
        EXPECT_EQ(accounted, shop.sequence());
        MemoryDisk copy(disk);
        ASSERT_TRUE(succeeds(repair(copy)));
        EXPECT_EQ(sequence_at_start(copy), planned.sequence);
      }
      flip(name, offset);
    }
  }
}

TEST_F(Repair, SurvivesAPowerCutAtEveryStep) {
  const Sequence kept = lose_a_booking();
  for (std::uint64_t step = 0;; ++step) {
    SCOPED_TRACE(step);
    MemoryDisk copy(disk);
    copy.fail_after(step, MemoryDisk::Fault::kCrash);
    const bool finished = repair(copy).ok();
    copy.lose_power(random_);
    // A start in between is refused, or finds the repair complete.
    MemoryDisk tried(copy);
    if (Shop early(tried); early.start()) EXPECT_EQ(early.sequence(), kept);
    ASSERT_TRUE(succeeds(repair(copy)));
    EXPECT_EQ(sequence_at_start(copy), kept);
    expect_all_saved(disk.files(), copy);
    if (finished) break;
  }
}

}  // namespace
}  // namespace usher::persistence
