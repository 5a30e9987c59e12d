// Sales at the counter, and what a payment says of where it came from.

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class Counter : public BoxOffice {
 protected:
  msg::Book walk_in(Seats which, const std::string& in = "gala") {
    return {.order = random.uuid(),
            .buyer = "walk-in",
            .items = {seats(std::move(which), in)},
            .counter = true,
            .till = "foyer"};
  }
};

TEST_F(Counter, KnowsNoBuyersLimitAndNoWaitingRoom) {
  add_showing("film", {{"seats_per_buyer", "2"},
                       {"seats_per_order", "2"},
                       {"locks_per_second", "1"},
                       {"admit_per_second", "1"}});
  for (std::uint32_t first = 0; first < 15; first += 3) {
    EXPECT_TRUE(send(walk_in({first, first + 1, first + 2}, "film"))->counter);
  }
  EXPECT_THAT(refunds_due(), IsEmpty());
}

TEST_F(Counter, RecordsItsTotalAsCashOnce) {
  const msg::Book sale = walk_in({0, 1});
  const auto order = send(sale);
  restart();
  EXPECT_EQ(send(sale).answer, order.answer);
  const auto payment = send(msg::GetPayment{order->payment});
  EXPECT_EQ(payment->amount, 9000);
  EXPECT_EQ(payment->method, "cash");
  EXPECT_EQ(payment->till, "foyer");
  EXPECT_EQ(payment->by, "box-office");
}

TEST_F(Counter, RecordsNothingWhenItRefuses) {
  lock("li", {seats({0})});
  const Sequence before = sequence();
  msg::Book sale = walk_in({0});
  sale.payment = "card-1";
  sale.amount = 4500;
  EXPECT_EQ(send(sale).status, Status::seat_taken);
  sale.items = {seats({1, 2})};
  EXPECT_EQ(send(sale).refusal.message, "these tickets cost 90.00 CNY");
  EXPECT_EQ(sequence(), before);
}

TEST_F(Counter, APaymentKnowsItsProviderMethodAndWhoReportedIt) {
  send(msg::Sell{.order = lock("li", {seats({0})}),
                 .payment = "pi-1",
                 .amount = 4500,
                 .provider = "stripe",
                 .method = "card"});
  restart();
  const auto payment = send(msg::GetPayment{"pi-1"});
  EXPECT_EQ(payment->provider, "stripe");
  EXPECT_EQ(payment->method, "card");
  EXPECT_EQ(payment->till, "");
  EXPECT_EQ(payment->by, "box-office");
}

TEST_F(Counter, APaymentFinerThanItsCurrencyBuysNothingAndIsDueBackAsReported) {
  msg::Sell sell{.order = lock("li", {seats({0})}),
                 .payment = "pi-1",
                 .amount = 4500,
                 .reported_amount = "45.001"};
  EXPECT_EQ(send(sell).status, Status::refund_due);
  EXPECT_EQ(refunds_due().at(0).reported_amount, "45.001");
  sell.reported_amount = "45.002";
  EXPECT_EQ(send(sell).status, Status::payment_reused);
}

}  // namespace
}  // namespace usher::engine
