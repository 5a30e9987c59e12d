// Exchanges and transfers, and where their money goes back to.

#include "tests/engine/box_office.hpp"
#include "tests/engine/recorded_events.hpp"

namespace usher::engine {
namespace {

class HandingOver : public BoxOffice {
 protected:
  void SetUp() override {
    BoxOffice::SetUp();
    for (const auto& [name, price] : {std::pair("matinee", 3000), std::pair("premiere", 6000)}) {
      msg::AddShowing request = showing(name);
      request.prices = {{.amount = price}};
      request.starts_at = in_ms(999h);
      ASSERT_EQ(send(request).status, Status::ok);
    }
  }

  msg::Exchange exchange(const Uuid& order, const std::string& buyer, msg::Item to) {
    return {order, buyer, random.uuid(), {std::move(to)}};
  }

  std::string code_of_first(const Uuid& order) {
    return send(msg::GetTickets{order})->tickets[0].code;
  }
  Status scan(const std::string& code) { return send(msg::ScanTicket{code, random.uuid()}).status; }
};

TEST_F(HandingOver, ACheaperNightIsSoldAtOnceAndTheSurplusIsDue) {
  const Uuid old = buy("li", {seats({0})}, "wx-1");
  const msg::Exchange request = exchange(old, "li", seats({0}, "matinee"));
  const auto fresh = send(request);
  EXPECT_EQ(fresh->state, OrderState::sold);
  EXPECT_EQ(std::tuple(fresh->credit, fresh->to_pay, fresh->paid), std::tuple(4500, 0, 3000));
  EXPECT_EQ(state_of(old), OrderState::exchanged);
  EXPECT_EQ(counts().sold, 0);
  restart();
  EXPECT_EQ(send(request).answer, fresh.answer);
  ASSERT_THAT(refunds_due(), SizeIs(1));
  EXPECT_EQ(std::pair(refunds_due()[0].payment, refunds_due()[0].amount),
            std::pair(std::string("wx-1"), 1500L));
  EXPECT_THAT(events_in(journal).back().handover->payments,
              ElementsAre(msg::PaymentPart{"wx-1", 3000}));
}

TEST_F(HandingOver, ADearerNightIsALockAndTheOldTicketStaysGoodUntilItIsPaid) {
  const Uuid old = buy("li", {seats({0})}, "wx-1");
  const auto fresh = send(exchange(old, "li", seats({0}, "premiere")));
  EXPECT_EQ(std::pair(fresh->state, fresh->to_pay), std::pair(OrderState::locked, 1500L));
  EXPECT_EQ(state_of(old), OrderState::sold);
  EXPECT_EQ(send(msg::Sell{fresh->order, "wx-0", 6000}).refusal.refund->reason,
            RefundReason::wrong_amount);
  EXPECT_EQ(send(msg::Sell{fresh->order, "wx-2", 1500})->paid, 6000);
  EXPECT_EQ(state_of(old), OrderState::exchanged);
  EXPECT_EQ(events_in(journal).back().payment->amount, 1500);
}

TEST_F(HandingOver, OnlyStaffExchangeACounterOrderPastTheLimits) {
  send(msg::UpdateShowing{.showing = "matinee", .settings = {{"seats_per_buyer", "1"}}});
  const Uuid old =
      send(msg::Book{
               .order = random.uuid(), .buyer = "li", .items = {seats({0, 1})}, .counter = true})
          ->order;
  msg::Exchange request = exchange(old, "li", seats({0, 1}, "matinee"));
  EXPECT_EQ(send(request).refusal.limit, "seats_per_buyer");
  request.staff = true;
  EXPECT_TRUE(send(request)->counter);
}

TEST_F(HandingOver, ARefundGoesBackToEachPaymentThatBroughtIt) {
  const Uuid fresh =
      send(exchange(buy("li", {seats({0})}, "wx-1"), "li", seats({0}, "premiere")))->order;
  send(msg::Sell{fresh, "wx-2", 1500});
  const auto refund = send(msg::RefundOrder{random.uuid(), fresh});
  EXPECT_EQ(std::pair(refund->payment, refund->amount), std::pair(std::string("wx-2"), 1500L));
  ASSERT_THAT(refund->further, SizeIs(1));
  EXPECT_EQ(std::pair(refund->further[0].payment, refund->further[0].amount),
            std::pair(std::string("wx-1"), 4500L));
  send(msg::SettleRefund{refund->further[0].refund});
  EXPECT_THAT(refunds_due(), SizeIs(1));

  // A page keeps the two together, and ends after them.
  send(msg::RefundOrder{random.uuid(), buy("wu", {seats({9})}, "wx-9")});
  EXPECT_THAT(send(msg::ListRefunds{.include_settled = true, .limit = 1})->refunds, SizeIs(2));
}

TEST_F(HandingOver, APaymentOutlastsItsArchivedOrderWhileAnotherHoldsItsMoney) {
  const Uuid fresh =
      send(exchange(buy("li", {seats({0, 1})}, "wx-1"), "li", seats({0, 1, 2}, "matinee")))->order;
  wait(243h);
  send(msg::ArchiveShowing{"gala"});
  context.filed_through = sequence();
  wait(1ms);
  wait(24h * 31);
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), fresh})->payment, "wx-1");
  EXPECT_EQ(send(msg::GetPayment{"wx-1"})->refunds[0].amount, 9000);
}

TEST_F(HandingOver, ThePaymentIsDueBackIfTheOldTicketWasUsedMeanwhile) {
  const Uuid old = buy("li", {seats({0})}, "wx-1");
  wait(239h);
  const Uuid fresh = send(exchange(old, "li", seats({0}, "premiere")))->order;
  EXPECT_EQ(scan(code_of_first(old)), Status::ok);
  EXPECT_EQ(send(msg::Sell{fresh, "wx-2", 1500}).refusal.refund->reason,
            RefundReason::exchange_failed);
  EXPECT_EQ(state_of(old), OrderState::sold);
}

TEST_F(HandingOver, OneTicketPaysForOneOfTwoExchanges) {
  const Uuid old = buy("li", {seats({0})}, "wx-1");
  const Uuid first = send(exchange(old, "li", seats({0}, "premiere")))->order;
  const Uuid second = send(exchange(old, "li", seats({1}, "premiere")))->order;
  EXPECT_EQ(send(msg::Sell{first, "wx-2", 1500}).status, Status::ok);
  EXPECT_EQ(send(msg::Sell{second, "wx-3", 1500}).status, Status::refund_due);
}

TEST_F(HandingOver, OfTwoWhoExchangeIntoOneSeatTheOtherKeepsTheOldTicket) {
  const Uuid lis = buy("li", {seats({0})}, "wx-1");
  const Uuid wus = buy("wu", {seats({1})}, "wx-2");
  wait(239h);
  const std::string old_code = code_of_first(lis);
  EXPECT_EQ(send(exchange(lis, "li", seats({5}, "matinee"))).status, Status::ok);
  EXPECT_EQ(send(exchange(wus, "wu", seats({5}, "matinee"))).status, Status::seat_taken);
  EXPECT_EQ(scan(old_code), Status::ticket_refunded);
  EXPECT_EQ(scan(code_of_first(wus)), Status::ok);
}

TEST_F(HandingOver, TheTicketsThatAreGivenCountAgainstNoLimit) {
  send(msg::UpdateShowing{.showing = "gala", .settings = {{"seats_per_buyer", "2"}}});
  const Uuid old = buy("li", {seats({0, 1})}, "wx-1");
  msg::Exchange request = exchange(old, "li", seats({5, 6}));
  request.give = {seats({1})};
  EXPECT_EQ(send(request).refusal.limit, "seats_per_buyer");
  request.items = {seats({5})};
  EXPECT_EQ(send(request)->state, OrderState::sold);
  EXPECT_THAT(send(msg::GetOrder{old})->refunded_items[0].passed_on, ElementsAre(4500));
}

TEST_F(HandingOver, OnlyStaffExchangeOnceTheShowingHasBegun) {
  msg::Exchange request = exchange(buy("li", {seats({0})}, "wx-1"), "li", seats({0}, "matinee"));
  wait(240h);
  EXPECT_EQ(send(request).status, Status::too_late);
  request.staff = true;
  EXPECT_EQ(send(request).status, Status::ok);
}

TEST_F(HandingOver, ATransferGivesNewCodesAndRefundsGoToWhoPaid) {
  const Uuid old = buy("li", {seats({0, 1})}, "wx-1");
  send(msg::UpdateShowing{.showing = "gala", .paused = true});
  const std::string old_code = code_of_first(old);
  const msg::Transfer request{old, "li", "wu", random.uuid(), {seats({0})}, true};
  const auto fresh = send(request);
  EXPECT_EQ(std::tuple(fresh->buyer, fresh->state, fresh->paid),
            std::tuple("wu", OrderState::sold, 4500));
  EXPECT_EQ(send(request).answer, fresh.answer);
  wait(239h);
  EXPECT_EQ(scan(old_code), Status::ticket_refunded);
  EXPECT_EQ(scan(code_of_first(fresh->order)), Status::ok);
  EXPECT_EQ(send(msg::Transfer{fresh->order, "wu", "li", random.uuid(), {}, true}).status,
            Status::wrong_state);
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), fresh->order})->payment, "wx-1");
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), old})->amount, 4500);
}

TEST_F(HandingOver, ATransferNeedsThePolicyAndTheReceiversLimits) {
  const msg::Transfer request{buy("li", {seats({0})}, "wx-1"), "li", "wu", random.uuid()};
  EXPECT_EQ(send(request).refusal.message, "tickets for gala can be transferred only by staff");
  send(msg::UpdateShowing{.showing = "gala",
                          .settings = {{"transfer", "buyer"}, {"seats_per_buyer", "1"}}});
  const Uuid own = lock("wu", {seats({5})});
  EXPECT_EQ(send(request).refusal.limit, "seats_per_buyer");
  send(msg::Release{own, "wu"});
  EXPECT_EQ(send(request).status, Status::ok);
  EXPECT_EQ(state_of(request.order), OrderState::transferred);
}

}  // namespace
}  // namespace usher::engine
