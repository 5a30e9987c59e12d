#include "engine/picker/seat_index.hpp"
#include "engine/state.hpp"
#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

// The showing "film" has three rows of ten, with the focus between A-5 and A-6 (indexes 4 and 5).
// An aisle follows B-5. B-1 and B-2 are accessible. Row C is the section "loft", in the category
// "sofa" at 80.00, and all couples.
class BestSeats : public BoxOffice {
 protected:
  void SetUp() override {
    BoxOffice::SetUp();
    ASSERT_EQ(send(cinema()).status, Status::ok);
    add_film("film");
  }

  static msg::ImportPlan cinema() {
    msg::ImportPlan plan = hall(30);
    plan.name = "cinema";
    plan.focus = msg::Point{4.5, 0};
    plan.seats[14].joins_next = false;
    plan.seats[10].kind = plan.seats[11].kind = msg::SeatKind::accessible;
    for (msg::Seat& seat : std::span(plan.seats).subspan(20)) {
      seat.section = "loft";
      seat.category = "sofa";
      seat.kind = msg::SeatKind::couple;
    }
    return plan;
  }

  void add_film(const std::string& name) {
    msg::AddShowing film = showing(name, {{"seats_per_order", "30"}});
    film.plan = "cinema";
    film.prices.push_back({"sofa", 8000});
    ASSERT_EQ(send(film).status, Status::ok);
  }

  Uuid leave_only(const Seats& left) {
    Seats taken;
    for (std::uint32_t seat = 0; seat < 30; ++seat) {
      if (std::ranges::count(left, seat) == 0) taken.push_back(seat);
    }
    return lock("crowd", {seats(taken, "film")});
  }

  msg::Lock request(const msg::BestSeats& best) {
    return lock_of("li", {{.showing = "film", .best = best}});
  }
  Outcome<msg::Order> ask(const msg::BestSeats& best) { return send(request(best)); }
  Seats pick(const msg::BestSeats& best) {
    const auto order = ask(best);
    return order->items.empty() ? Seats() : order->items[0].seats;
  }
};

TEST_F(BestSeats, AreTheNearestToTheFocusAndTheEarlierOfEquals) {
  EXPECT_THAT(pick({2}), ElementsAre(4, 5));
  EXPECT_THAT(pick({2}), ElementsAre(13, 14));
  EXPECT_THAT(pick({2}), ElementsAre(15, 16));
}

TEST_F(BestSeats, StrandNoSingleSeatWhileThatCanBeAvoided) {
  leave_only({3, 4, 5, 18, 19});
  EXPECT_THAT(pick({2}), ElementsAre(18, 19));
  EXPECT_THAT(pick({2}), ElementsAre(4, 5));
}

TEST_F(BestSeats, OnEitherSideOfAnAisleAreNotAPair) {
  leave_only({14, 15});
  EXPECT_EQ(ask({2}).status, Status::no_seats_together);
  const auto too_many = ask({3});
  EXPECT_EQ(too_many.status, Status::sold_out);
  EXPECT_EQ(too_many.refusal.available, 2);
}

TEST_F(BestSeats, SplitIntoTheFewestNearestGroupsAndSaySoAlsoOnAResend) {
  leave_only({0, 4, 5, 13, 14, 17, 18, 19});
  const msg::Lock party = request({.count = 4, .allow_split = true});
  const msg::Order first = send(party).answer;
  EXPECT_TRUE(first.split);
  EXPECT_THAT(first.items.at(0).seats, ElementsAre(4, 5, 13, 14));
  restart();
  EXPECT_EQ(send(party).answer, first);
  EXPECT_FALSE(ask({.count = 3, .allow_split = true})->split);
}

TEST_F(BestSeats, ObeyTheFilters) {
  EXPECT_THAT(pick({.count = 2, .category = "sofa"}), ElementsAre(24, 25));
  EXPECT_THAT(pick({.count = 2, .section = "loft"}), ElementsAre(22, 23));
  EXPECT_THAT(pick({.count = 2, .min_price = 4501}), ElementsAre(26, 27));
  EXPECT_EQ(ask({.count = 2, .section = "loft", .max_price = 7999}).status, Status::sold_out);
}

TEST_F(BestSeats, AreAccessibleOnlyAsAsked) {
  leave_only({10, 11, 12});
  EXPECT_EQ(ask({2}).status, Status::sold_out);
  EXPECT_THAT(pick({.count = 2, .accessible = 1}), ElementsAre(11, 12));
}

TEST_F(BestSeats, NeverPartACouple) {
  leave_only({20, 21, 22, 23});
  EXPECT_EQ(ask({1}).status, Status::no_seats_together);
  EXPECT_EQ(ask({.count = 3, .allow_split = true}).status, Status::no_seats_together);
  EXPECT_THAT(pick({2}), ElementsAre(22, 23));
}

TEST_F(BestSeats, AreTheSameInEachShowingNamed) {
  add_film("sequel");
  lock("wu", {seats({4, 5}, "sequel")});
  const auto both = ask({.count = 2, .also_in = {"sequel"}});
  ASSERT_THAT(both->items, SizeIs(2));
  for (const msg::OrderItem& item : both->items) EXPECT_THAT(item.seats, ElementsAre(13, 14));
  EXPECT_THAT(ask({.count = 2, .also_in = {"gala"}}).refusal.message, HasSubstr("plan"));
  EXPECT_EQ(ask({.count = 2, .also_in = {"film"}}).status, Status::invalid_request);
}

TEST_F(BestSeats, AreNeverBlockedAndComeFromAnAllocationOnlyIfItIsNamed) {
  EXPECT_THAT(pick({2}), ElementsAre(4, 5));
  ASSERT_EQ(send(msg::BlockSeats{{{"film", {13, 14}}}}).status, Status::ok);
  ASSERT_EQ(send(msg::BlockSeats{{{"film", {15, 16}}}, "press"}).status, Status::ok);
  EXPECT_THAT(pick({2}), ElementsAre(2, 3));
  msg::Lock press = request({3});
  press.allocation = "press";
  EXPECT_EQ(send(press).status, Status::sold_out);
  press.items = request({2}).items;
  EXPECT_THAT(send(press)->items.at(0).seats, ElementsAre(15, 16));
  ASSERT_EQ(send(msg::UnblockSeats{{{"film", {13, 14}}}}).status, Status::ok);
  EXPECT_THAT(pick({2}), ElementsAre(13, 14));
}

TEST_F(BestSeats, PassOverACategoryUntilItsSaleOpens) {
  ASSERT_EQ(send(msg::UpdateShowing{.showing = "film", .stages = {{"standard", in_ms(1h)}}}).status,
            Status::ok);
  EXPECT_THAT(pick({2}), ElementsAre(24, 25));
  const auto early = ask({.count = 2, .category = "standard"});
  EXPECT_EQ(early.status, Status::not_on_sale);
  EXPECT_EQ(early.refusal.retry_after_ms, 3'600'000);
  wait(1h);
  EXPECT_THAT(pick({2}), ElementsAre(4, 5));
}

TEST_F(BestSeats, AreNotOnSaleWhileAllThatFitTheSectionOrPricesOpenLater) {
  ASSERT_EQ(send(msg::UpdateShowing{.showing = "film", .stages = {{"sofa", in_ms(1h)}}}).status,
            Status::ok);
  const auto early = ask({.count = 2, .section = "loft"});
  EXPECT_EQ(early.status, Status::not_on_sale);
  EXPECT_EQ(early.refusal.retry_after_ms, 3'600'000);
  EXPECT_EQ(ask({.count = 2, .min_price = 5000}).status, Status::not_on_sale);
  EXPECT_EQ(ask({.count = 2, .max_price = 1000}).status, Status::sold_out);
  ASSERT_EQ(send(msg::UpdateShowing{.showing = "film", .seat_prices = {{{20, 21}, 1000}}}).status,
            Status::ok);
  EXPECT_EQ(ask({.count = 2, .max_price = 1000}).status, Status::not_on_sale);
  wait(1h);
  EXPECT_THAT(pick({.count = 2, .max_price = 1000}), ElementsAre(20, 21));
}

TEST_F(BestSeats, ShareAnIndexBetweenRangesThatHoldTheSamePrices) {
  ASSERT_EQ(send(msg::UpdateShowing{.showing = "film", .seat_prices = {{{8, 9}, 1000}}}).status,
            Status::ok);
  const Showings& showings = engine->state().showings;
  const auto index_up_to = [&](Amount most) {
    return &SeatIndex::of(showings[showings.find("film")], Pool::everyone, {.most = most});
  };
  EXPECT_EQ(index_up_to({1000}), index_up_to({4499}));
  EXPECT_NE(index_up_to({1000}), index_up_to({4500}));
  EXPECT_EQ(index_up_to({8000}), index_up_to(kMaxAmount));
}

TEST_F(BestSeats, AreFilteredByTheirOwnPricesAsTheyAreNow) {
  const auto reprice = [&](const Seats& which) {
    ASSERT_EQ(send(msg::UpdateShowing{.showing = "film", .seat_prices = {{which, 1000}}}).status,
              Status::ok);
  };
  reprice({8, 9});
  EXPECT_THAT(pick({.count = 2, .max_price = 1000}), ElementsAre(8, 9));
  EXPECT_EQ(ask({.count = 2, .max_price = 1000}).status, Status::sold_out);
  reprice({20, 21});
  EXPECT_THAT(pick({.count = 2, .max_price = 1000}), ElementsAre(20, 21));
}

TEST_F(BestSeats, OfACancelledShowingAreNotOnSale) {
  leave_only({});
  ASSERT_EQ(send(msg::CancelShowing{"film"}).status, Status::ok);
  EXPECT_EQ(ask({2}).status, Status::not_on_sale);
}

TEST_F(BestSeats, AreNotRefusedOrSplitBecauseOfAnOverdueLock) {
  const Uuid overdue = leave_only({0, 9});
  jump(5min);
  EXPECT_THAT(pick({.count = 2, .allow_split = true}), ElementsAre(4, 5));
  EXPECT_EQ(state_of(overdue), OrderState::expired);
}

TEST_F(BestSeats, AreBusyAndNotSoldOutBehindTooManyOverdueLocks) {
  leave_only({});
  jump(5min);
  context.limits.expiries_per_request = 0;
  EXPECT_EQ(ask({2}).status, Status::busy);
}

TEST_F(BestSeats, PaidForAndNotFoundLeaveARefundDue) {
  leave_only({14, 15});
  const auto booking = send(msg::Book{.order = random.uuid(),
                                      .buyer = "li",
                                      .items = request({2}).items,
                                      .payment = "p",
                                      .amount = 9000});
  ASSERT_EQ(booking.status, Status::refund_due);
  EXPECT_EQ(refunds_due().at(0).reason, RefundReason::no_seats_together);
  EXPECT_EQ(refunds_due().at(0).currency, "CNY");
}

TEST_F(BestSeats, AskedForWronglyAreRefusedWithTheCause) {
  EXPECT_EQ(ask({0}).status, Status::invalid_quantity);
  EXPECT_EQ(ask({65}).status, Status::invalid_quantity);
  EXPECT_EQ(ask({.count = 1, .accessible = 2}).status, Status::invalid_quantity);
  EXPECT_EQ(ask({.count = 1, .min_price = 2, .max_price = 1}).status, Status::invalid_amount);
  EXPECT_THAT(ask({.count = 1, .category = "gold"}).refusal.message, HasSubstr("category 'gold'"));
  EXPECT_THAT(ask({.count = 1, .section = "pit"}).refusal.message, HasSubstr("section pit"));
  EXPECT_EQ(ask({31}).refusal.limit, "seats_per_order");
}

using Couples = BestSeats;

TEST_F(Couples, AreLockedSwappedAndRefundedOnlyInPairs) {
  const auto across = send(lock_of("li", {seats({21, 22, 23}, "film")}));
  EXPECT_EQ(across.status, Status::unpaired_seat);
  EXPECT_THAT(across.refusal.seats, ElementsAre(20));
  EXPECT_THAT(across.refusal.message, HasSubstr("name C-1 too"));

  const Uuid order = buy("li", {seats({20, 21, 22}, "film"), seats({23}, "film")}, "p");
  EXPECT_EQ(send(msg::Swap{order, "li", 2, {seats({21, 22, 23, 24}, "film")}}).status,
            Status::unpaired_seat);
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), order, {seats({21}, "film")}}).status,
            Status::unpaired_seat);
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), order, {seats({20, 21}, "film")}})->amount, 16000);
}

TEST_F(Couples, AreBlockedAllocatedAndUnblockedOnlyInPairs) {
  const auto half = send(msg::BlockSeats{{{"film", {20}}}});
  EXPECT_EQ(half.status, Status::unpaired_seat);
  EXPECT_THAT(half.refusal.seats, ElementsAre(21));
  EXPECT_EQ(send(msg::BlockSeats{{{"film", {21, 22}}}, "press"}).status, Status::unpaired_seat);
  EXPECT_EQ(send(msg::BlockSeats{{{"film", {21, 20}}}}).status, Status::ok);
  EXPECT_EQ(send(msg::UnblockSeats{{{"film", {21}}}}).status, Status::unpaired_seat);
  EXPECT_EQ(send(msg::UnblockSeats{{{"film", {20, 21}}}}).status, Status::ok);
}

TEST_F(Couples, WithoutAPartnerMakeAPlanInvalid) {
  msg::ImportPlan plan = cinema();
  plan.seats[22].joins_next = false;
  const auto refused = send(plan);
  EXPECT_EQ(refused.status, Status::invalid_plan);
  EXPECT_THAT(refused.refusal.message, HasSubstr("C-3 has no partner"));
}

}  // namespace
}  // namespace usher::engine
