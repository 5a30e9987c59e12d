#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

using Locking = BoxOffice;

TEST_F(Locking, AnOrderShowsItsSeatsPricesAndDeadline) {
  const auto order = send(lock_of("li", {seats({0, 1}), floor(2)}));
  EXPECT_EQ(order->state, OrderState::locked);
  EXPECT_EQ(order->version, 1U);
  EXPECT_EQ(order->total, 18000);
  EXPECT_EQ(order->currency, "CNY");
  EXPECT_EQ(order->expires_at, in_ms(5min));
  EXPECT_THAT(
      order->items,
      ElementsAre(msg::OrderItem{"gala", 1, {0, 1}, "", 2, {4500, 4500}, {4500, 4500}, {0, 0}},
                  msg::OrderItem{"gala", 1, {}, "floor", 2, {4500, 4500}, {4500, 4500}, {0, 0}}));
  EXPECT_EQ(counts(), (msg::Counts{.capacity = 44, .free = 40, .locked = 4}));
}

TEST_F(Locking, OfAHundredBuyersOneGetsTheSeatsAndTheRestAreToldWhichAreTaken) {
  lock("first", {seats({4, 5})});
  for (int buyer = 0; buyer < 99; ++buyer) {
    const auto refused = send(lock_of(std::to_string(buyer), {seats({3, 4, 5})}));
    EXPECT_EQ(refused.status, Status::seat_taken);
    EXPECT_THAT(refused.refusal.seats, ElementsAre(4, 5));
    EXPECT_EQ(refused.refusal.showing, "gala");
  }
  EXPECT_EQ(counts().locked, 2U);
}

TEST_F(Locking, OneOfTwoBuyersGetsTheLastPlacesOfAnArea) {
  lock("early", {floor(2)});
  lock("li", {floor(2)});
  const auto refused = send(lock_of("wu", {floor(2)}));
  EXPECT_EQ(refused.status, Status::sold_out);
  EXPECT_EQ(refused.refusal.area, "floor");
  EXPECT_EQ(send(msg::GetSeatMap{"gala"})->areas[0].counts->free, 0U);
}

TEST_F(Locking, TwoItemsThatTogetherOverfillAnAreaAreRefusedWhole) {
  const auto refused = send(lock_of("li", {floor(3), seats({0}), floor(3)}));
  EXPECT_EQ(refused.status, Status::sold_out);
  EXPECT_EQ(refused.refusal.available, 4U);
  EXPECT_EQ(counts().free, 44U);
}

TEST_F(Locking, AnOrderOverTwoShowingsIsAllOrNothingAndObeysTheStricter) {
  add_showing("encore", {{"lock_time", "90s"}, {"seats_per_order", "2"}});
  lock("wu", {seats({1}, "encore")});
  EXPECT_EQ(send(lock_of("li", {seats({1}), seats({1}, "encore")})).status, Status::seat_taken);
  EXPECT_EQ(send(lock_of("li", {seats({2, 3, 4}), seats({2}, "encore")})).refusal.limit,
            "seats_per_order");
  EXPECT_EQ(counts().free, 44U);
  EXPECT_EQ(send(lock_of("li", {seats({2, 3}), seats({2, 3}, "encore")}))->expires_at, in_ms(90s));
}

TEST_F(Locking, AnOrderStaysWithinOneVenueAndCurrency) {
  auto abroad = showing("abroad");
  abroad.currency = "EUR";
  auto elsewhere = showing("elsewhere");
  elsewhere.venue = "annex";
  for (const auto& other : {abroad, elsewhere}) {
    ASSERT_EQ(send(other).status, Status::ok);
    EXPECT_THAT(send(lock_of("li", {seats({0}), seats({0}, other.name)})).refusal.message,
                HasSubstr("cannot be in one order"));
  }
}

TEST_F(Locking, AResendReturnsTheOrderAsItStandsAlsoAfterARestart) {
  const msg::Lock request = lock_of("li", {floor(2)});
  const msg::Order first = send(request).answer;
  EXPECT_EQ(send(request).answer, first);
  restart();
  EXPECT_EQ(send(request).answer, first);
  EXPECT_EQ(counts().locked, 2U);
  send(msg::Release{request.order, "li"});
  EXPECT_EQ(send(request)->state, OrderState::released);
}

TEST_F(Locking, AnOrderIdWithAnyOtherRequestIsRefused) {
  const msg::Lock request = lock_of("li", {seats({0})});
  send(request);
  std::vector others(4, request);
  others[0].buyer = "wu";
  others[1].items = {seats({1})};
  others[2].duration_ms = 1000;
  others[3].adjustments = {{"fee", 100}};
  for (const msg::Lock& other : others) EXPECT_EQ(send(other).status, Status::order_id_reused);
  EXPECT_EQ(send(msg::Book{request.order, "li", request.items}).status, Status::order_id_reused);
}

TEST_F(Locking, ARefusalIsNotRemembered) {
  const Uuid holder = lock("wu", {seats({0})});
  const msg::Lock request = lock_of("li", {seats({0})});
  EXPECT_EQ(send(request).status, Status::seat_taken);
  send(msg::Release{holder, "wu"});
  EXPECT_EQ(send(request)->state, OrderState::locked);
}

TEST_F(Locking, BadInputIsRefusedByNameAndChangesNothing) {
  const Sequence before = sequence();
  const auto status_of = [&](std::vector<msg::Item> items) {
    return send(lock_of("li", std::move(items))).status;
  };
  EXPECT_EQ(status_of({}), Status::no_seats);
  EXPECT_EQ(status_of({seats({})}), Status::no_seats);
  EXPECT_EQ(status_of({seats({40})}), Status::unknown_seat);
  EXPECT_EQ(status_of({seats({0x80000000})}), Status::unknown_seat);
  EXPECT_EQ(status_of({seats({1, 2, 1})}), Status::repeated_seat);
  EXPECT_EQ(status_of({seats({1}), seats({1})}), Status::repeated_seat);
  EXPECT_EQ(status_of({floor(0)}), Status::invalid_quantity);
  EXPECT_EQ(status_of({floor(UINT32_MAX), floor(2)}), Status::limit_exceeded);
  EXPECT_EQ(status_of({{.showing = "gala", .area = "roof", .quantity = 1}}), Status::unknown_area);
  EXPECT_EQ(status_of({seats({1}, "matinee")}), Status::unknown_showing);
  for (const std::string& buyer : {std::string(), std::string(65, 'x'), std::string("a\nb")}) {
    EXPECT_EQ(send(lock_of(buyer, {seats({0})})).status, Status::invalid_request);
  }
  EXPECT_EQ(send(msg::Lock{{}, "li", {seats({0})}}).status, Status::invalid_request);
  for (const std::int64_t amount : {INT64_MAX, INT64_MIN, kMaxAmount.minor, std::int64_t{-4501}}) {
    EXPECT_EQ(send(msg::Lock{random.uuid(), "li", {seats({0})}, {{"fee", amount}}}).status,
              Status::invalid_amount);
  }
  EXPECT_EQ(sequence(), before);
}

TEST_F(Locking, ABuyersLimitCountsLockedAndSoldAndBindsTheBoxOfficeToo) {
  add_showing("limited", {{"seats_per_buyer", "4"}});
  buy("li", {seats({0, 1}, "limited")}, "pay-1");
  lock("li", {floor(1, "limited")});
  lock("li", {seats({0, 1, 2, 3, 4})});  // another showing does not count

  const auto refused = send(msg::Book{random.uuid(), "li", {seats({5, 6}, "limited")}});
  EXPECT_EQ(refused.status, Status::limit_exceeded);
  EXPECT_EQ(refused.refusal.limit, "seats_per_buyer");
  EXPECT_EQ(refused.refusal.allowed, 4U);
  EXPECT_EQ(send(msg::Book{random.uuid(), "wu", {seats({5, 6, 7, 8}, "limited")}})->state,
            OrderState::sold);
}

TEST_F(Locking, ABuyersShareIsRoundedDownButToAtLeastOneOrder) {
  add_showing("tenth", {{"seats_per_buyer", "10%"}, {"seats_per_order", "3"}});
  add_showing("sliver", {{"seats_per_buyer", "0.5%"}, {"seats_per_order", "3"}});
  lock("li", {seats({0, 1, 2}, "tenth")});
  lock("li", {seats({0, 1, 2}, "sliver")});
  EXPECT_EQ(send(lock_of("li", {seats({3, 4}, "tenth")})).refusal.allowed, 4U);
  EXPECT_EQ(send(lock_of("li", {seats({3}, "sliver")})).refusal.allowed, 3U);
}

TEST_F(Locking, OnlyWithinTheSaleWindow) {
  auto later = showing("later");
  later.opens_at = in_ms(1h);
  later.closes_at = in_ms(2h);
  EXPECT_EQ(send(later)->state, msg::ShowingState::upcoming);
  const auto early = send(lock_of("li", {seats({0}, "later")}));
  EXPECT_EQ(early.status, Status::not_on_sale);
  EXPECT_EQ(early.refusal.retry_after_ms, 3'600'000);
  wait(2h - 1ms);
  const Uuid order = lock("li", {seats({0}, "later")});
  wait(1ms);
  EXPECT_EQ(send(lock_of("wu", {seats({1}, "later")})).status, Status::not_on_sale);
  EXPECT_EQ(send(msg::Sell{order, "pay-1", 4500})->state, OrderState::sold);
}

TEST_F(Locking, OnlyItsBuyerMayChangeAnOrder) {
  const Uuid order = lock("li", {seats({0})});
  EXPECT_EQ(send(msg::Renew{order, "wu"}).status, Status::not_owner);
  EXPECT_EQ(send(msg::Checkout{order, "wu"}).status, Status::not_owner);
  EXPECT_EQ(send(msg::Release{order, "wu"}).status, Status::not_owner);
  EXPECT_EQ(send(msg::Cancel{order, "wu"}).status, Status::not_owner);
  EXPECT_EQ(send(msg::Release{random.uuid(), "li"}).status, Status::unknown_order);
}

TEST_F(Locking, AtCapacityNewOrdersAreRefusedWhileSellingAndReleasingGoOn) {
  const msg::Lock first = lock_of("li", {seats({0})});
  send(first);
  const Uuid second = lock("wu", {seats({1})});
  context.at_capacity = "the disk is nearly full";
  const auto refused = send(lock_of("yan", {seats({2})}));
  EXPECT_EQ(refused.status, Status::at_capacity);
  EXPECT_EQ(refused.refusal.message, "the disk is nearly full");
  EXPECT_EQ(send(msg::Book{random.uuid(), "yan", {seats({2})}}).status, Status::at_capacity);
  EXPECT_EQ(send(first)->state, OrderState::locked);
  EXPECT_EQ(send(msg::Sell{first.order, "pay-1", 4500})->state, OrderState::sold);
  EXPECT_EQ(send(msg::Release{second, "wu"})->state, OrderState::released);
}

}  // namespace
}  // namespace usher::engine
