// docs/reference/money.md, with the real executable.

#include <fstream>
#include <map>

#include "base/random.hpp"
#include "tests/cli/sale.hpp"

namespace usher::cli {
namespace {

class Money : public Sale {
 protected:
  // The commands of the page's first example, without the word usher.
  static std::vector<std::string> worked_example() {
    std::ifstream page(USHER_SOURCE_DIR "/docs/reference/money.md");
    std::map<std::string, std::string> values{
        {"\"$pass\"", to_string(SystemRandom().uuid())},
        {"\"$trio\"", to_string(SystemRandom().uuid())},
        {"examples/hall.csv", USHER_SOURCE_DIR "/examples/hall.csv"}};
    std::vector<std::string> commands;
    for (std::string line; std::getline(page, line) && line != "```";) {
      if (!line.starts_with("usher ")) continue;
      for (const auto& [name, value] : values) {
        if (const std::size_t at = line.find(name); at != std::string::npos) {
          line.replace(at, name.size(), value);
        }
      }
      commands.push_back(line.substr(line.find(' ') + 1));
    }
    return commands;
  }

  std::string takings(const std::string& showing) {
    return id_of(usher("report sales --showing " + showing).at("totals").at(0), "takings");
  }
};

TEST_F(Money, TheWorkedExampleAddsUpThoughTheServerIsKilledAfterEveryCommand) {
  const std::string day = today();
  for (const std::string& command : worked_example()) {
    text(command);
    server_.kill();
    server_.start();
  }
  EXPECT_EQ(takings("friday"), "66.66");
  EXPECT_EQ(takings("saturday"), "0.00");
  const json::value totals = usher("report payments" + day).at("totals").at(0);
  EXPECT_EQ(totals.at("payments"), "210.00");
  EXPECT_EQ(totals.at("refunds_made"), "143.34");

  usher("showing archive saturday");
  EXPECT_EQ(takings("friday"), "66.66");
  EXPECT_EQ(takings("saturday"), "0.00");
}

TEST_F(Money, ARefundByCodeSaysWhatItTookAndKept) {
  usher(lock_ + " --adjust coupon=-10");
  usher("sell " + order_ + " --payment wx-1 --amount 80 --provider wechat --method qr");
  const json::value ticket = usher("tickets " + order_).at("tickets").at(1);
  EXPECT_EQ(ticket.at("share"), "40.00");
  const std::string refund = "refund " + order_ + " --amount 5 --ticket " + id_of(ticket, "code");
  EXPECT_EQ(refusal(refund + " --version 1"), "stale_version");
  const std::string said = text(refund + " --version 2");
  EXPECT_THAT(said, ::testing::ContainsRegex("kept +35.00"));
  EXPECT_THAT(said, ::testing::ContainsRegex("A-2 .* taken back"));
  EXPECT_EQ(usher("payment wx-1").at("provider"), "wechat");
}

TEST_F(Money, APaymentTooFineForAnyKnownCurrencyIsDueBackAsItWasWritten) {
  const std::string sell = "sell " + order_ + " --payment kw-1 --amount 12.345";
  const json::object first = usher(sell, 1);
  EXPECT_EQ(first.at("status"), "refund_due");
  EXPECT_EQ(first.at("refund").at("amount"), "12.345");
  EXPECT_EQ(usher(sell + "0", 1), first);
}

TEST_F(Money, ASwapWithAnIdIsMadeOnce) {
  usher(lock_);
  const std::string first = "swap " + order_ + " --buyer li --seats B-1,B-2 --change " + order_;
  usher(first);
  usher("swap " + order_ + " --buyer li --seats C-1,C-2");
  EXPECT_EQ(usher(first).at("items").at(0).at("seats").at(0), "C-1");
}

}  // namespace
}  // namespace usher::cli
