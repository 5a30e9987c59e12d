// Ticket types, fees, and what a return or a swap makes of them.

#include "tests/engine/box_office.hpp"
#include "tests/engine/recorded_events.hpp"

namespace usher::engine {
namespace {

class TypesAndFees : public BoxOffice {
 protected:
  void SetUp() override {
    BoxOffice::SetUp();
    ASSERT_EQ(send(msg::UpdateShowing{.showing = "gala",
                                      .settings = {{"refund_before", "2h"}},
                                      .types = {{"child", "", 2000}},
                                      .staff_types = {"comp"},
                                      .ticket_fees = {{"booking", 150}},
                                      .order_fees = {{"handling", 260}}})
                  .status,
              Status::ok);
  }

  msg::Lock family(Seats which = {0, 1}) {
    msg::Lock request = lock_of("li", {seats(std::move(which))});
    request.types = {{"Child", 1}};
    return request;
  }

  Uuid pay(const msg::Lock& request) {
    return send(msg::Sell{request.order, "wx-1", send(request)->to_pay})->order;
  }
};

TEST_F(TypesAndFees, TypesGoToTheTicketsInOrderAndFeesComeOnTop) {
  const auto order = send(family());
  EXPECT_EQ(order->total, 2000 + 4500 + 2 * 150 + 260);
  EXPECT_EQ(order->fees, 560);
  EXPECT_THAT(order->adjustments,
              ElementsAre(msg::Adjustment{"booking", 300}, msg::Adjustment{"handling", 260}));
  EXPECT_THAT(order->items[0].types, ElementsAre("child", ""));
  EXPECT_THAT(order->items[0].shares, ElementsAre(2000 + 150 + 80, 4500 + 150 + 180));
  EXPECT_THAT(events_in(journal).back().order->items[0].types, ElementsAre("child", ""));
}

TEST_F(TypesAndFees, ATicketAndItsScanShowTheType) {
  const auto tickets = send(msg::GetTickets{pay(family())});
  EXPECT_EQ(tickets->tickets[0].type, "child");
  wait(239h);
  EXPECT_EQ(send(msg::ScanTicket{tickets->tickets[0].code, random.uuid()})->type, "child");
}

TEST_F(TypesAndFees, OnlyStaffSellTheirTypesWhichPayNoFees) {
  msg::Lock request = lock_of("li", {seats({0})});
  request.types = {{"comp", 1}};
  EXPECT_EQ(send(request).refusal.message, "only staff can sell the ticket type comp");
  request.staff = true;
  EXPECT_EQ(send(request)->total, 0);
}

TEST_F(TypesAndFees, BadTypesAreRefusedByName) {
  msg::Lock request = family();
  request.types = {{"senior", 1}};
  EXPECT_EQ(send(request).status, Status::unknown_type);
  request.types = {{"child", 3}};
  EXPECT_EQ(send(request).refusal.message, "the types are for more tickets than the order's 2");
  send(msg::UpdateShowing{.showing = "gala", .types = {{"child"}}});
  EXPECT_EQ(send(family()).status, Status::unknown_type);
  EXPECT_EQ(counts().locked, 0);
}

TEST_F(TypesAndFees, AShowingHasOnlySoManyOfEach) {
  msg::UpdateShowing update{.showing = "gala"};
  for (int type = 0; type < 59; ++type) update.types.push_back({std::to_string(type), "", 100});
  EXPECT_EQ(send(update).refusal.limit, "types_per_showing");
  update = {.showing = "gala"};
  for (int fee = 0; fee < 7; ++fee) update.order_fees.push_back({std::to_string(fee), 1});
  EXPECT_EQ(send(update).refusal.limit, "fees_per_showing");
}

TEST_F(TypesAndFees, ACouponAtCheckoutLeavesTheFeesAsTheyAre) {
  const Uuid order = send(family())->order;
  EXPECT_EQ(send(msg::Checkout{order, "li", {{"coupon", -6501}}}).status, Status::invalid_amount);
  EXPECT_THAT(send(msg::Checkout{order, "li", {{"coupon", -6500}}})->items[0].shares,
              ElementsAre(230, 330));
}

TEST_F(TypesAndFees, AReturnKeepsTheFeesUntilTheVenueCancels) {
  const Uuid order = pay(family());
  const msg::Cancel child{order, "li", {seats({0})}, random.uuid()};
  EXPECT_EQ(send(child)->refunded, 2000);
  restart();
  EXPECT_EQ(send(child)->refunded, 2000);
  EXPECT_EQ(send(msg::Cancel{order, "li"})->state, OrderState::refunded);
  EXPECT_EQ(send(msg::Cancel{order, "li"})->refunded, 6500);
  EXPECT_EQ(refunds_due().back().reason, RefundReason::returned);

  send(msg::CancelShowing{"gala"});
  wait(1ms);
  EXPECT_EQ(refunds_due().back().amount, 560);
}

TEST_F(TypesAndFees, ReturnsEndAtTheLaterOfTheTwoKeys) {
  const Uuid order = pay(family());
  wait(238h);
  EXPECT_EQ(send(msg::Cancel{order, "li"}).status, Status::too_late);
  send(msg::UpdateShowing{.showing = "gala",
                          .settings = {{"refund_until", format_instant(context.now + 1h)}}});
  EXPECT_EQ(send(msg::Cancel{order, "li"})->refunded, 6500);
}

TEST_F(TypesAndFees, ReturnsAreOffByDefault) {
  add_showing("film");
  const Uuid order = buy("li", {seats({0}, "film")}, "wx-1");
  EXPECT_THAT(send(msg::Cancel{order, "li"}).refusal.message, HasSubstr("refund it instead"));
}

TEST_F(TypesAndFees, ASwappedLockCostsWhatANewOneWould) {
  const Uuid order = send(family())->order;
  const auto three = send(msg::Swap{order, "li", 1, {seats({5, 6, 7})}});
  EXPECT_THAT(three->items[0].types, ElementsAre("child", "", ""));
  EXPECT_EQ(three->total, 2000 + 2 * 4500 + 3 * 150 + 260);
  EXPECT_EQ(send(msg::Swap{order, "li", 2, {seats({6})}})->total, 4500 + 150 + 260);
}

TEST_F(TypesAndFees, ASoldTicketSwapsWithItsTypeAndFee) {
  const auto swapped = send(msg::Swap{pay(family()), "li", 2, {seats({5, 1})}});
  EXPECT_THAT(swapped->items[0].types, ElementsAre("child", ""));
  EXPECT_THAT(swapped->items[0].fees, ElementsAre(230, 330));
}

}  // namespace
}  // namespace usher::engine
