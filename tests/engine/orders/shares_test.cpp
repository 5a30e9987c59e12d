// What was paid for each ticket, and what refunds, cancellations and swaps make of it.

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

using Amounts = std::vector<std::int64_t>;

class Shares : public BoxOffice {
 protected:
  void set_price(std::int64_t price, const std::string& in = "gala") {
    ASSERT_EQ(send(msg::UpdateShowing{.showing = in, .prices = {{"", price}}}).status, Status::ok);
  }
  void set_seat_price(Seats which, std::int64_t price) {
    ASSERT_EQ(
        send(msg::UpdateShowing{.showing = "gala", .seat_prices = {{std::move(which), price}}})
            .status,
        Status::ok);
  }
  Uuid lock_with(std::int64_t adjustment, std::vector<msg::Item> items) {
    msg::Lock request = lock_of("li", std::move(items));
    request.adjustments = {{adjustment < 0 ? "coupon" : "fee", adjustment}};
    return send(request)->order;
  }
  Uuid pay(const Uuid& order) {
    return send(msg::Sell{order, to_string(order), send(msg::GetOrder{order})->to_pay})->order;
  }
  Outcome<msg::Refund> refund(const Uuid& order, std::vector<msg::Item> items,
                              std::optional<std::int64_t> amount = {}) {
    return send(msg::RefundOrder{random.uuid(), order, std::move(items), amount});
  }
  Outcome<msg::Order> swap_to(const Uuid& order, Seats to) {
    return send(
        msg::Swap{order, "li", send(msg::GetOrder{order})->version, {seats(std::move(to))}});
  }
  Amounts shares_of(const Uuid& order) { return send(msg::GetOrder{order})->items.at(0).shares; }
  void cancel(const std::string& showing) {
    ASSERT_EQ(send(msg::CancelShowing{showing}).status, Status::ok);
    wait(1s);
  }
};

TEST_F(Shares, GoByPriceInWholeUnitsThatAddUp) {
  set_seat_price({2}, 9000);
  EXPECT_EQ(shares_of(lock_with(-1001, {seats({0, 1, 2})})), (Amounts{4250, 4250, 8499}));
}

TEST_F(Shares, AreEqualWhereAllTicketsAreFree) {
  set_price(0);
  EXPECT_EQ(shares_of(lock_with(100, {seats({0, 1, 2})})), (Amounts{34, 33, 33}));
}

TEST_F(Shares, TakeInTheAdjustmentsOfACheckout) {
  const Uuid order = lock_with(-1000, {seats({0, 1})});
  send(msg::Checkout{order, "li", {{"fee", 300}}});
  EXPECT_EQ(shares_of(order), (Amounts{4150, 4150}));
}

TEST_F(Shares, OneOfTwoSeatsBoughtAtHalfPriceIsRefundedAtHalfPrice) {
  set_price(5000);
  const Uuid order = pay(lock_with(-5000, {seats({0, 1})}));
  EXPECT_EQ(refund(order, {seats({0})})->amount, 2500);
  restart();
  EXPECT_EQ(refund(order, {})->amount, 2500);
}

TEST_F(Shares, TicketsGivenBackInAnyOrderComeToWhatWasPaid) {
  set_seat_price({2}, 9000);
  Seats turn{0, 1, 2};
  do {
    const Uuid order = pay(lock_with(-1001, {seats({0, 1, 2})}));
    for (const std::uint32_t seat : turn) {
      EXPECT_EQ(refund(order, {seats({seat})})->amount, seat == 2 ? 8499 : 4250);
    }
  } while (std::ranges::next_permutation(turn).found);
}

TEST_F(Shares, WhatWasKeptStaysKeptUntilStaffGiveIt) {
  set_price(2000);
  const Uuid order = buy("li", {seats({0, 1})}, "pay-1");
  EXPECT_EQ(refund(order, {seats({0})}, 1800)->kept, 200);
  EXPECT_EQ(refund(order, {seats({1})})->amount, 2000);
  EXPECT_THAT(refund(order, {}).refusal.message, HasSubstr("2.00 that was kept"));
  EXPECT_EQ(refund(order, {}, 201).status, Status::invalid_amount);
  EXPECT_EQ(refund(order, {}, 200)->kept, 0);
}

TEST_F(Shares, ASmallRefundSaysThatItTookTheTicketsAndTheRestCanFollow) {
  set_price(2000);
  const Uuid order = buy("li", {seats({0, 1})}, "pay-1");
  const auto first = refund(order, {}, 500);
  EXPECT_EQ(first->kept, 3500);
  EXPECT_EQ(std::ranges::count(first->tickets, true, &msg::RefundedTicket::taken), 2);
  const msg::RefundOrder rest{.refund = random.uuid(), .order = order, .amount = 3500};
  const auto second = send(rest);
  EXPECT_EQ(std::ranges::count(second->tickets, true, &msg::RefundedTicket::taken), 0);
  restart();
  EXPECT_EQ(send(rest).answer, second.answer);
  EXPECT_EQ(send(msg::GetOrder{order})->refunded, 4000);
}

TEST_F(Shares, RefundsOfMoneyAloneHaveALimit) {
  const Uuid order = buy("li", {seats({0})}, "pay-1");
  for (std::size_t made = 0; made < 1 + kMaxExtraRefunds; ++made) {
    ASSERT_EQ(refund(order, {}, 1).status, Status::ok);
  }
  EXPECT_EQ(refund(order, {}, 1).refusal.limit, "refunds_per_order");
}

TEST_F(Shares, ACancelledNightOfAPassGivesBackItsShare) {
  add_showing("encore");
  set_price(5000);
  set_price(5000, "encore");
  const Uuid pass = pay(lock_with(-4000, {seats({0}), seats({0}, "encore")}));
  cancel("gala");
  ASSERT_THAT(refunds_due(), SizeIs(1));
  EXPECT_EQ(refunds_due()[0].amount, 3000);
  const auto order = send(msg::GetOrder{pass});
  EXPECT_EQ(order->refunded_items.at(0).refunded, Amounts{3000});
  EXPECT_EQ(order->items.at(0).shares, Amounts{3000});
}

TEST_F(Shares, CancellingGivesBackWhatWasKeptForThatNightAndNoOther) {
  add_showing("encore");
  add_showing("finale");
  const Uuid pass = buy("li", {seats({0}), seats({0}, "encore"), seats({0}, "finale")}, "pay-1");
  refund(pass, {seats({0})}, 4000);
  refund(pass, {seats({0}, "encore")}, 4200);
  cancel("gala");
  EXPECT_EQ(refunds_due().back().amount, 500);
  EXPECT_EQ(state_of(pass), OrderState::sold);
  cancel("finale");
  EXPECT_EQ(refunds_due().back().amount, 4500);
  EXPECT_EQ(send(msg::GetOrder{pass})->refunded, 13500 - 300);
}

TEST_F(Shares, ARefundCanNameTheVeryStandingPlace) {
  set_price(2000);
  const Uuid order = lock("li", {floor(1)});
  set_price(3500);
  send(msg::Swap{order, "li", 1, {floor(2)}});
  const std::string dearer = send(msg::GetTickets{pay(order)})->tickets.at(1).code;
  const msg::RefundOrder request{.refund = random.uuid(), .order = order, .codes = {dearer}};
  EXPECT_EQ(send(request)->amount, 3500);
  EXPECT_EQ(shares_of(order), Amounts{2000});
  EXPECT_EQ(
      send(msg::RefundOrder{.refund = random.uuid(), .order = order, .codes = {dearer}}).status,
      Status::ticket_refunded);
  const Uuid other = buy("wu", {floor(1)}, "pay-2");
  EXPECT_EQ(
      send(msg::RefundOrder{.refund = random.uuid(), .order = other, .codes = {dearer}}).status,
      Status::unknown_ticket);
}

TEST_F(Shares, OfTwoStaffWithOneViewOnlyTheFirstRefunds) {
  const Uuid order = buy("li", {floor(3)}, "pay-1");
  const auto one_place = [&] {
    return msg::RefundOrder{
        .refund = random.uuid(), .order = order, .items = {floor(1)}, .version = 2};
  };
  const msg::RefundOrder first = one_place();
  EXPECT_EQ(send(first).status, Status::ok);
  EXPECT_EQ(send(one_place()).status, Status::stale_version);
  EXPECT_EQ(send(first).status, Status::ok);
  EXPECT_EQ(counts().sold, 2U);
}

TEST_F(Shares, TheSecondToSettleLearnsWhenAndByWhom) {
  const msg::SettleRefund settle{refund(buy("li", {seats({0})}, "pay-1"), {})->refund};
  const std::int64_t then = send(settle)->settled_at;
  wait(1min);
  restart();
  EXPECT_EQ(send(settle)->settled_by, "box-office");
  EXPECT_EQ(send(msg::SettleRefund{settle.refund, random.uuid()}).status, Status::already_settled);
  context.caller = "night-shift";
  const auto second = send(settle);
  EXPECT_EQ(second.status, Status::already_settled);
  const msg::Refund told = second.refusal.refund.value_or(msg::Refund{});
  EXPECT_EQ(told.settled_at, then);
  EXPECT_EQ(told.settled_by, "box-office");
}

TEST_F(Shares, ThePlaceOfAUsedTicketStaysOffSaleWhenItIsRefunded) {
  send(msg::UpdateShowing{.showing = "gala", .settings = {{"entry_before", "none"}}});
  const Uuid order = buy("li", {seats({0, 1}), floor(1)}, "pay-1");
  const auto tickets = send(msg::GetTickets{order})->tickets;
  for (const std::size_t at : {0, 2}) {
    ASSERT_EQ(send(msg::ScanTicket{tickets[at].code, random.uuid()}).status, Status::ok);
  }
  const auto made = refund(order, {});
  EXPECT_TRUE(made->tickets.at(0).used && !made->tickets.at(1).used && made->tickets.at(2).used);
  EXPECT_EQ(send(lock_of("wu", {seats({0})})).status, Status::seat_taken);
  EXPECT_EQ(send(lock_of("wu", {floor(4)})).status, Status::sold_out);
  EXPECT_EQ(send(lock_of("wu", {seats({1}), floor(3)})).status, Status::ok);
}

TEST_F(Shares, SwappingDownLeavesOnlyTheKeptTicketsDiscount) {
  const Uuid order = lock_with(-4000, {seats({0, 1, 2, 3})});
  const auto one = swap_to(order, {0});
  EXPECT_EQ(one->total, 3500);
  EXPECT_EQ(one->adjustments.back(), (msg::Adjustment{"swap", 3000}));
  EXPECT_EQ(swap_to(order, {7})->total, 3500);
  EXPECT_EQ(swap_to(order, {7, 8})->total, 8000);
}

TEST_F(Shares, ADiscountShrinksWithThePriceAndNeverGrows) {
  set_seat_price({0}, 45000);
  const Uuid order = lock_with(-4500, {seats({0})});
  EXPECT_EQ(swap_to(order, {1})->total, 4050);
  EXPECT_EQ(swap_to(order, {0})->total, 44550);
}

TEST_F(Shares, SwappingDownAndUpAgainShedsNoFee) {
  const Uuid order = lock_with(800, {seats({0, 1, 2, 3})});
  EXPECT_EQ(swap_to(order, {0})->total, 4700);
  EXPECT_EQ(swap_to(order, {0, 1, 2, 3, 4})->total, 5 * 4500 + 800);
}

TEST_F(Shares, ASoldSeatSwapsForItsLikeAtThePricePaid) {
  const Uuid order = pay(lock_with(-500, {seats({0})}));
  set_price(6000);
  set_seat_price({9}, 7000);
  EXPECT_EQ(swap_to(order, {9}).status, Status::price_differs);
  EXPECT_EQ(swap_to(order, {1})->items.at(0).prices, Amounts{4500});
  EXPECT_EQ(refund(order, {})->amount, 4000);
}

TEST_F(Shares, ACouponThatIsTooLargeIsRefusedInAmountsAsTheyAreTyped) {
  msg::Lock request = lock_of("li", {seats({0})});
  request.adjustments = {{"coupon", -5000}};
  EXPECT_EQ(send(request).refusal.message,
            "the adjustments take off 50.00, and the order costs only 45.00");
}

}  // namespace
}  // namespace usher::engine
