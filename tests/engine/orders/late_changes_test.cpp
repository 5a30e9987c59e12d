// Swaps and payments that come after the sale, the admission or the showing is over.

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class LateChanges : public BoxOffice {
 protected:
  // It starts in an hour, and ends in two.
  void add_film(Duration closes_in, std::vector<msg::Setting> settings = {}) {
    msg::AddShowing film = showing("film", std::move(settings));
    film.starts_at = in_ms(1h);
    film.ends_at = in_ms(2h);
    film.closes_at = in_ms(closes_in);
    ASSERT_EQ(send(film).status, Status::ok);
  }
  msg::Swap swap_of(const Uuid& order, Seats to, const Uuid& change = {}) {
    return {
        order, "li", send(msg::GetOrder{order})->version, {seats(std::move(to), "film")}, change};
  }
  static std::optional<RefundReason> reason_of(const Outcome<msg::Order>& outcome) {
    if (!outcome.refusal.refund) return std::nullopt;
    return outcome.refusal.refund->reason;
  }
};

TEST_F(LateChanges, ASoldSeatSwapsAfterTheSaleClosesUntilTheShowingEnds) {
  add_film(30min);
  const Uuid order = buy("li", {seats({0}, "film")}, "pay-1");
  wait(90min);
  EXPECT_EQ(send(swap_of(order, {1})).status, Status::ok);
  EXPECT_EQ(send(swap_of(order, {1, 2})).status, Status::not_on_sale);
  wait(30min);
  EXPECT_EQ(send(swap_of(order, {2})).status, Status::not_on_sale);
}

TEST_F(LateChanges, APresaleOrderSwapsToPublicSeatsOnceItsAllocationCloses) {
  add_film(2h);
  send(msg::BlockSeats{
      .items = {{"film", {0, 1}}}, .allocation = "fans", .closes_at = in_ms(10min)});
  const Uuid order = send(msg::Book{.order = random.uuid(),
                                    .buyer = "li",
                                    .items = {seats({0}, "film")},
                                    .allocation = "fans"})
                         ->order;
  EXPECT_EQ(send(swap_of(order, {5})).status, Status::seat_taken);
  wait(10min);
  EXPECT_EQ(send(swap_of(order, {1})).status, Status::seat_taken);
  EXPECT_EQ(send(swap_of(order, {5})).status, Status::ok);
}

TEST_F(LateChanges, ASoldOrderSwapsWithoutATurnInTheWaitingRoomButGainsNothing) {
  add_film(2h);
  const Uuid order = buy("li", {seats({0}, "film")}, "pay-1");
  send(msg::UpdateShowing{.showing = "film", .settings = {{"admit_per_second", "1"}}});
  EXPECT_EQ(send(swap_of(order, {1})).status, Status::ok);
  EXPECT_EQ(send(swap_of(order, {1, 2})).status, Status::not_admitted);
}

TEST_F(LateChanges, ASwapThatIsResentAfterALaterOneChangesNothing) {
  add_film(2h);
  const Uuid order = lock("li", {seats({0}, "film")});
  const Uuid change = random.uuid();
  send(swap_of(order, {1}, change));
  send(swap_of(order, {2}, random.uuid()));
  restart();
  EXPECT_THAT(send(swap_of(order, {1}, change))->items.at(0).seats, ElementsAre(2));
  EXPECT_EQ(send(swap_of(order, {3}, change)).status, Status::change_id_reused);
}

TEST_F(LateChanges, ALockThatOutlivesItsShowingIsNotSold) {
  add_film(2h);
  wait(119min);
  const Uuid order = lock("li", {seats({0}, "film")});
  wait(1min);
  EXPECT_EQ(state_of(order), OrderState::locked);
  EXPECT_EQ(send(msg::Renew{order, "li"}).status, Status::not_on_sale);
  EXPECT_EQ(send(msg::Checkout{order, "li"}).status, Status::not_on_sale);
  EXPECT_EQ(reason_of(send(msg::Sell{order, "pay-1", 4500})), RefundReason::not_on_sale);
}

TEST_F(LateChanges, ABookingIsPaidForAfterwards) {
  add_film(2h);
  const Uuid order = send(msg::Book{random.uuid(), "li", {seats({0, 1}, "film")}})->order;
  wait(3h);
  EXPECT_EQ(reason_of(send(msg::Sell{order, "pay-1", 4500})), RefundReason::wrong_amount);
  EXPECT_EQ(send(msg::Sell{order, "pay-2", 9000})->paid, 9000);
  EXPECT_EQ(reason_of(send(msg::Sell{order, "pay-3", 9000})), RefundReason::second_payment);
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), order})->amount, 9000);
}

TEST_F(LateChanges, TicketsGivenBackBeforeABookingIsPaidAreNotPaidFor) {
  const Uuid order =
      send(msg::Book{random.uuid(), "li", {seats({0, 1})}, {{"coupon", -1000}}})->order;
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), order, {seats({0})}})->amount, 0);
  EXPECT_EQ(send(msg::GetOrder{order})->to_pay, 4000);
  EXPECT_EQ(send(msg::Sell{order, "pay-1", 4000})->to_pay, 0);
  EXPECT_EQ(send(msg::RefundOrder{random.uuid(), order})->amount, 4000);
}

}  // namespace
}  // namespace usher::engine
