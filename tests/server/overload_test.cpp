// The stages under more work than they can take at once. scripts/overload does the same at full
// size.
#include <gtest/gtest.h>

#include "persistence/store.hpp"
#include "server/housekeeper.hpp"
#include "tests/server/stages_rig.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::server {
namespace {

using namespace std::chrono_literals;

// One place in the standing room of the festival.
msg::Lock standing_place(std::uint32_t fan) {
  msg::Lock lock = lock_of(fan, 7);
  lock.items = {{.showing = "festival", .area = "field", .quantity = 1}};
  return lock;
}

void open_festival(StagesRig& rig) {
  ASSERT_EQ(
      rig.ask(4, msg::ImportPlan{.name = "park", .areas = {{.name = "field", .capacity = 60'000}}}),
      only(4));
  msg::AddShowing festival = gala_after(rig.clock.wall());
  festival.name = "festival";
  festival.plan = "park";
  ASSERT_EQ(rig.ask(5, festival), only(5));
}

// One step of each stage, and what the client heard.
Outcomes one_round(StagesRig& rig) {
  rig.client->pump();
  if (rig.gateway.take_requests()) rig.latency.note_intake();
  rig.engine.step();
  USHER_CHECK(rig.journal.step());
  rig.replies.step();
  rig.gateway.flush();
  return testing::outcomes_of(rig.client->take_replies());
}

TEST(Overload, BuyersAreAnsweredAtOnceWhileThousandsOfLocksExpireInOneInstant) {
  constexpr std::uint32_t kFans = 5000;
  StagesRig rig({.journal = {.sync_gap = 0us}});
  open_festival(rig);
  for (std::uint32_t fan = 0; fan < kFans; ++fan) rig.client->send(10, standing_place(fan));
  ASSERT_EQ(rig.run(), Outcomes(kFans, {10, Status::ok}));
  const Sequence before = rig.log.sequence;

  rig.clock.advance(5min + 1s);
  for (std::uint32_t seat = 0; seat < 10; ++seat) {
    rig.client->send(11, lock_of(seat));
    ASSERT_EQ(one_round(rig), only(11));
  }
  EXPECT_LT(rig.log.sequence - before, kFans);
  EXPECT_EQ(rig.pipeline.meters.engine.expiry_lag.get(), 1s);

  rig.ask(12, msg::GetStatus{});
  EXPECT_EQ(rig.log.sequence - before, kFans + 10);
  EXPECT_EQ(rig.pipeline.meters.engine.expiry_lag.get(), 0s);
}

TEST(Overload, AFloodFillsNoQueuePastItsBoundAndIsAllAnsweredInTheEnd) {
  constexpr std::uint32_t kFans = 3000;
  StagesRig rig(
      {.pipeline = {.request_slots = 64, .batch_slots = 4}, .journal = {.sync_gap = 0us}});
  open_festival(rig);
  rig.log.stalled = true;
  for (std::uint32_t fan = 0; fan < kFans; ++fan) rig.client->send(10, standing_place(fan));
  const std::size_t offered_bytes = rig.client->unsent_bytes();
  EXPECT_EQ(rig.run(), Outcomes());
  EXPECT_LE(rig.pipeline.meters.engine.orders.get(), 4 * 64);
  EXPECT_GT(rig.client->unsent_bytes(), offered_bytes / 2);

  rig.log.stalled = false;
  EXPECT_EQ(rig.run(), Outcomes(kFans, {10, Status::ok}));
}

TEST(Overload, AServerThatHasEmptiedKeepsExpiredOrdersForTheirLatePaymentsAgain) {
  StagesRig rig({.snapshots = {.every = 0s}});
  for (std::uint32_t seat = 0; seat < 8; ++seat) ASSERT_EQ(rig.ask(6, lock_of(seat)), only(6));
  rig.pipeline.memory = MemoryLevel::low;
  rig.pass(5min);
  rig.pass(2min);
  EXPECT_EQ(rig.ask(7, msg::GetOrder{lock_of(0).order}), only(7, Status::unknown_order));

  ASSERT_EQ(rig.ask(8, lock_of(9)), only(8));
  rig.pass(5min);
  rig.pass(10min);
  EXPECT_EQ(rig.ask(9, msg::Sell{.order = lock_of(9).order, .payment = "late"}), only(9));
}

TEST(Overload, ABurstFarPastTheMemoryLimitStopsLocksOnlyUntilOrdersAreForgotten) {
  StagesRig rig({.snapshots = {.every = 0s}});
  testing::MemoryDisk disk;
  const persistence::Store store = *persistence::open_store(
      disk, rig.clock, rig.random, {.segment_bytes = 1 << 16, .min_free_bytes = 0});
  std::uint64_t resident_mib = 50;
  Housekeeper housekeeper(
      rig.pipeline, *store.preparer, rig.snapshots, [&] { return resident_mib << 20; }, 100 << 20,
      rig.clock);
  const auto pass_seconds = [&](int seconds) {
    for (; seconds > 0; --seconds) {
      rig.pass(1s);
      ASSERT_TRUE(housekeeper.step());
    }
  };
  for (std::uint32_t seat = 0; seat < 3; ++seat) ASSERT_EQ(rig.ask(6, lock_of(seat)), only(6));

  resident_mib = 130;
  pass_seconds(1);
  EXPECT_EQ(rig.ask(7, lock_of(3)), only(7, Status::at_capacity));
  EXPECT_EQ(rig.ask(8, msg::Sell{.order = lock_of(0).order, .payment = "paid"}), only(8));
  for (const msg::Lock& lock : {lock_of(1), lock_of(2)}) {
    EXPECT_EQ(rig.ask(9, msg::Release{lock.order, lock.buyer}), only(9));
  }
  pass_seconds(30);
  EXPECT_EQ(rig.ask(10, lock_of(3)), only(10, Status::at_capacity));
  pass_seconds(35);
  // A dip below the limit does not make it forget how many orders there is room for.
  for (const std::uint64_t mib : {99, 130}) {
    resident_mib = mib;
    pass_seconds(2);
  }
  EXPECT_EQ(rig.ask(11, lock_of(3)), only(11));

  // There is room for one more, but memory that goes on growing is not just being reused.
  resident_mib = 156;
  pass_seconds(1);
  EXPECT_EQ(rig.ask(12, lock_of(4)), only(12, Status::at_capacity));
}

}  // namespace
}  // namespace usher::server
