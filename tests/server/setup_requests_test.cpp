// Staff import a stadium and add a season of showings while another sale goes on.
#include <gtest/gtest.h>

#include "tests/server/stages_rig.hpp"

namespace usher::server {
namespace {

msg::ImportPlan stadium_of(std::uint32_t seats) {
  msg::ImportPlan plan = hall_of(seats);
  plan.name = "stadium";
  return plan;
}

std::shared_ptr<testing::FakeClient> staff_sending(StagesRig& rig,
                                                   const std::vector<msg::Operation>& requests) {
  auto staff = testing::FakeClient::connect(rig.gateway);
  staff->say_hello();
  for (const msg::Operation& request : requests) staff->send(2, request);
  // Until the gateway has taken all that it will. The engine does not run.
  for (bool active = true; active;) {
    rig.replies.take_requests();
    rig.gateway.flush();
    active = staff->pump() || rig.gateway.has_work();
  }
  return staff;
}

TEST(LargePlan, LocksPassWhileItIsPrepared) {
  StagesRig rig;
  rig.steps_long_frames = false;
  const auto staff = staff_sending(rig, {stadium_of(3000)});
  EXPECT_EQ(rig.ask(4, lock_of(0)), only(4));
  EXPECT_EQ(rig.ask(5, msg::GetPlan{.name = "stadium"}), only(5, Status::unknown_plan));

  rig.steps_long_frames = true;
  rig.run();
  EXPECT_EQ(testing::outcomes_of(staff->take_replies()).back(), only(2).back());
  EXPECT_EQ(rig.ask(6, msg::GetPlan{.name = "stadium"}), only(6));
  EXPECT_EQ(rig.answer<msg::Plan>().seat_count, 3000U);
}

TEST(LargePlan, IsRecordedOnceAndReplaysToTheSameState) {
  StagesRig rig;
  EXPECT_EQ(rig.ask(4, stadium_of(3000)), only(4));
  const Sequence imported = rig.log.sequence;
  EXPECT_EQ(rig.ask(5, stadium_of(3000)), only(5));
  EXPECT_EQ(rig.log.sequence, imported);

  const engine::StatePtr replayed = engine::make_state(2);
  ASSERT_TRUE(engine::replay(*replayed, 1, rig.log.records));
  EXPECT_EQ(engine::state_hash(*replayed), engine::state_hash(rig.engine.state()));
}

TEST(LargePlan, MeetsTheSameChecksAsASmallOne) {
  StagesRig rig({.engine = {.plan_seats = 3000}});
  EXPECT_EQ(rig.ask(4, stadium_of(3001)), only(4, Status::limit_exceeded));
  msg::ImportPlan plan = stadium_of(3000);
  plan.seats.back().id = plan.seats.front().id;
  EXPECT_EQ(rig.ask(5, plan), only(5, Status::invalid_plan));
  plan = stadium_of(3000);
  plan.name = "";
  EXPECT_EQ(rig.ask(6, plan), only(6, Status::invalid_request));

  rig.pipeline.memory_limit_bytes = rig.pipeline.meters.engine.promised_bytes.get() + (1 << 20);
  EXPECT_EQ(rig.ask(7, stadium_of(3000)), only(7, Status::at_capacity));
  EXPECT_EQ(rig.ask(8, lock_of(0)), only(8));
}

TEST(ManyShowings, OnlyAFewAreEverAheadOfALock) {
  StagesRig rig({.gateway = {.setup_requests = 3}, .journal = {.sync_gap = {}}});
  std::vector<msg::Operation> season;
  for (int day = 1; day <= 50; ++day) {
    msg::AddShowing showing = gala_after(rig.clock.wall() + std::chrono::days(day));
    showing.name += std::to_string(day);
    season.emplace_back(std::move(showing));
  }
  const auto staff = staff_sending(rig, season);
  const auto more_staff = staff_sending(rig, season);
  EXPECT_EQ(rig.pipeline.requests.published(0) - rig.pipeline.requests.published(1), 3U);
  EXPECT_EQ(rig.ask(4, lock_of(0)), only(4));

  while (staff->pump() || more_staff->pump()) rig.run();
  EXPECT_EQ(staff->take_replies().size() + more_staff->take_replies().size(), 2 * 51U);
  EXPECT_EQ(engine::summarize(rig.engine.state()).showings, 51U);
}

TEST(ManyVouchers, OnlyAFewBatchesAreEverAheadOfALock) {
  StagesRig rig({.gateway = {.setup_requests = 3}, .journal = {.sync_gap = {}}});
  std::vector<msg::Operation> batches;
  for (std::uint8_t batch = 1; batch <= 10; ++batch) {
    batches.emplace_back(msg::GenerateVouchers{.batch = {{batch}}, .count = 5, .off_share = 1000});
  }
  const auto staff = staff_sending(rig, batches);
  EXPECT_EQ(rig.pipeline.requests.published(0) - rig.pipeline.requests.published(1), 3U);
  EXPECT_EQ(rig.ask(4, lock_of(0)), only(4));
}

}  // namespace
}  // namespace usher::server
