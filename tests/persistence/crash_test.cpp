#include "persistence/repair/audit.hpp"
#include "tests/persistence/shop.hpp"

namespace usher::persistence {
namespace {

using Fault = MemoryDisk::Fault;

// Creation, an append of several frames, seals, segments both filled and not, and enough snapshots
// to remove old files.
Result<void> busy_day(Shop& shop) {
  USHER_TRY(shop.start());
  while (shop.confirmed < 14) {
    USHER_TRY(shop.commit());
    if (shop.confirmed % 3 == 0) USHER_TRY(shop.store->log->seal());
    if (shop.confirmed < 7) USHER_TRY(shop.store->preparer->step());
    if (shop.confirmed % 4 == 0) USHER_TRY(shop.snapshot());
  }
  return {};
}

// Strikes each operation of `work` in turn, on a copy of `before`, and hands over what is left.
void strike_every_operation(const MemoryDisk& before, std::size_t confirmed, Fault fault,
                            const std::function<Result<void>(Shop&)>& work,
                            const std::function<void(MemoryDisk&, Shop&, Random&)>& afterwards) {
  for (std::uint64_t operation = 0; !::testing::Test::HasFailure(); ++operation) {
    SCOPED_TRACE("operation " + std::to_string(operation));
    MemoryDisk disk(before);
    Shop shop(disk);
    shop.confirmed = confirmed;
    disk.fail_after(operation, fault);
    const Result<void> done = work(shop);
    if (!disk.struck()) {
      EXPECT_TRUE(succeeds(done));
      EXPECT_GT(operation, 0);
      return;
    }
    EXPECT_FALSE(done) << "the failure was swallowed";
    SeededRandom random(operation);
    afterwards(disk, shop, random);
  }
}

void expect_to_carry_on(MemoryDisk& disk, Shop& shop, Random& random) {
  ASSERT_TRUE(succeeds(shop.start()));
  ASSERT_TRUE(succeeds(shop.commit(2)));
  disk.lose_power(random);
  ASSERT_TRUE(succeeds(shop.start()));
}

void lose_power_and_carry_on(MemoryDisk& disk, Shop& shop, Random& random) {
  disk.lose_power(random);
  expect_to_carry_on(disk, shop, random);
}

void restart_then_lose_power(MemoryDisk& disk, Shop& shop, Random& random) {
  disk.restart_process();
  ASSERT_TRUE(succeeds(shop.start()));
  lose_power_and_carry_on(disk, shop, random);
}

TEST(Crash, PowerFailsBetweenAnyTwoOperations) {
  strike_every_operation({}, 0, Fault::kCrash, busy_day,
                         [](MemoryDisk& disk, Shop& shop, Random& random) {
                           lose_power_and_carry_on(disk, shop, random);
                           const auto audit = audit_store(disk, random);
                           ASSERT_TRUE(succeeds(audit));
                           EXPECT_THAT(audit->problems, IsEmpty());
                         });
}

TEST(Crash, WhatARestartFindsInThePageCacheSurvivesAPowerCut) {
  strike_every_operation({}, 0, Fault::kCrash, busy_day, restart_then_lose_power);
}

TEST(Crash, AnyFailedWriteOrSyncIsReportedAndLosesNothing) {
  strike_every_operation({}, 0, Fault::kError, busy_day, restart_then_lose_power);
}

TEST(Crash, RecoveryItselfMayBeCutShortAnywhere) {
  const auto start = [](Shop& shop) { return shop.start(); };
  // In the plan's several frames, in a commit of two sectors, and around a change of segment.
  for (const std::size_t confirmed : {0, 4, 5, 6, 7}) {
    SCOPED_TRACE("commits " + std::to_string(confirmed));
    MemoryDisk before;
    Shop shop(before);
    ASSERT_TRUE(succeeds(shop.start()));
    ASSERT_TRUE(succeeds(shop.commit(confirmed)));
    ASSERT_TRUE(succeeds(shop.store->preparer->step()));
    const FramePlace end = shop.end();
    ASSERT_TRUE(succeeds(shop.begin_commit()));
    before.restart_process();
    strike_every_operation(before, confirmed, Fault::kCrash, start, lose_power_and_carry_on);
    strike_every_operation(before, confirmed, Fault::kError, start, restart_then_lose_power);

    Bytes torn = before.contents(segment_name(end.segment));
    torn.at(end.offset + 100) ^= 0xff;
    before.put(segment_name(end.segment), torn);
    strike_every_operation(before, confirmed, Fault::kCrash, start, lose_power_and_carry_on);
    strike_every_operation(before, confirmed, Fault::kError, start, restart_then_lose_power);
  }
}

TEST(Crash, RemovingManySegmentsNeverLeavesAGap) {
  MemoryDisk before;
  Shop shop(before);
  shop.options.segment_bytes = 4 * kBlock;
  ASSERT_TRUE(succeeds(shop.serve(12)));
  ASSERT_TRUE(succeeds(shop.snapshot()));
  ASSERT_TRUE(succeeds(shop.commit()));
  strike_every_operation(
      before, shop.confirmed, Fault::kCrash,
      [](Shop& again) -> Result<void> {
        USHER_TRY_LET(report, again.snapshot());
        EXPECT_GT(report.segments_removed, 5);
        return {};
      },
      lose_power_and_carry_on);
}

TEST(Crash, TheLogRefusesEverythingAfterAFailedSync) {
  MemoryDisk disk;
  Shop shop(disk);
  ASSERT_TRUE(succeeds(shop.serve(2)));
  ASSERT_TRUE(succeeds(shop.begin_commit()));
  disk.fail_after(0, Fault::kError);
  EXPECT_THAT(error_of(shop.store->log->poll()), HasSubstr("Input/output error"));

  const std::uint64_t operations = disk.operations();
  EXPECT_FALSE(shop.store->log->poll());
  EXPECT_FALSE(shop.store->log->seal());
  EXPECT_FALSE(shop.begin_commit());
  EXPECT_EQ(disk.operations(), operations);
}

TEST(Crash, AnAppendOfSeveralFramesCountsOnlyWhenWhole) {
  MemoryDisk disk;
  Shop shop(disk);
  ASSERT_TRUE(succeeds(shop.start()));
  ASSERT_GT(sale()[0].records.size(), shop.store->log->commit_bytes());
  ASSERT_TRUE(succeeds(shop.begin_commit()));
  ASSERT_FALSE(*shop.store->log->poll());
  disk.lose_power(shop.random);

  ASSERT_TRUE(succeeds(shop.start()));
  EXPECT_EQ(shop.sequence(), 0);
  EXPECT_THAT(shop.warnings(), ElementsAre(HasSubstr("cut short")));
  expect_to_carry_on(disk, shop, shop.random);
}

TEST(Crash, TheDiskMayFillUpAtAnyPoint) {
  for (std::uint64_t capacity = 0;; capacity += 700) {
    SCOPED_TRACE("capacity " + std::to_string(capacity));
    MemoryDisk disk;
    Shop shop(disk);
    disk.set_capacity(capacity);
    const Result<void> done = busy_day(shop);
    if (done) break;
    ASSERT_THAT(done.error().message, HasSubstr("No space left"));
    disk.set_capacity(kMiB);
    restart_then_lose_power(disk, shop, shop.random);
  }
}

}  // namespace
}  // namespace usher::persistence
