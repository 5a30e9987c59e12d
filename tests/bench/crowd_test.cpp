// A small crowd against the real gateway, and its audit against orders that the test makes up.
#include <regex>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "bench/audits/audits.hpp"
#include "tests/support/server_process.hpp"

namespace usher::bench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class CrowdAtGateway : public ::testing::Test {
 protected:
  static constexpr const char* kSecret = "USHER_JWT_SECRET=0123456789abcdef0123456789abcdef";

  void SetUp() override {
    gateway.emplace(
        std::vector<std::string>{"web", "--listen", "127.0.0.1:0", "--open-staff", "--rate-limit",
                                 "0", "--server", to_string(server.address())},
        std::vector<std::string>{kSecret});
    const std::regex link(R"(http://(\S+)/admin#token=(\S+)\n)");
    ASSERT_TRUE(testing::holds_within_a_minute([&] {
      const std::string log = gateway->errors();
      std::smatch found;
      if (!std::regex_search(log, found, link)) return false;
      web = found[1];
      token = found[2];
      return true;
    }));
  }

  void start_crowd(const std::string& secret = kSecret) {
    crowd.emplace(std::vector<std::string>{"load", "crowd", "--watchers", "20", "--waiting", "30",
                                           "--duration", "3s", "--seats", "400", "--json", "--web",
                                           web, "--server", to_string(server.address())},
                  std::vector<std::string>{secret, "USHER_TOKEN=" + token});
  }

  std::int64_t figure(const std::string& pointer) {
    return boost::json::parse(crowd->output()).at_pointer(pointer).to_number<std::int64_t>();
  }

  testing::ServerProcess server;
  std::optional<testing::UsherProcess> gateway;
  std::optional<testing::UsherProcess> crowd;
  std::string web;
  std::string token;
};

TEST_F(CrowdAtGateway, ThoseWhoAreAdmittedBuyWhileTheOthersWaitAndWatch) {
  start_crowd();
  ASSERT_EQ(crowd->wait(), 0) << crowd->output() << crowd->errors();
  EXPECT_EQ(figure("/kinds/join/answered"), 60);
  EXPECT_GT(figure("/kinds/lock/answered"), 0);
  EXPECT_EQ(figure("/kinds/payment/answered"), figure("/kinds/lock/answered"));
  EXPECT_GT(figure("/kinds/health/answered"), 0);
  EXPECT_EQ(figure("/watching"), 20);
  EXPECT_EQ(figure("/refused"), 0);
}

TEST_F(CrowdAtGateway, AGatewayThatGoesAwayFailsItsHealthChecks) {
  start_crowd();
  ASSERT_TRUE(testing::holds_within_a_minute(
      [&] { return crowd->errors().find("requests/s") != std::string::npos; }));
  gateway->stop(SIGKILL);
  ASSERT_EQ(crowd->wait(), 1) << crowd->errors();
  EXPECT_THAT(crowd->output(), HasSubstr("a health check got no reply"));
  EXPECT_GT(figure("/kinds/place/no_reply"), 0);
  EXPECT_EQ(figure("/watching"), 0);
}

TEST_F(CrowdAtGateway, WrongCredentialsAreNamedBeforeAnyoneIsSent) {
  start_crowd("USHER_JWT_SECRET=another");
  EXPECT_EQ(crowd->wait(), 1);
  EXPECT_THAT(crowd->output(), HasSubstr("give the gateway's JWT secret"));
  token = "another";
  start_crowd();
  EXPECT_EQ(crowd->wait(), 1);
  EXPECT_THAT(crowd->output(), HasSubstr("takes from staff"));
}

class ReceiptAudit : public ::testing::Test {
 protected:
  std::vector<std::string> violations() const {
    const bool is_sold = !stored.empty() && stored[0].state == msg::OrderState::sold;
    const msg::SeatMap map{.seat_count = 4, .states = {std::uint8_t(is_sold ? 0b1010 : 0)}};
    Violations found;
    audit_receipts({&li, 1}, stored, map, found);
    return found.first;
  }

  Uuid id = SeededRandom(1).uuid();
  Receipt li{"li", Receipt::Stage::paid, to_string(id), {"1-1", "1-2"}, "pay-1"};
  std::vector<msg::Order> stored{{.order = id,
                                  .state = msg::OrderState::sold,
                                  .buyer = "li",
                                  .items = {{.seats = {0, 1}, .quantity = 2}},
                                  .total = 9000,
                                  .payment = "pay-1",
                                  .paid = 9000}};
};

TEST_F(ReceiptAudit, FindsAConfirmedSaleThatIsUnpaidOrMissing) {
  EXPECT_THAT(violations(), IsEmpty());
  stored[0].state = msg::OrderState::awaiting_payment;
  EXPECT_THAT(violations(), ElementsAre(HasSubstr("was confirmed a sale")));
  stored.clear();
  EXPECT_THAT(violations(), ElementsAre(HasSubstr("but is missing")));
}

TEST_F(ReceiptAudit, FindsAnotherPaymentOrOtherSeats) {
  li.payment = "pay-2";
  EXPECT_THAT(violations(), ElementsAre(HasSubstr("another payment")));
  li.seats[1] = "1-3";
  EXPECT_THAT(violations(), ElementsAre(HasSubstr("other seats")));
}

TEST_F(ReceiptAudit, ALockWithNoReplyMayHaveCountedOnceButARefusedOneMayNot) {
  stored[0].state = msg::OrderState::locked;
  li = {"li", Receipt::Stage::no_order};
  EXPECT_THAT(violations(), ElementsAre(HasSubstr("was granted nothing")));
  li.stage = Receipt::Stage::unknown;
  EXPECT_THAT(violations(), IsEmpty());
  stored.push_back(stored[0]);
  EXPECT_THAT(violations(), ElementsAre(HasSubstr("nobody asked for")));
}

}  // namespace
}  // namespace usher::bench
