#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class OrderListings : public BoxOffice {
 protected:
  std::vector<Uuid> list(msg::ListOrders request) {
    std::vector<Uuid> ids;
    request.limit = 1;
    do {
      const auto page = send(request);
      for (const msg::Order& order : page->orders) ids.push_back(order.order);
      request.after = page->next;
    } while (!request.after.empty());
    return ids;
  }
};

TEST_F(OrderListings, FiltersCombineAndAnOrderOfTwoShowingsIsListedOnce) {
  add_showing("encore");
  const Uuid first = buy("li", {seats({0})}, "pay-1");
  const Uuid pass = lock("li", {seats({1}), seats({1}, "encore")});
  const Uuid third = lock("wu", {seats({2}, "encore")});
  EXPECT_THAT(list({}), ElementsAre(third, first, pass));
  EXPECT_THAT(list({.buyer = "li"}), ElementsAre(first, pass));
  EXPECT_THAT(list({.showing = "encore"}), ElementsAre(pass, third));
  EXPECT_THAT(list({.buyer = "li", .showing = "encore"}), ElementsAre(pass));
  EXPECT_THAT(list({.payment = "pay-1"}), ElementsAre(first));
  EXPECT_THAT(list({.state = OrderState::locked}), ElementsAre(third, pass));
  EXPECT_THAT(list({.buyer = "nobody"}), IsEmpty());
}

TEST_F(OrderListings, AShowingThatMovesEarlierBetweenPagesIsNotSkipped) {
  add_showing("encore");
  lock("li", {seats({0}, "encore")});
  const Uuid second = lock("li", {seats({1}, "encore")});
  const Uuid third = lock("li", {seats({0})});
  const std::string next = send(msg::ListOrders{.limit = 1})->next;
  ASSERT_EQ(send(msg::UpdateShowing{.showing = "gala", .starts_at = in_ms(24h)}).status,
            Status::ok);
  EXPECT_THAT(list({.after = next}), ElementsAre(second, third));
}

TEST_F(OrderListings, ACursorOutlivesItsOrderAndARestart) {
  buy("li", {seats({0})}, "pay-1");
  const Uuid abandoned = lock("li", {seats({1})});
  const Uuid last = buy("li", {seats({2})}, "pay-2");
  const std::string next = send(msg::ListOrders{.buyer = "li", .limit = 1})->next;
  send(msg::Release{abandoned, "li"});
  wait(2h);
  restart();
  EXPECT_THAT(list({.buyer = "li", .after = next}), ElementsAre(last));
}

}  // namespace
}  // namespace usher::engine
