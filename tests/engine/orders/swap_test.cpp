#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class Swapping : public BoxOffice {
 protected:
  Outcome<msg::Order> swap_to(const Uuid& order, std::vector<msg::Item> items) {
    return send(msg::Swap{order, "li", send(msg::GetOrder{order})->version, std::move(items)});
  }
};

TEST_F(Swapping, ToSeatsOfWhichOneIsTakenLeavesTheOldSeatsHeld) {
  const Uuid order = lock("li", {seats({0, 1})});
  lock("wu", {seats({6})});
  const msg::Order before = send(msg::GetOrder{order}).answer;
  const auto refused = swap_to(order, {seats({5, 6})});
  EXPECT_EQ(refused.status, Status::seat_taken);
  EXPECT_THAT(refused.refusal.seats, ElementsAre(6));
  EXPECT_EQ(send(msg::GetOrder{order}).answer, before);
  EXPECT_EQ(send(lock_of("wu", {seats({0})})).status, Status::seat_taken);
  EXPECT_EQ(send(lock_of("wu", {seats({5})})).status, Status::ok);
}

TEST_F(Swapping, MayOverlapTheOldSeatsAndKeepsTheDeadline) {
  const Uuid order = lock("li", {seats({0, 1})});
  const std::int64_t deadline = in_ms(5min);
  wait(1min);
  const auto swapped = swap_to(order, {seats({1, 2, 3})});
  EXPECT_THAT(swapped->items.at(0).seats, ElementsAre(1, 2, 3));
  EXPECT_EQ(swapped->total, 13500);
  EXPECT_EQ(swapped->expires_at, deadline);
  EXPECT_EQ(send(lock_of("wu", {seats({0})})).status, Status::ok);
}

TEST_F(Swapping, CountsOnceWhenResentAndIsRefusedWhenStale) {
  const Uuid order = lock("li", {seats({0})});
  const msg::Swap first{order, "li", 1, {seats({1})}};
  EXPECT_EQ(send(first)->version, 2);
  EXPECT_EQ(send(msg::Checkout{order, "li"})->version, 3);
  restart();
  EXPECT_EQ(send(first)->version, 3);
  EXPECT_EQ(swap_to(order, {seats({2})})->version, 4);
  const auto stale = send(first);
  EXPECT_EQ(stale.status, Status::stale_version);
  EXPECT_EQ(stale.refusal.version, 4);
  EXPECT_EQ(swap_to(order, {seats({2})})->version, 4);
}

TEST_F(Swapping, DoesNotCountTheOrdersOwnTicketsTwice) {
  add_showing("recital", {{"seats_per_buyer", "4"}});
  const Uuid order = lock("li", {floor(3, "recital")});
  EXPECT_EQ(swap_to(order, {floor(4, "recital")}).status, Status::ok);
  EXPECT_EQ(swap_to(order, {floor(4, "recital"), seats({0}, "recital")}).refusal.limit,
            "seats_per_buyer");
  EXPECT_EQ(swap_to(order, {seats({0, 1, 2, 3}, "recital")}).status, Status::ok);
}

TEST_F(Swapping, ASoldOrderKeepsItsTotalAndItsRefundedTickets) {
  const Uuid order = buy("li", {seats({0, 1, 2})}, "p");
  ASSERT_EQ(send(msg::RefundOrder{random.uuid(), order, {seats({0})}}).status, Status::ok);
  EXPECT_EQ(swap_to(order, {seats({5, 6, 7})}).status, Status::price_differs);
  const auto swapped = swap_to(order, {seats({0}), floor(1)});
  EXPECT_EQ(swapped->state, OrderState::sold);
  EXPECT_THAT(swapped->refunded_items.at(0).seats, ElementsAre(0));
  EXPECT_EQ(counts().sold, 2);
}

TEST_F(Swapping, KeepsThePriceOfASeatThatItKeeps) {
  const Uuid order = lock("li", {seats({0, 1})});
  ASSERT_EQ(send(msg::UpdateShowing{.showing = "gala", .prices = {{"", 6000}}}).status, Status::ok);
  EXPECT_THAT(swap_to(order, {seats({1, 2})})->items.at(0).prices, ElementsAre(4500, 6000));
  ASSERT_EQ(send(msg::Checkout{order, "li"}).status, Status::ok);
  EXPECT_THAT(swap_to(order, {seats({2, 3})})->items.at(0).prices, ElementsAre(6000, 4500));
}

TEST_F(Swapping, TouchesOnlyTheShowingsThatItNames) {
  add_showing("matinee");
  add_showing("other");
  const Uuid order = lock("li", {seats({0}), seats({0}, "matinee")});
  const auto swapped = swap_to(order, {seats({9}, "matinee")});
  EXPECT_THAT(swapped->items.at(0).seats, ElementsAre(0));
  EXPECT_THAT(swapped->items.at(1).seats, ElementsAre(9));
  EXPECT_EQ(swap_to(order, {seats({0}, "other")}).status, Status::invalid_request);
}

TEST_F(Swapping, NeedsTheBuyersOwnLiveOrder) {
  const Uuid order = lock("li", {seats({0})});
  EXPECT_EQ(send(msg::Swap{order, "wu", 1, {seats({1})}}).status, Status::not_owner);
  jump(5min);
  EXPECT_EQ(send(msg::Swap{order, "li", 1, {seats({1})}}).status, Status::expired);
}

}  // namespace
}  // namespace usher::engine
