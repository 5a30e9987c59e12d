// What an order tells of its past, also once it has left memory.

#include <fmt/format.h>

#include "tests/engine/filed.hpp"

namespace usher::engine {
namespace {

using msg::EndReason;
using msg::RefundState;

class History : public Filed {
 protected:
  msg::OrderHistory told(const Uuid& order) {
    const auto outcome = send(msg::GetHistory{order});
    EXPECT_EQ(outcome.status, Status::ok);
    return outcome.answer;
  }
  // Like "made, paid, refunded (returned)".
  std::string story(const Uuid& order) {
    std::vector<std::string> parts;
    for (const msg::HistoryEntry& entry : told(order).history) {
      std::string& part = parts.emplace_back(msg::name_of(entry.kind));
      if (entry.reason) part += fmt::format(" ({})", msg::name_of(*entry.reason));
      if (entry.end_reason) part += fmt::format(" ({})", msg::name_of(*entry.end_reason));
    }
    return fmt::to_string(fmt::join(parts, ", "));
  }
  // From pages of one.
  std::vector<msg::Order> orders_of(const std::string& buyer) {
    std::vector<msg::Order> orders;
    msg::ListOrders request{.buyer = buyer, .limit = 1, .in_full = true};
    do {
      const auto page = send(request);
      EXPECT_LE(page->orders.size(), 1);
      orders.insert(orders.end(), page->orders.begin(), page->orders.end());
      request.after = page->next;
    } while (!request.after.empty());
    return orders;
  }
  void cancel(const std::string& showing) {
    ASSERT_EQ(send(msg::CancelShowing{showing}).status, Status::ok);
    wait(0ms);
  }
  Uuid visit(const std::string& buyer, std::uint32_t seat) {
    return send(msg::Book{random.uuid(), buyer, {seats({seat}, "desk")}})->order;
  }
  void open_room() {
    ASSERT_EQ(send(msg::AddShowing{.name = "desk",
                                   .plan = "hall",
                                   .starts_at = in_ms(5min),
                                   .ends_at = in_ms(3h),
                                   .preset = "study-room",
                                   .settings = {{"locks_per_second", "none"}}})
                  .status,
              Status::ok);
  }
};

TEST_F(History, APlainSaleIsToldWithItsTimesAndStoresNoNote) {
  const std::int64_t start = in_ms(0s);
  const Uuid order = lock("li", {seats({0, 1})});
  wait(40s);
  send(msg::Checkout{order, "li"});
  wait(5s);
  send(msg::Sell{.order = order, .payment = "wx-1", .amount = 9000, .method = "card"});
  EXPECT_EQ(engine->state().orders[engine->state().orders.find({order})].extras, nullptr);
  at_every_stage([&] {
    EXPECT_EQ(story(order), "made, checked_out, paid");
    const std::vector<msg::HistoryEntry> history = told(order).history;
    EXPECT_EQ(std::tuple(history[0].at, history[1].at, history[2].at),
              std::tuple(start, start + 40'000, start + 45'000));
    EXPECT_EQ(std::tie(history[2].amount, history[2].payment, history[2].method),
              std::tuple(9000, "wx-1", "card"));
  });
}

TEST_F(History, ACardIsDeclinedTimeRunsOutAndALatePaymentBuysTheSeats) {
  const Uuid order = lock("li", {seats({0})});
  send(msg::Swap{order, "li", 1, {seats({1})}});
  send(msg::Checkout{order, "li"});
  const msg::DeclinePayment declined{order, "card-1", "stripe"};
  EXPECT_EQ(send(declined).answer, send(declined).answer);
  wait(20min);
  EXPECT_EQ(told(order).order->end_reason, EndReason::timed_out);
  wait(3s);
  send(msg::Sell{order, "card-2", 4500});
  send(msg::DeclinePayment{order, "card-3"});
  at_every_stage([&] {
    EXPECT_EQ(story(order), "made, swapped, checked_out, declined, ended (timed_out), paid");
    const msg::OrderHistory all = told(order);
    EXPECT_EQ(all.order->end_reason, std::nullopt);
    EXPECT_THAT(all.history[1].tickets[0].seats, ElementsAre(0));
    EXPECT_THAT(all.history[1].new_tickets[0].seats, ElementsAre(1));
  });
}

TEST_F(History, ASecondPaymentAndARefundAreDueUntilEachIsPaidBack) {
  context.limits.filing_bytes = 1 << 20;
  const Uuid order = buy("li", {seats({0}), floor(1)}, "wx-1");
  wait(1s);
  const Uuid second = send(msg::Sell{order, "wx-2", 9000}).refusal.refund->refund;
  send(msg::RefundOrder{random.uuid(), order, {floor(1)}});
  EXPECT_EQ(orders_of("li")[0].refund_due, 13'500);
  wait(1s);
  send(msg::SettleRefund{second});
  EXPECT_EQ(story(order),
            "made, paid, payment_unmatched (second_payment), refunded (requested), refund_settled");
  const msg::OrderHistory all = told(order);
  EXPECT_EQ(std::pair(all.order->refund_due, all.order->paid_back),
            std::pair(std::optional(4500L), std::optional(9000L)));
  EXPECT_EQ(all.history[2].refund_state, RefundState::paid_back);
  EXPECT_EQ(all.history[3].refund_state, RefundState::due);
  EXPECT_EQ(all.history[3].tickets[0].area, 0);
}

TEST_F(History, GivingUpIsToldApartFromTheVenuesCancellingAlsoAfterAReopening) {
  const Uuid given_up = lock("li", {seats({0})});
  const Uuid unpaid = lock("wu", {seats({1})});
  const Uuid paid = buy("an", {seats({2})}, "wx-1");
  const Uuid booked = send(msg::Book{random.uuid(), "bo", {seats({3})}})->order;
  send(msg::Release{given_up, "li"});
  send(msg::Cancel{booked, "bo"});
  cancel("gala");
  send(msg::ReopenShowing{"gala"});
  at_every_stage([&] {
    EXPECT_EQ(story(given_up), "made, ended (gave_up)");
    EXPECT_EQ(story(booked), "made, ended (returned)");
    EXPECT_EQ(story(unpaid), "made, ended (showing_cancelled)");
    EXPECT_EQ(story(paid), "made, paid, refunded (showing_cancelled), ended (showing_cancelled)");
    EXPECT_EQ(told(unpaid).history.back().showing, "gala");
  });
}

TEST_F(History, EachVisitSaysWhyItEnded) {
  open_room();
  const std::vector<Uuid> orders{visit("li", 0), visit("wu", 1), visit("an", 2), visit("bo", 3)};
  const auto act = [&]<class Op>(Op request) {
    request.buyer = send(msg::GetOrder{request.order})->buyer;
    if constexpr (requires { request.version; })
      request.version = send(msg::GetOrder{request.order})->version;
    ASSERT_EQ(send(request).status, Status::ok);
    wait(1s);
  };
  for (const std::size_t at : {0, 1, 2}) act(msg::CheckIn{orders[at]});
  for (const std::size_t at : {0, 1}) act(msg::StepOut{orders[at]});
  act(msg::CheckIn{orders[0]});
  act(msg::Leave{orders[0]});
  wait(3h);
  at_every_stage([&] {
    EXPECT_EQ(story(orders[0]), "made, checked_in, stepped_out, checked_in, ended (left)");
    EXPECT_EQ(story(orders[1]), "made, checked_in, stepped_out, ended (stayed_out)");
    EXPECT_EQ(story(orders[2]), "made, checked_in, ended (time_over)");
    EXPECT_EQ(story(orders[3]), "made, ended (no_show)");
  });
}

TEST_F(History, AVisitEndsBecauseTheRoomIsClosed) {
  open_room();
  const Uuid order = visit("li", 0);
  send(msg::CheckIn{order, "li"});
  cancel("desk");
  EXPECT_EQ(story(order), "made, checked_in, ended (showing_cancelled)");
}

TEST_F(History, MovesScansAndNewCodesAreToldWithTheirSeats) {
  add_showing("fair", {{"entry_before", "none"}});
  const Uuid order = buy("li", {seats({0}, "fair")}, "wx-1");
  const auto code = [&] {
    wait(1s);
    return send(msg::GetTickets{order})->tickets[0].code;
  };
  send(msg::Move{.order = order, .items = {seats({5}, "fair")}, .change = random.uuid()});
  send(msg::ReissueTicket{order, "li", code()});
  send(msg::ScanTicket{.code = code(), .scan = random.uuid(), .gate = "east"});
  send(msg::UnscanTicket{code(), random.uuid()});
  EXPECT_EQ(story(order), "made, paid, moved, reissued, scanned, scan_undone");
  const msg::HistoryEntry scan = told(order).history[4];
  EXPECT_EQ(std::tie(scan.gate, scan.undone, scan.tickets[0].seats[0]),
            std::tuple("east", true, 5));
}

TEST_F(History, TheRefundOfTransferredTicketsIsDueToWhoPaidAlsoAfterArchiving) {
  add_showing("fair", {{"transfer", "buyer"}});
  const Uuid given = buy("li", {seats({0}, "fair")}, "wx-1");
  const Uuid received = send(msg::Transfer{given, "li", "wu", random.uuid()})->order;
  wait(1s);
  cancel("fair");
  const auto check = [&] {
    EXPECT_EQ(story(given),
              "made, paid, transferred, ended (transferred), refunded (showing_cancelled)");
    EXPECT_EQ(told(given).history[2].to, "wu");
    EXPECT_EQ(orders_of("li").at(0).refund_due, 4500);
    const msg::OrderHistory theirs = told(received);
    EXPECT_EQ(theirs.history[0].other_order, given);
    EXPECT_EQ(theirs.history[1].to_payer, true);
    EXPECT_EQ(theirs.order->refund_due, std::nullopt);
    EXPECT_EQ(send(msg::ListRefunds{.in_full = true})->refunds.at(0).buyer, "li");
  };
  check();
  archive("fair");
  at_every_stage(check);
}

TEST_F(History, ArchivedOrdersStayInTheirBuyersListWhileMoneyIsDue) {
  const Uuid refunded = buy("li", {seats({0})}, "wx-1");
  const Uuid paid_twice = buy("li", {seats({1})}, "wx-2");
  const Uuid enjoyed = buy("li", {seats({2})}, "wx-3");
  send(msg::RefundOrder{random.uuid(), refunded});
  send(msg::Sell{paid_twice, "wx-4", 4500});
  archive();
  add_later_showing("next");
  const Uuid live = buy("li", {seats({0}, "next")}, "wx-5");
  const auto listed = [&] {
    std::vector<Uuid> ids;
    for (const msg::Order& order : orders_of("li")) ids.push_back(order.order);
    return ids;
  };
  at_every_stage([&] {
    EXPECT_THAT(listed(), ElementsAre(refunded, paid_twice, live));
    EXPECT_EQ(story(refunded), "made, paid, refunded (requested), ended (refunded)");
    EXPECT_EQ(story(paid_twice), "made, paid, payment_unmatched (second_payment)");
    EXPECT_EQ(send(msg::GetHistory{enjoyed}).status, Status::unknown_order);
    const auto found = send(msg::ListOrders{.payment = "wx-1", .in_full = true});
    EXPECT_EQ(std::tie(found->orders.at(0).archived, found->orders.at(0).refund_due),
              std::tuple(true, 4500));
    EXPECT_THAT(send(msg::ListOrders{.buyer = "li"})->orders, SizeIs(1)) << "reports use archives";
  });
  for (const msg::Refund& refund : refunds_due()) send(msg::SettleRefund{refund.refund});
  EXPECT_THAT(listed(), ElementsAre(live));
  wait(0ms);
  take_snapshot();
  EXPECT_THAT(engine->state().ledger.former_orders(), IsEmpty());
  EXPECT_THAT(engine->state().ledger.former_debts(), IsEmpty());
}

TEST_F(History, AForgottenOrderKeepsItsSeatsNamesAndIsNoPartOfTheNextWithItsId) {
  const msg::Lock request = lock_of("li", {seats({39})});
  send(request);
  send(msg::Sell{request.order, "wx-1", 100});
  wait(10min);
  wait(2h);
  ASSERT_EQ(send(msg::GetOrder{request.order}).status, Status::unknown_order);
  send(hall(30));
  ASSERT_EQ(send(msg::UpdateShowing{.showing = "gala", .plan = "hall"}).status, Status::ok);
  at_every_stage([&] {
    EXPECT_EQ(story(request.order), "made, payment_unmatched (wrong_amount), ended (timed_out)");
    const msg::OrderItem item = orders_of("li").at(0).items.at(0);
    EXPECT_EQ(std::pair(item.plan_id, item.seats.at(0)), std::pair(1U, 39U));
  });
  ASSERT_EQ(send(msg::Lock{request.order, "wu", {floor(1)}}).status, Status::ok);
  EXPECT_EQ(story(request.order), "made");
  EXPECT_EQ(orders_of("li").at(0).refund_due, 100);
}

TEST_F(History, OnlyTheLatestChangesAreKept) {
  const Uuid order = lock("li", {seats({0})});
  for (std::uint32_t swap = 1; swap <= 70; ++swap) {
    EXPECT_EQ(told(order).history_cut, swap > 65);
    send(msg::Swap{order, "li", swap, {seats({swap % 2})}});
  }
  EXPECT_THAT(told(order).history, SizeIs(65));
}

TEST_F(History, RefundsAreFoundByBuyerShowingOrderPaymentOrAPartOfAny) {
  add_showing("fair");
  const Uuid order = buy("li", {seats({0})}, "wx-1");
  send(msg::RefundOrder{random.uuid(), order});
  send(msg::Sell{lock("wu", {seats({0}, "fair")}), "pi-2", 1});
  send(msg::Sell{random.uuid(), "stray", 1});
  const auto found = [&](const msg::ListRefunds& request) {
    std::vector<std::string> payments;
    const auto page = send(request);
    for (const msg::Refund& refund : page->refunds) payments.push_back(refund.payment);
    return payments;
  };
  EXPECT_THAT(found({.buyer = "wu"}), ElementsAre("pi-2"));
  EXPECT_THAT(found({.order = order}), ElementsAre("wx-1"));
  EXPECT_THAT(found({.payment = "stray"}), ElementsAre("stray"));
  EXPECT_THAT(found({.venue = "main"}), ElementsAre("wx-1", "pi-2"));
  EXPECT_THAT(found({.for_showing = "gala"}), ElementsAre("wx-1"));
  EXPECT_THAT(found({.search = "air"}), ElementsAre("pi-2"));
  EXPECT_THAT(found({.search = to_string(order).substr(0, 8)}), ElementsAre("wx-1"));
  EXPECT_THAT(found({.buyer = "wu", .for_showing = "gala"}), IsEmpty());
}

}  // namespace
}  // namespace usher::engine
