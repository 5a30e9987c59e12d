#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class Blocks : public BoxOffice {
 protected:
  Status block(Seats indexes, const std::string& allocation = "") {
    return send(msg::BlockSeats{{{"gala", std::move(indexes)}}, allocation}).status;
  }
  Status unblock(Seats indexes, const std::string& allocation = "") {
    return send(msg::UnblockSeats{{{"gala", std::move(indexes)}}, allocation}).status;
  }
  Outcome<msg::Order> lock_as(const std::string& allocation, const msg::Item& item) {
    msg::Lock request = lock_of("li", {item});
    request.allocation = allocation;
    return send(request);
  }
  msg::Counts counts_of_fans() {
    return *send(msg::GetSeatMap{.showing = "gala", .allocation = "fans"})->counts;
  }
};

TEST_F(Blocks, ABlockedSeatSellsToNobodyUntilItIsUnblocked) {
  ASSERT_EQ(block({1, 2}), Status::ok);
  EXPECT_EQ(counts(), (msg::Counts{.capacity = 44, .free = 42, .blocked = 2}));
  EXPECT_THAT(lock_as("", seats({0, 1})).refusal.seats, ElementsAre(1));
  ASSERT_EQ(unblock({1}), Status::ok);
  lock("li", {seats({0, 1})});

  const Sequence before = sequence();
  EXPECT_EQ(block({2}), Status::ok);
  EXPECT_EQ(unblock({1}), Status::ok);
  EXPECT_EQ(sequence(), before);
}

TEST_F(Blocks, ALiveOrderInOneShowingStopsTheBlockInAll) {
  add_showing("encore");
  lock("li", {seats({2}, "encore")});
  const msg::BlockSeats both{{{"gala", {1, 2}}, {"encore", {1, 2}}}};
  const auto refused = send(both);
  EXPECT_EQ(refused.status, Status::seat_taken);
  EXPECT_EQ(refused.refusal.showing, "encore");
  EXPECT_THAT(refused.refusal.seats, ElementsAre(2));
  EXPECT_EQ(counts().blocked, 0);

  jump(5min);
  EXPECT_EQ(send(both)->showings.at(1).counts->blocked, 2);
}

TEST_F(Blocks, ALatePaymentCannotTakeABlockedSeat) {
  const Uuid order = lock("li", {seats({3})});
  wait(5min);
  block({3});
  EXPECT_EQ(send(msg::Sell{order, "late", 4500}).refusal.refund->reason, RefundReason::seat_taken);
}

TEST_F(Blocks, OneRequestIsBounded) {
  EXPECT_EQ(send(msg::BlockSeats{{{"gala", Seats(20'001)}}}).refusal.limit, "seats_per_change");
  EXPECT_EQ(send(msg::BlockSeats{std::vector<msg::ShowingSeats>(1001)}).refusal.limit,
            "showings_per_change");
  for (int count = 0; count < 100; ++count)
    ASSERT_EQ(block({0}, std::to_string(count)), Status::ok);
  EXPECT_EQ(block({0}, "one more"), Status::limit_exceeded);
  unblock({}, "7");
  EXPECT_EQ(block({0}, "one more"), Status::ok);
}

TEST_F(Blocks, APresaleSellsOnlyItsOwnSeatsInItsOwnWindow) {
  send(msg::UpdateShowing{.showing = "gala", .opens_at = in_ms(10h)});
  send(msg::BlockSeats{{{"gala", {0, 1}}}, "fans", in_ms(1h), in_ms(2h)});
  EXPECT_EQ(lock_as("fans", seats({0})).refusal.retry_after_ms, Duration(1h).count());
  wait(1h);
  EXPECT_EQ(lock_as("fans", seats({0})).status, Status::ok);
  EXPECT_EQ(lock_as("fans", seats({5})).status, Status::seat_taken);
  EXPECT_EQ(lock_as("fans", floor(1)).status, Status::sold_out);
  EXPECT_EQ(lock_as("fanz", seats({1})).status, Status::unknown_allocation);
  EXPECT_EQ(lock_as("", seats({1})).status, Status::not_on_sale);
  wait(9h);
  EXPECT_EQ(lock_as("fans", seats({1})).status, Status::not_on_sale);
  const auto outsider = lock_as("", seats({1}));
  EXPECT_EQ(outsider.status, Status::seat_taken);
  EXPECT_THAT(outsider.refusal.message, ::testing::Not(HasSubstr("fans")));
}

TEST_F(Blocks, ASeatThatIsFreedGoesBackToItsAllocation) {
  block({0, 1, 2}, "fans");
  const Uuid released = lock_as("fans", seats({0}))->order;
  const Uuid sold = lock_as("fans", seats({1}))->order;
  lock_as("fans", seats({2}));
  send(msg::Sell{sold, "pay-1", 4500});
  EXPECT_EQ(counts_of_fans(), (msg::Counts{.capacity = 3, .locked = 2, .sold = 1}));
  EXPECT_EQ(block({0, 1, 2}, "fans"), Status::ok);
  EXPECT_EQ(unblock({1}), Status::seat_taken);

  restart();
  send(msg::Release{released, "li"});
  send(msg::RefundOrder{random.uuid(), sold});
  wait(5min);
  EXPECT_EQ(counts_of_fans().free, 3);
  EXPECT_EQ(counts().blocked, 3);
}

TEST_F(Blocks, ALatePaymentRemembersItsAllocation) {
  send(msg::UpdateShowing{.showing = "gala", .opens_at = in_ms(10h)});
  block({0}, "fans");
  const Uuid order = lock_as("fans", seats({0}))->order;
  wait(5min);
  restart();
  EXPECT_EQ(send(msg::Sell{order, "late", 4500})->state, OrderState::sold);
  EXPECT_EQ(counts_of_fans().sold, 1);
}

TEST_F(Blocks, EndingAnAllocationLeavesItsOrdersAndMakesTheRestPublic) {
  block({0, 1}, "fans");
  block({2}, "sponsors");
  const Uuid order = lock_as("fans", seats({0}))->order;
  ASSERT_EQ(unblock({}, "fans"), Status::ok);
  EXPECT_EQ(counts(), (msg::Counts{.capacity = 44, .free = 42, .locked = 1, .blocked = 1}));
  EXPECT_THAT(send(msg::ListAllocations{"gala"})->allocations, SizeIs(1));
  wait(5min);
  EXPECT_EQ(counts().free, 43);
  EXPECT_EQ(send(msg::Sell{order, "late", 4500})->state, OrderState::sold);
  EXPECT_EQ(unblock({}, "fans"), Status::ok);
}

TEST_F(Blocks, APaidBookingForAnAllocationThatIsGoneIsPaidBack) {
  const msg::Book book{.order = random.uuid(),
                       .buyer = "li",
                       .items = {seats({0})},
                       .payment = "pay-1",
                       .amount = 4500,
                       .allocation = "fans"};
  EXPECT_EQ(send(book).status, Status::refund_due);
}

}  // namespace
}  // namespace usher::engine
