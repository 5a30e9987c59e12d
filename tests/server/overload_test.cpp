// The stages under more work than they can take at once. scripts/overload does the same at full
// size.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "server/pipeline/pressure.hpp"
#include "tests/server/stages_rig.hpp"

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
  rig.replies.take_requests();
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

class MemoryLimit : public ::testing::Test {
 protected:
  static constexpr std::uint64_t kRoom = 1 << 20;

  void SetUp() override {
    open_festival(rig);
    rig.pipeline.memory_limit_bytes = promised() + kRoom;
  }

  std::uint64_t promised() const { return promised_bytes(engine::memory_use(rig.engine.state())); }

  // Sends more locks at once than there is room for, and returns the fans who got theirs.
  std::vector<std::uint32_t> rush() {
    const std::uint32_t first = std::exchange(next_fan, next_fan + 1000);
    for (std::uint32_t fan = first; fan < next_fan; ++fan)
      rig.client->send(fan, standing_place(fan));
    std::vector<std::uint32_t> granted;
    for (const auto& [fan, status] : rig.run()) {
      if (status == Status::ok) granted.push_back(static_cast<std::uint32_t>(fan));
    }
    EXPECT_EQ(rig.last_replies.back().status, Status::at_capacity);
    return granted;
  }

  Status pay(std::uint32_t fan, std::int64_t amount = 0) {
    const msg::Sell payment{standing_place(fan).order, fmt::format("{:064}", fan), amount};
    return rig.ask(6, payment).at(0).second;
  }

  StagesRig rig{{.journal = {.sync_gap = 0us}, .snapshots = {.every = 0s}}};
  std::uint32_t next_fan = 100;
};

TEST_F(MemoryLimit, EveryLockThatIsGrantedCanBePaidAndRefundedWithinIt) {
  const std::vector<std::uint32_t> fans = rush();
  ASSERT_GT(fans.size(), 400);
  const std::uint64_t most = rig.pipeline.memory_limit_bytes + kRoom / 50;
  EXPECT_LT(promised(), most);
  for (const std::uint32_t fan : fans) {
    const msg::Lock lock = standing_place(fan);
    ASSERT_EQ(rig.ask(6, msg::Checkout{lock.order, lock.buyer, {{"booking fee", 0}}}), only(6));
    ASSERT_EQ(pay(fan), Status::ok);
  }
  EXPECT_LT(promised(), most);
  ASSERT_EQ(rig.ask(7, msg::CancelShowing{"festival"}), only(7));
  ASSERT_EQ(rig.ask(8, msg::GetShowing{"festival"}), only(8));
  EXPECT_NE(rig.answer<msg::Showing>().wound_up_at, 0);
  EXPECT_LT(promised(), most);
}

TEST_F(MemoryLimit, ALockThatEndsGivesUpItsRoomAndIsForgottenEarlyOnlyWhileThatHelps) {
  const std::vector<std::uint32_t> early = rush();
  rig.pass(5min);
  rig.pass(2min);
  EXPECT_EQ(pay(early[0]), Status::ok);

  const std::vector<std::uint32_t> later = rush();
  EXPECT_GT(later.size(), early.size() / 2);
  rig.pass(1s);
  EXPECT_EQ(rig.ask(7, msg::GetOrder{standing_place(early[1]).order}),
            only(7, Status::unknown_order));
}

TEST_F(MemoryLimit, FarPastItAPaymentWithoutALockMustComeAgainButOneWithALockSells) {
  ASSERT_EQ(rig.ask(6, standing_place(1)), only(6));
  rig.pass(5min);
  ASSERT_EQ(rig.ask(6, standing_place(2)), only(6));
  rig.pipeline.memory_limit_bytes = promised();
  EXPECT_EQ(pay(3, 500), Status::refund_due);

  rig.pipeline.memory_limit_bytes = promised() / 2;
  EXPECT_EQ(pay(1), Status::at_capacity);
  EXPECT_EQ(pay(2), Status::ok);
  EXPECT_EQ(pay(3, 500), Status::refund_due);
  EXPECT_EQ(pay(4, 500), Status::at_capacity);

  rig.pipeline.memory_limit_bytes = 2 * promised();
  EXPECT_EQ(pay(1), Status::ok);
}

TEST_F(MemoryLimit, APlanThatWouldPassItIsRefusedWhileOrdersGoOn) {
  EXPECT_EQ(rig.ask(6, hall_of(2000)), only(6, Status::at_capacity));
  EXPECT_EQ(rig.answer<msg::Refusal>().limit, "memory");
  EXPECT_EQ(rig.ask(7, hall_of(200)), only(7));
  EXPECT_EQ(rig.ask(8, standing_place(1)), only(8));
}

TEST_F(MemoryLimit, MemoryThatIsNotCountedStopsLocksUntilItIsFreed) {
  rig.pipeline.resident_bytes = 2 * rig.pipeline.memory_limit_bytes;
  EXPECT_EQ(rig.ask(6, standing_place(1)), only(6, Status::at_capacity));
  rig.pipeline.resident_bytes = rig.pipeline.memory_limit_bytes;
  EXPECT_EQ(rig.ask(7, standing_place(1)), only(7));
}

}  // namespace
}  // namespace usher::server
