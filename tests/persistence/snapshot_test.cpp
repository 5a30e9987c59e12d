#include "persistence/snapshots/snapshot.hpp"

#include "engine/engine.hpp"
#include "persistence/repair/audit.hpp"
#include "persistence/snapshots/snapshot_file.hpp"
#include "tests/persistence/shop.hpp"

namespace usher::persistence {
namespace {

class Snapshots : public ShopOnDisk {
 protected:
  void SetUp() override { ASSERT_TRUE(succeeds(shop.start())); }

  Sequence sell_and_snapshot(std::size_t commits, const SnapshotOptions& options = kNoHistory) {
    EXPECT_TRUE(succeeds(shop.commit(commits)));
    EXPECT_TRUE(succeeds(shop.snapshot(options)));
    return shop.sequence();
  }
  std::uint64_t oldest_segment() const { return shop.numbers(FileKind::kSegment).front(); }
  AuditReport audit() { return *audit_store(disk, shop.random); }
};

TEST_F(Snapshots, AStartReplaysOnlyWhatFollowsTheSnapshot) {
  const Sequence saved = sell_and_snapshot(5);
  ASSERT_TRUE(succeeds(shop.commit()));
  ASSERT_TRUE(succeeds(shop.start()));
  EXPECT_EQ(shop.store->report.snapshot_sequence, saved);
  EXPECT_EQ(shop.store->report.replayed_bytes, sale()[5].records.size());
}

TEST_F(Snapshots, OneHoldsNothingPastTheDurableSequence) {
  ASSERT_TRUE(succeeds(shop.commit(5)));
  const Sequence inside_a_commit = sale()[4].first + 1;
  EXPECT_EQ(take_snapshot(disk, shop.clock, shop.random, inside_a_commit)->sequence,
            inside_a_commit);
  ASSERT_TRUE(succeeds(shop.start()));
  EXPECT_EQ(shop.store->report.snapshot_sequence, inside_a_commit);
}

TEST_F(Snapshots, NothingIsWrittenWhenNothingIsNew) {
  EXPECT_FALSE(shop.snapshot()->written);
  const Sequence saved = sell_and_snapshot(3);
  const auto again = shop.snapshot();
  EXPECT_FALSE(again->written);
  EXPECT_EQ(again->bytes, disk.contents(snapshot_name(saved)).size());
}

TEST_F(Snapshots, AnyFlippedByteOrCutIsDetected) {
  const Sequence saved = sell_and_snapshot(3);
  const StoreIdentity store = *read_identity(disk);
  const std::string name = snapshot_name(saved);
  const Bytes whole = disk.contents(name);
  const auto is_damaged = [&] {
    const auto verified = verify_snapshot(disk, store, saved);
    return !verified && verified.error().damaged;
  };
  ASSERT_FALSE(is_damaged());
  for (std::size_t offset = 0; offset < whole.size(); ++offset) {
    disk.put(name, whole);
    flip(name, offset);
    ASSERT_TRUE(is_damaged()) << offset;
    disk.put(name, Bytes(whole.data(), whole.data() + offset));
    ASSERT_TRUE(is_damaged()) << offset;
  }
}

TEST_F(Snapshots, ABadOneFallsBackToTheOlderAndIsNeverDeleted) {
  const Sequence older = sell_and_snapshot(13);
  const Sequence newer = sell_and_snapshot(5);
  ASSERT_GT(oldest_segment(), 1);
  flip(snapshot_name(newer), 200);

  ASSERT_TRUE(succeeds(shop.start()));
  EXPECT_EQ(shop.store->report.snapshot_sequence, older);
  EXPECT_THAT(shop.warnings(), ElementsAre(HasSubstr(snapshot_name(newer))));
  EXPECT_THAT(audit().problems, ElementsAre(HasSubstr(snapshot_name(newer))));

  const Sequence newest = sell_and_snapshot(1);
  EXPECT_THAT(shop.numbers(FileKind::kSnapshot), ElementsAre(older, newest));
  EXPECT_THAT(*disk.list(), Contains(snapshot_name(newer) + ".damaged"));
}

TEST_F(Snapshots, TheOnlyOneFallsBackToTheWholeJournal) {
  flip(snapshot_name(sell_and_snapshot(20)), 200);
  ASSERT_TRUE(succeeds(shop.start()));
  EXPECT_EQ(shop.store->report.snapshot_sequence, 0);
}

TEST_F(Snapshots, LosingBothNeverGivesAnEmptyStore) {
  const std::string older = snapshot_name(sell_and_snapshot(13));
  const std::string newer = snapshot_name(sell_and_snapshot(5));
  flip(older, 200);
  flip(newer, 200);
  EXPECT_THAT(refusal(), AllOf(HasSubstr(older), HasSubstr(newer)));
  disk.erase(older);
  disk.erase(newer);
  EXPECT_THAT(refusal(), HasSubstr("there is no snapshot"));
}

TEST_F(Snapshots, HistoryIsKeptForItsTime) {
  sell_and_snapshot(13, {});
  sell_and_snapshot(5, {});
  shop.clock.advance(std::chrono::days(6));
  const Sequence older = sell_and_snapshot(5, {});
  EXPECT_EQ(oldest_segment(), 1);
  EXPECT_EQ(audit().compared_from, 1);

  shop.clock.advance(std::chrono::days(2));
  const Sequence newer = sell_and_snapshot(1, {});
  EXPECT_GT(oldest_segment(), 1);
  EXPECT_THAT(shop.numbers(FileKind::kSnapshot), ElementsAre(older, newer));
  EXPECT_EQ(audit().compared_from, older + 1);
}

TEST_F(Snapshots, HistoryIsKeptWithinItsSize) {
  const SnapshotOptions one_segment{.history_bytes = kTiny.segment_bytes};
  sell_and_snapshot(sale().size() - 1, one_segment);
  sell_and_snapshot(1, one_segment);
  EXPECT_GT(oldest_segment(), 1);
  EXPECT_EQ(shop.snapshot(kNoHistory)->segments_removed, 1);
}

TEST_F(Snapshots, HistoryGivesWayAsFarAsRoomIsWantedAndWhatAStartNeedsNever) {
  const auto make_room = [&](std::uint64_t wanted) {
    return *remove_history_for_room(disk, shop.store->identity, wanted);
  };
  const Sequence older = sell_and_snapshot(sale().size() - 1, {});
  EXPECT_EQ(make_room(UINT64_MAX), 0);
  sell_and_snapshot(1, {});
  disk.set_capacity(disk.used_bytes() + 100);
  EXPECT_EQ(make_room(100), 0);
  EXPECT_EQ(make_room(101), 1);
  EXPECT_GT(make_room(UINT64_MAX), 0);
  EXPECT_THAT(audit().problems, IsEmpty());
  EXPECT_EQ(audit().compared_from, older + 1);
}

TEST_F(Snapshots, OneGivesUpRatherThanFillTheDisk) {
  ASSERT_TRUE(succeeds(shop.commit(3)));
  disk.set_capacity(kMiB);
  const auto before = disk.files();
  EXPECT_THAT(error_of(shop.snapshot({})), HasSubstr("no room for a snapshot"));
  EXPECT_EQ(disk.files(), before);
}

TEST_F(Snapshots, ALargeOneIsSyncedAndPacedByTheMegabyte) {
  msg::ImportPlan plan{.name = "stadium"};
  for (int seat = 0; seat < 18'000; ++seat) {
    plan.seats.push_back({.id = std::string(55, 's') + std::to_string(seat)});
  }
  engine::Engine engine(engine::make_state(1));
  Bytes records;
  const engine::Context context{.now = testing::kTestEpoch, .random = shop.random};
  ASSERT_EQ(engine.handle({.id = 1, .body = plan}, context, records).status, msg::Status::ok);

  ASSERT_TRUE(succeeds(write_snapshot(disk, shop.clock, shop.random, *read_identity(disk),
                                      engine.state(), {.bytes_per_second = kMiB})));
  const std::size_t megabytes = disk.contents(snapshot_name(1)).size() / kMiB;
  ASSERT_GE(megabytes, 1);
  EXPECT_EQ(shop.clock.boot(), std::chrono::seconds(megabytes));
}

TEST_F(Snapshots, ThousandsOfOrdersLoadInOrderAndLateDamageIsStillFound) {
  engine::Engine engine(engine::make_state(1));
  Bytes records;
  const auto ask = [&](msg::Operation body) {
    engine.handle({.id = 1, .body = std::move(body)},
                  {.now = testing::kTestEpoch, .random = shop.random}, records);
  };
  ask(msg::ImportPlan{.name = "field", .areas = {{.name = "lawn", .capacity = 50'000}}});
  ask(msg::AddShowing{.name = "gala",
                      .plan = "field",
                      .starts_at = to_ms(testing::kTestEpoch + std::chrono::days(1))});
  for (int order = 0; order < 45'000; ++order) {
    ask(msg::Lock{.order = shop.random.uuid(),
                  .buyer = "buyer-" + std::to_string(order % 7000),
                  .items = {{.showing = "gala", .area = "lawn", .quantity = 1}}});
  }
  const engine::StateSummary saved = engine::summarize(engine.state());
  ASSERT_EQ(saved.orders, 45'000U);
  const StoreIdentity store = *read_identity(disk);
  ASSERT_TRUE(succeeds(write_snapshot(disk, shop.clock, shop.random, store, engine.state(), {})));

  const auto loaded = load_snapshot(disk, store, saved.sequence, 2);
  ASSERT_TRUE(loaded);
  EXPECT_TRUE(succeeds(engine::check_invariants(**loaded)));
  EXPECT_EQ(engine::state_hash(**loaded), engine::state_hash(engine.state()));

  const std::string name = snapshot_name(saved.sequence);
  flip(name, disk.contents(name).size() - 100);
  EXPECT_THAT(load_snapshot(disk, store, saved.sequence, 2).error().error.message,
              HasSubstr("checksum"));
}

TEST_F(Snapshots, AnAuditFindsRotThatAStartHasNoNeedToRead) {
  const Sequence older = sell_and_snapshot(13, {});
  sell_and_snapshot(10, {});
  EXPECT_THAT(audit().problems, IsEmpty());
  flip(snapshot_name(older), 200);
  flip(segment_name(1), 3 * kBlock);

  const std::uint64_t operations = disk.operations();
  EXPECT_THAT(audit().problems,
              ElementsAre(HasSubstr(snapshot_name(older)), HasSubstr(segment_name(1))));
  EXPECT_EQ(disk.operations(), operations);
}

TEST_F(Snapshots, AnAuditFindsASnapshotThatDisagreesWithTheJournal) {
  ASSERT_TRUE(succeeds(shop.commit()));
  engine::Engine other(engine::make_state(1));
  Bytes records;
  const msg::ImportPlan plan{.name = "another hall", .seats = {{.id = "A-1"}}};
  other.handle({.id = 1, .body = plan}, {.now = testing::kTestEpoch, .random = shop.random},
               records);
  ASSERT_TRUE(succeeds(
      write_snapshot(disk, shop.clock, shop.random, *read_identity(disk), other.state(), {})));
  EXPECT_THAT(audit().problems, ElementsAre(HasSubstr("gives another state")));
}

}  // namespace
}  // namespace usher::persistence
