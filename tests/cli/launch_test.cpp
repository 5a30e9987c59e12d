// Waiting rooms, limits, bans and the door, with the real executable.

#include "tests/cli/sale.hpp"

namespace usher::cli {
namespace {

using Launch = Sale;

TEST_F(Launch, BuyersWaitForTheOpeningAndAreThenLimitedByDevice) {
  create("tour --opens 2998-01-01T10:00 --set admit_per_second=100 --set seats_per_device=2");
  EXPECT_EQ(refusal("queue status tour --buyer li"), "not_in_queue");
  usher("queue join tour --buyer li");
  const json::object place = usher("queue join tour --buyer wu");
  EXPECT_EQ(place.at("state"), "waiting");
  EXPECT_EQ(place.at("ahead"), 1);
  EXPECT_EQ(usher("queue show tour").at("waiting"), 2);

  usher("showing update tour --opens 2020-01-01T10:00");
  ASSERT_TRUE(
      testing::holds_within_a_minute([&] { return usher("queue show tour").at("admitted") == 2; }));
  EXPECT_EQ(usher("queue status tour --buyer li").at("state"), "admitted");
  EXPECT_EQ(refusal("lock tour --buyer zhao --best 1"), "not_admitted");
  usher("lock tour --buyer li --best 2 --device phone");
  EXPECT_EQ(usher("book tour --buyer wu --best 1 --device phone", 1).at("limit"),
            "seats_per_device");
}

TEST_F(Launch, ABanHoldsUntilItIsLifted) {
  usher("ban add --buyer li --device phone", 2);
  EXPECT_FALSE(usher("ban add --buyer li --for 1h --reason resale").at("until_at").is_null());
  EXPECT_TRUE(usher("ban add --device phone").at("until_at").is_null());
  EXPECT_EQ(refusal(lock_), "banned");
  EXPECT_EQ(refusal("lock gala --buyer wu --best 1 --device phone"), "banned");
  EXPECT_THAT(text("ban list"), HasSubstr("resale"));
  usher("ban lift --buyer li");
  usher(lock_);
  EXPECT_EQ(usher("ban list").at("bans").as_array().size(), 1);
  EXPECT_THAT(text("events"), HasSubstr(R"("ban":{"buyer":"li")"));
}

TEST_F(Launch, ATicketAdmitsOnceUnlessReissuedOrRefunded) {
  usher(lock_);
  usher(sell_);
  const std::string lost = id_of(usher("tickets " + order_).at("tickets").at(0), "code");
  const json::value tickets = usher("reissue " + order_ + " --code " + lost).at("tickets");
  EXPECT_EQ(refusal("scan " + lost), "unknown_ticket");

  const std::string scan = "scan " + id_of(tickets.at(0), "code");
  EXPECT_EQ(refusal(scan), "too_early");
  usher("showing update gala --set entry_before=none");
  const json::object admitted = usher(scan + " --showing gala");
  EXPECT_EQ(admitted.at("seat"), "A-1");
  EXPECT_EQ(usher(scan + " --scan " + id_of(admitted, "scan")), admitted);
  const json::object second = usher(scan, 1);
  EXPECT_EQ(second.at("status"), "already_scanned");
  EXPECT_EQ(second.at("scanned_at"), admitted.at("scanned_at"));
  EXPECT_THAT(text(scan, 1), HasSubstr("scanned"));
  EXPECT_EQ(second.at("seats"), json::array{"A-1"});
  EXPECT_EQ(usher("un" + scan + "\r").at("scan"), admitted.at("scan"));
  EXPECT_EQ(usher(scan).at("seat"), "A-1");

  usher("refund " + order_ + " --seats A-2");
  EXPECT_EQ(refusal("scan " + id_of(tickets.at(1), "code")), "ticket_refunded");
}

}  // namespace
}  // namespace usher::cli
