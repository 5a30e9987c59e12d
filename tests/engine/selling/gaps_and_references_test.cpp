// The rule against single gaps, and the shop's own reference.

#include <numeric>

#include "tests/engine/box_office.hpp"
#include "tests/engine/recorded_events.hpp"

namespace usher::engine {
namespace {

class SingleSeats : public BoxOffice {
 protected:
  void SetUp() override {
    BoxOffice::SetUp();
    send(msg::UpdateShowing{.showing = "gala", .settings = {{"single_gaps", "refuse"}}});
  }
};

TEST_F(SingleSeats, AChoiceThatStrandsOneIsRefused) {
  const auto refused = send(lock_of("li", {seats({1, 2})}));
  EXPECT_EQ(refused.status, Status::leaves_gap);
  EXPECT_THAT(refused.refusal.seats, ElementsAre(0));
  const Uuid order = lock("li", {seats({2, 3})});
  EXPECT_EQ(send(lock_of("wu", {seats({5})})).status, Status::leaves_gap);
  EXPECT_EQ(send(msg::Swap{order, "li", 1, {seats({1, 2})}}).status, Status::leaves_gap);
  EXPECT_EQ(send(msg::Swap{order, "li", 1, {seats({3, 4})}}).status, Status::ok);
}

TEST_F(SingleSeats, ItIsAllowedWhereNoChoiceAvoidsIt) {
  Seats others(37);
  std::iota(others.begin(), others.end(), 3);
  send(msg::BlockSeats{{{"gala", others}}});
  EXPECT_EQ(send(lock_of("li", {seats({1})})).status, Status::leaves_gap);
  EXPECT_EQ(send(lock_of("li", {seats({0, 1})})).status, Status::ok);
}

using References = BoxOffice;

TEST_F(References, AnOrderIsFoundByTheShopsNumberUntilItIsForgotten) {
  msg::Lock request = lock_of("li", {seats({0})});
  request.reference = "WEB-1042";
  send(request);
  send(msg::Release{request.order, "li"});
  request.order = random.uuid();
  send(request);
  EXPECT_EQ(send(msg::Sell{request.order, "wx-1", 4500})->reference, "WEB-1042");
  EXPECT_EQ(events_in(journal).back().order->reference, "WEB-1042");

  const auto first = send(msg::ListOrders{.limit = 1, .reference = "WEB-1042"});
  EXPECT_EQ(send(msg::ListOrders{.after = first->next, .reference = "WEB-1042"})->orders[0].order,
            request.order);
  EXPECT_THAT(send(msg::ListOrders{.buyer = "wu", .reference = "WEB-1042"})->orders, IsEmpty());
  wait(2h);
  EXPECT_THAT(send(msg::ListOrders{.reference = "WEB-1042"})->orders, SizeIs(1));
}

}  // namespace
}  // namespace usher::engine
