// The audits of the waiting room's workloads, against a server that is made to lie.
#include <gmock/gmock.h>

#include "bench/audits/audits.hpp"
#include "tests/bench/in_place.hpp"

namespace usher::bench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Three buyers joined. These are how many each has ahead, at a look and after joining again.
std::vector<std::string> audit_places(const std::vector<std::uint64_t>& answers,
                                      std::uint64_t joined = 3) {
  Violations violations;
  JoinAudit audit({true, true, true}, {.waiting = 3, .joined = joined}, violations);
  for (const std::uint64_t ahead : answers) {
    audit.answered(audit.next(), in_place({.body = msg::QueuePlace{.ahead = ahead}}), false);
  }
  audit.finish();
  return violations.first;
}

TEST(JoinAudit, AcceptsAnyOrderAndFindsSharedLostAndChangedPlaces) {
  EXPECT_THAT(audit_places({2, 0, 1, 2, 0, 1}), IsEmpty());
  EXPECT_THAT(audit_places({2, 0, 0, 2, 0, 0}),
              ElementsAre(HasSubstr("and so has another"), HasSubstr("place with 1 ahead")));
  EXPECT_THAT(audit_places({2, 0, 1, 2, 2, 1}), ElementsAre(HasSubstr("by joining again")));
  EXPECT_THAT(audit_places({2, 0, 1, 2, 0, 1}, 4), ElementsAre(HasSubstr("the room counts 4")));
}

// Two accounts of one device were admitted at noon, and each bought two seats at once.
class BuyersAudit : public ::testing::Test {
 protected:
  BuyersAudit() {
    for (BuyerOrder& order : orders) {
      order.tickets = 2;
      order.created_at = Instant(std::chrono::hours(12));
      order.admitted_until = order.created_at + rules.admit_time;
      order.paid = true;
    }
  }

  std::vector<std::string> found() const {
    Violations violations;
    audit_buyers(orders, rules, map, violations);
    return violations.first;
  }

  BuyerLimits rules{.seats_per_order = 2, .seats_per_buyer = 2, .seats_per_device = 4};
  std::vector<BuyerOrder> orders{{.account = 1, .seats = {0, 1}}, {.account = 2, .seats = {2, 3}}};
  msg::SeatMap map{.seat_count = 4, .states = {0b10101010}};
};

TEST_F(BuyersAudit, AcceptsSalesUpToEachLimit) { EXPECT_THAT(found(), IsEmpty()); }

TEST_F(BuyersAudit, FindsEachLimitThatWasPassed) {
  orders[1].account = 1;
  rules.seats_per_device = 3;
  orders[1].tickets = 3;
  EXPECT_THAT(found(), ElementsAre(HasSubstr("buyer 1 bought 5"), HasSubstr("device 0 bought 5"),
                                   HasSubstr("3 seats in one order")));
}

TEST_F(BuyersAudit, FindsLocksBeforeAdmission) {
  orders[0].place = msg::QueueState::waiting;
  orders[1].admitted_until += Duration(1);
  EXPECT_THAT(found(),
              ElementsAre(HasSubstr("before being admitted"), HasSubstr("before being admitted")));
}

TEST_F(BuyersAudit, FindsASeatSoldTwiceAndAMapThatDiffers) {
  orders[1].seats = {1, 2};
  EXPECT_THAT(found(), ElementsAre("seat 1 was sold to buyer 1, and also to buyer 2",
                                   "seat 3 is sold, but nobody paid for it"));
}

TEST_F(BuyersAudit, AnAbandonedLockMayComeBeforeASaleButNotAfter) {
  orders.push_back({.account = 3, .seats = {0}, .created_at = orders[0].created_at});
  EXPECT_THAT(found(), IsEmpty());
  orders.back().created_at += Duration(1);
  EXPECT_THAT(found(), ElementsAre(HasSubstr("also locked by buyer 3")));
}

}  // namespace
}  // namespace usher::bench
