// Cancelling and archiving a showing.

#include "engine/closing/archive_pages.hpp"
#include "engine/state.hpp"
#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class Closing : public BoxOffice {
 protected:
  void cancel(const std::string& name = "gala") {
    ASSERT_EQ(send(msg::CancelShowing{name}).status, Status::ok);
    wait(0ms);
    ASSERT_NE(send(msg::GetShowing{name})->wound_up_at, 0);
  }
  // Returns what the file would hold.
  msg::ArchivePage archive(const std::string& name = "gala") {
    EXPECT_EQ(send(msg::ArchiveShowing{name})->state, msg::ShowingState::archiving);
    msg::ArchivePage file;
    EXPECT_TRUE(save_archive(engine->state(), {name, sequence()}, [&](msg::ArchivePage page) {
      file = std::move(page);
      return Result<void>();
    }));
    context.filed_through = sequence();
    wait(0ms);
    EXPECT_EQ(send(msg::GetShowing{name})->state, msg::ShowingState::archived);
    return file;
  }
  std::vector<std::int64_t> amounts_due() {
    std::vector<std::int64_t> amounts;
    for (const msg::Refund& refund : refunds_due()) amounts.push_back(refund.amount);
    return amounts;
  }
  bool has_stock(const std::string& name) const {
    const Showings& showings = engine->state().showings;
    return !showings[showings.find(name)].stock.states().empty();
  }
};

TEST_F(Closing, HalfOfAPaymentIsRefundedAndThenTheShowingIsCancelled) {
  const Uuid order = buy("li", {seats({0, 1})}, "wx-1");
  ASSERT_EQ(send(msg::RefundOrder{random.uuid(), order, {seats({0})}})->amount, 4500);
  cancel();
  EXPECT_THAT(amounts_due(), ElementsAre(4500, 4500));
  EXPECT_EQ(refunds_due().back().reason, RefundReason::showing_cancelled);
  EXPECT_EQ(state_of(order), OrderState::refunded);
  EXPECT_THAT(send(msg::ListRefunds{.showing = "gala"})->refunds, SizeIs(1));
}

TEST_F(Closing, WhatWasKeptOfAReturnedOrderIsDueToo) {
  const Uuid order = buy("li", {seats({0, 1})}, "wx-1");
  ASSERT_EQ(send(msg::RefundOrder{random.uuid(), order, {}, 5000})->amount, 5000);
  cancel();
  cancel();
  EXPECT_THAT(amounts_due(), ElementsAre(5000, 4000));
}

TEST_F(Closing, NothingIsSoldFromTheMomentOfCancelling) {
  const Uuid order = lock("li", {seats({0})});
  EXPECT_EQ(send(msg::CancelShowing{"gala"})->state, msg::ShowingState::cancelled);
  EXPECT_EQ(send(lock_of("wu", {seats({5})})).status, Status::not_on_sale);
  EXPECT_EQ(send(msg::Renew{order, "li"}).status, Status::not_on_sale);
  EXPECT_EQ(send(msg::Checkout{order, "li"}).status, Status::not_on_sale);
  EXPECT_EQ(send(msg::Sell{order, "wx-1", 4500}).refusal.refund.value().reason,
            RefundReason::showing_cancelled);
  const msg::Book booking{random.uuid(), "wu", {seats({5})}, {}, "wx-2", 4500};
  EXPECT_EQ(send(booking).refusal.refund.value().reason, RefundReason::showing_cancelled);
  wait(0ms);
  EXPECT_EQ(state_of(order), OrderState::released);
}

TEST_F(Closing, APaymentThatComesAfterCancellingIsListedUnderTheShowing) {
  add_showing("encore");
  const Uuid pass = lock("li", {seats({0}, "encore"), seats({0})});
  cancel();
  send(msg::Sell{pass, "wx-1", 9000});
  send(msg::Book{random.uuid(), "wu", {seats({5})}, {}, "wx-2", 4500});
  send(msg::Book{random.uuid(), "wu", {seats({5}, "encore")}, {}, "wx-3", 1});
  EXPECT_THAT(refunds_due(), SizeIs(3));
  EXPECT_THAT(send(msg::ListRefunds{.showing = "gala"})->refunds, SizeIs(2));
  EXPECT_THAT(send(msg::ListRefunds{.showing = "encore"})->refunds, IsEmpty());
}

TEST_F(Closing, APassLosesOnlyTheCancelledNightAndAnUnpaidOneGoesWhole) {
  add_showing("encore");
  const Uuid sold = buy("li", {seats({0}), seats({0, 1}, "encore")}, "wx-1");
  const Uuid unpaid = lock("wu", {seats({5}), seats({5}, "encore")});
  cancel();
  EXPECT_THAT(amounts_due(), ElementsAre(4500));
  EXPECT_EQ(state_of(sold), OrderState::sold);
  EXPECT_EQ(state_of(unpaid), OrderState::released);
  EXPECT_EQ(counts("encore").sold, 2);
  cancel("encore");
  EXPECT_THAT(amounts_due(), ElementsAre(4500, 9000));
}

TEST_F(Closing, WindingUpGoesInStepsAndResumesAfterARestart) {
  for (std::uint32_t seat = 0; seat < 20; ++seat) buy("li", {seats({seat})}, std::to_string(seat));
  context.limits.timers_per_step = 3;
  send(msg::CancelShowing{"gala"});
  EXPECT_EQ(engine->advance(context, journal), context.now);
  EXPECT_THAT(refunds_due(), SizeIs(3));
  EXPECT_EQ(send(msg::ArchiveShowing{"gala"}).status, Status::wrong_state);
  restart();
  wait(0ms);
  EXPECT_EQ(amounts_due(), std::vector<std::int64_t>(20, 4500));
}

TEST_F(Closing, NothingIsDroppedOrChangedUntilTheFileIsDurable) {
  const Uuid order = buy("li", {seats({0})}, "wx-1");
  EXPECT_THAT(send(msg::ArchiveShowing{"gala"}).refusal.message, HasSubstr("ends at"));
  wait(243h);
  context.filed_through = sequence();
  send(msg::ArchiveShowing{"gala"});
  restart();
  wait(24h);
  EXPECT_EQ(state_of(order), OrderState::sold);
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), order}).status, Status::wrong_state);
  EXPECT_EQ(send(msg::CancelShowing{"gala"}).status, Status::wrong_state);
}

TEST_F(Closing, ACallbackIsDeliveredAgainAfterTheShowingWasArchived) {
  const Uuid order = buy("li", {seats({0}), floor(1)}, "wx-1");
  const msg::Sell callback{order, "wx-1", 9000};
  const msg::Order first = send(callback).answer;
  wait(243h);
  EXPECT_THAT(archive().orders, ElementsAre(first));
  EXPECT_EQ(send(msg::GetOrder{order}).status, Status::unknown_order);
  EXPECT_FALSE(has_stock("gala"));
  EXPECT_EQ(engine->state().orders.buyers().size(), 0);

  wait(std::chrono::days(30) - 1ms);
  EXPECT_EQ(send(callback).answer, first);
  EXPECT_THAT(refunds_due(), IsEmpty());
  wait(2min);
  EXPECT_EQ(send(callback).answer, first);
}

TEST_F(Closing, ARefundStaysDueAfterArchivingAndItsPaymentIsListedAMonthPastSettling) {
  buy("li", {seats({0})}, "wx-1");
  send(msg::Book{random.uuid(), "guest", {seats({1})}});
  cancel();
  const msg::ArchivePage file = archive();
  EXPECT_THAT(file.payments.at(0).refunds, SizeIs(1));
  EXPECT_THAT(file.refunds, SizeIs(1));
  wait(std::chrono::days(90));
  ASSERT_THAT(send(msg::ListRefunds{.include_settled = true})->refunds, SizeIs(1));
  send(msg::SettleRefund{refunds_due().at(0).refund});
  wait(std::chrono::days(29));
  EXPECT_THAT(send(msg::ListPayments{})->payments, SizeIs(1));
  wait(std::chrono::days(2));
  EXPECT_THAT(send(msg::ListPayments{})->payments, IsEmpty());
}

TEST_F(Closing, APassGoesWithTheLastOfItsShowingsToBeArchived) {
  add_showing("encore");
  const Uuid pass = buy("li", {seats({0, 1}), seats({0}, "encore")}, "wx-1");
  wait(243h);
  EXPECT_THAT(archive().orders, IsEmpty());
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), pass, {seats({1})}})->amount, 4500);
  EXPECT_TRUE(has_stock("gala"));
  EXPECT_EQ(archive("encore").orders.at(0).refunded, 4500);
  EXPECT_FALSE(has_stock("gala"));
}

TEST_F(Closing, ACancelledShowingGivesUpItsTimeInTheHall) {
  const msg::AddShowing instead = showing("instead", {{"turnaround", "20m"}});
  EXPECT_EQ(send(instead).status, Status::hall_clash);
  cancel();
  EXPECT_EQ(send(instead).status, Status::ok);
  EXPECT_EQ(send(msg::UpdateShowing{.showing = "gala", .title = "Back"}).status,
            Status::wrong_state);
}

TEST_F(Closing, AnArchivedNameStaysTaken) {
  cancel();
  archive();
  EXPECT_EQ(send(showing("gala", {{"lock_time", "1m"}})).status, Status::showing_exists);
  EXPECT_EQ(send(lock_of("li", {seats({0}), floor(1)})).status, Status::not_on_sale);
  EXPECT_EQ(send(msg::GetSeatMap{"gala"}).status, Status::wrong_state);
}

TEST_F(Closing, PaymentsAreListedByTimeInPages) {
  buy("li", {seats({0})}, "z");
  wait(1s);
  buy("li", {seats({1})}, "b");
  buy("li", {seats({2})}, "a");
  const auto first = send(msg::ListPayments{.from_at = in_ms(0ms), .limit = 1});
  EXPECT_EQ(first->payments.at(0).payment, "a");
  EXPECT_EQ(send(msg::ListPayments{.after = first->next})->payments.at(0).payment, "b");
  EXPECT_THAT(send(msg::ListPayments{.to_at = in_ms(0ms)})->payments, SizeIs(1));
}

}  // namespace
}  // namespace usher::engine
