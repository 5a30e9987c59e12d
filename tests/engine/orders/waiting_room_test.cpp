#include <algorithm>
#include <map>

#include "engine/records/decision.hpp"
#include "tests/engine/box_office.hpp"
#include "tests/engine/recorded_events.hpp"

namespace usher::engine {
namespace {

using msg::QueueState;

class Queues : public BoxOffice {
 protected:
  // It opens in a minute.
  void add_launch(const std::string& name, const std::string& rate, const std::string& group = "") {
    msg::AddShowing launch = showing(name, {{"admit_per_second", rate}, {"limit_scope", "group"}});
    launch.opens_at = in_ms(1min);
    launch.group = group;
    ASSERT_EQ(send(launch).status, Status::ok);
  }

  msg::QueuePlace join(const std::string& buyer, const std::string& in = "tour") {
    return *send(msg::JoinQueue{in, buyer}).operator->();
  }
  msg::QueuePlace place(const std::string& buyer, const std::string& in = "tour") {
    return *send(msg::GetQueuePlace{in, buyer}).operator->();
  }
  void join_many(int count) {
    for (int buyer = 0; buyer < count; ++buyer) join("early-" + std::to_string(buyer));
  }
  void wait_in_rounds(Duration duration) {
    for (; duration > 0ms; duration -= 100ms) wait(100ms);
  }
  msg::Queue queue() { return *send(msg::GetQueue{"tour"}).operator->(); }
  std::vector<std::string> announced() const {
    std::vector<std::string> buyers;
    for (const msg::Event& event : events_in(journal)) {
      if (event.type == msg::EventType::buyer_admitted) buyers.push_back(event.queue->buyer);
    }
    return buyers;
  }
};

TEST_F(Queues, OnlyAnAdmittedBuyerMayLockUntilTheirTimeLapses) {
  add_launch("tour", "1");
  EXPECT_EQ(send(lock_of("li", {seats({0}, "tour")})).status, Status::not_on_sale);
  wait(1min);
  EXPECT_EQ(send(lock_of("li", {seats({0}, "tour")})).status, Status::not_admitted);
  EXPECT_EQ(send(msg::GetQueuePlace{"tour", "li"}).status, Status::not_in_queue);
  EXPECT_EQ(join("li").expires_at, in_ms(10min));
  EXPECT_EQ(join("wu").state, QueueState::waiting);
  EXPECT_EQ(join("xu").ahead, 1);
  const auto early = send(lock_of("xu", {seats({0}, "tour")}));
  EXPECT_EQ(early.status, Status::not_admitted);
  EXPECT_EQ(early.refusal.retry_after_ms, 2000);

  wait(9min);
  const msg::Lock held = lock_of("li", {seats({0}, "tour")});
  EXPECT_EQ(send(held).status, Status::ok);
  jump(1min);
  EXPECT_EQ(place("li").state, QueueState::lapsed);
  EXPECT_EQ(send(lock_of("li", {seats({1}, "tour")})).status, Status::not_admitted);
  EXPECT_EQ(send(held).status, Status::ok);
  EXPECT_EQ(send(msg::Sell{held.order, "pay", 4500})->state, OrderState::sold);
  EXPECT_EQ(join("li").ahead, 1);
}

TEST_F(Queues, PlacesSurviveASecondJoinAndARestartAndLatecomersStandBehind) {
  add_launch("tour", "1");
  join_many(20);
  EXPECT_FALSE(place("early-3").drawn);
  EXPECT_EQ(place("early-3").ahead, 19);
  jump(1min);
  const msg::QueuePlace drawn = place("early-3");
  EXPECT_TRUE(drawn.drawn);
  EXPECT_EQ(join("late").ahead, 20);
  restart();
  const Sequence before = sequence();
  EXPECT_EQ(join("early-3"), drawn);
  EXPECT_EQ(sequence(), before);
}

TEST_F(Queues, EveryOrderOfTheEarlyBuyersIsEquallyLikely) {
  constexpr int kDraws = 2400;
  std::map<std::string, int> seen;
  for (int draw = 0; draw < kDraws; ++draw) {
    if (draw % 100 == 0) {
      journal.clear();
      engine = std::make_unique<Engine>(make_state(1));
      send(hall(2));
    }
    const std::string name = "draw-" + std::to_string(draw);
    add_launch(name, "1");
    for (const char* buyer : {"a", "b", "c", "d"}) join(buyer, name);
    jump(1min);
    std::string order = "....";
    for (const char* buyer : {"a", "b", "c", "d"}) order[place(buyer, name).ahead] = *buyer;
    ++seen[order];
  }
  ASSERT_THAT(seen, SizeIs(24));
  double chi_squared = 0;
  for (const auto& [order, count] : seen) chi_squared += (count - 100.0) * (count - 100.0) / 100;
  EXPECT_LT(chi_squared, 49.7);  // which one fair draw in a thousand passes, at 23 degrees
}

TEST_F(Queues, TheRateCanBeChangedLiveAndAPauseCostsNobodyTheirTurn) {
  send(hall(200));
  add_launch("tour", "3");
  join_many(200);
  wait(1min);
  EXPECT_EQ(queue().admitted, 3);
  wait_in_rounds(2s);
  EXPECT_EQ(queue().admitted, 9);
  send(msg::UpdateShowing{.showing = "tour", .settings = {{"admit_per_second", "50"}}});
  wait_in_rounds(1s);
  EXPECT_EQ(queue().admitted, 59);
  send(msg::UpdateShowing{.showing = "tour", .paused = true});
  wait(1h);
  EXPECT_EQ(queue().waiting, 141);
  EXPECT_EQ(queue().admitted, 0);
}

TEST_F(Queues, WaitersAreToldOfASellOutButNotWhileLocksMayComeBack) {
  send(hall(1, 1));
  add_launch("tour", "1");
  wait(1min);
  join("li");
  join("wu");
  const Uuid order = lock("li", {seats({0}, "tour"), floor(1, "tour")});
  wait(1min);
  EXPECT_EQ(place("wu").state, QueueState::waiting);
  send(msg::Sell{order, "pay", 9000});
  EXPECT_EQ(place("wu").state, QueueState::sold_out);
  send(msg::RefundOrder{random.uuid(), order});
  wait(1s);
  EXPECT_EQ(place("wu").state, QueueState::admitted);
}

TEST_F(Queues, OneSeatThatComesBackAdmitsOneBuyerAndTheOthersKeepTheirPlaces) {
  send(hall(1, 1));
  add_launch("tour", "100");
  wait(1min);
  join("li");
  const Uuid order = buy("li", {seats({0}, "tour"), floor(1, "tour")}, "pay");
  join_many(6);
  send(msg::RefundOrder{.refund = random.uuid(), .order = order, .items = {seats({0}, "tour")}});
  wait_in_rounds(2s);
  restart();
  wait_in_rounds(2s);
  EXPECT_THAT(announced(), ElementsAre("li", "early-0"));
  EXPECT_EQ(events_in(journal).back().queue,
            (msg::EventQueue{
                .buyer = "early-0", .showing = "tour", .expires_at = place("early-0").expires_at}));
  EXPECT_EQ(place("early-5").ahead, 4);

  wait(10min);
  EXPECT_EQ(place("early-0").state, QueueState::lapsed);
  const Uuid held = lock("early-1", {seats({0}, "tour")});
  wait(1s);
  EXPECT_EQ(place("early-2").state, QueueState::waiting);
  send(msg::Release{held, "early-1"});
  wait(1s);
  EXPECT_THAT(announced(), ElementsAre("li", "early-0", "early-1", "early-2"));
}

TEST_F(Queues, ABuyerWhoFindsNobodyWaitingStillNeedsAFreeSeat) {
  send(hall(1, 1));
  add_launch("tour", "100");
  wait(1min);
  join_many(2);
  EXPECT_EQ(join("li").state, QueueState::waiting);
}

TEST_F(Queues, SeatsWhoseStageIsStillToComeAdmitNobody) {
  msg::ImportPlan plan = hall();
  plan.seats[0].category = plan.seats[1].category = "vip";
  send(plan);
  add_launch("tour", "100");
  send(msg::UpdateShowing{.showing = "tour", .stages = {{"standard", in_ms(5min)}}});
  join_many(60);
  wait(1min);
  EXPECT_EQ(queue().admitted, 2);
  send(msg::BlockSeats{{{"tour", {5}}}});
  wait(1min);
  EXPECT_EQ(queue().admitted, 2);
  wait(3min);
  EXPECT_EQ(queue().admitted, 43);
}

TEST_F(Queues, ALongLineIsAdmittedInSmallStepsThatLeaveOtherRoomsTheirTurn) {
  send(hall(40, 1000));
  add_launch("arena", "1000000");
  add_launch("tour", "1");
  for (int buyer = 0; buyer < 1000; ++buyer) join(std::to_string(buyer), "arena");
  join("li");
  context.limits.timers_per_step = 100;
  jump(1min);
  const Sequence before = sequence();
  engine->advance(context, journal);
  EXPECT_EQ(sequence(), before + 100);
  engine->advance(context, journal);
  EXPECT_EQ(place("li").state, QueueState::admitted);
  wait(0s);
  EXPECT_THAT(announced(), SizeIs(1001));
}

TEST_F(Queues, BuyersWhomTheFirstReleaseAdmittedTogetherStayAdmitted) {
  add_launch("tour", "1");
  join_many(3);
  jump(1min);
  const Intake all{.line_end = 3, .expires_at = context.now + 10min};
  write_record(context.now, BuyersAdmitted{{.showing = Name("tour")}, all}, journal);
  restart();
  EXPECT_EQ(queue().admitted, 3);
  EXPECT_THAT(announced(), IsEmpty());
}

TEST_F(Queues, AGroupSharesOneWhichGoesWhenItsSalesAreOver) {
  add_launch("tour", "1", "nights");
  add_launch("second-night", "1", "nights");
  join("li");
  wait(1min);
  EXPECT_EQ(send(lock_of("li", {seats({0}, "second-night")})).status, Status::ok);
  send(msg::CancelShowing{"tour"});
  wait(1s);
  EXPECT_EQ(send(msg::JoinQueue{"tour", "wu"}).status, Status::not_on_sale);
  EXPECT_EQ(place("li", "second-night").state, QueueState::admitted);
  wait(300h);
  send(msg::UpdateShowing{.showing = "second-night", .starts_at = in_ms(1h)});
  EXPECT_EQ(send(msg::GetQueue{"second-night"})->joined, 0);
}

TEST_F(Queues, WithoutOneEveryoneIsAdmittedAndNothingIsStored) {
  const Sequence before = sequence();
  EXPECT_EQ(join("li", "gala").state, QueueState::admitted);
  EXPECT_EQ(sequence(), before);
}

TEST_F(Queues, RoundsOfAdmissionDoNotKeepALockFromExpiring) {
  add_launch("tour", "1");
  join("li");
  const Uuid order = lock("wu", {seats({0})});
  context.limits.timers_per_step = 1;
  jump(5min);
  // A round is due at every step.
  for (int step = 0; step < 10; ++step) {
    jump(1s);
    engine->advance(context, journal);
  }
  EXPECT_EQ(engine->state().orders.deadlines().size(), 0);
  EXPECT_EQ(state_of(order), OrderState::expired);
}

}  // namespace
}  // namespace usher::engine
