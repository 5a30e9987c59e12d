// What the commands of docs/reference/box-office.md add to their operations, with the real
// executable.

#include <set>

#include "tests/cli/sale.hpp"

namespace usher::cli {
namespace {

using ::testing::ContainsRegex;

class BoxOffice : public Sale {
 protected:
  std::string mistake(const std::string& line) { return id_of(usher(line, 2), "message"); }
};

TEST_F(BoxOffice, ALargeBatchOfVouchersIsMadeOnceHoweverOftenItIsSent) {
  const std::string generate = "voucher generate --count 4100 --off 12.5% --batch " + order_;
  const json::array codes = usher(generate).at("codes").as_array();
  std::set<std::string> different;
  for (const json::value& code : codes) different.emplace(code.as_string());
  EXPECT_EQ(different.size(), 4100);

  server_.kill();
  server_.start();
  EXPECT_EQ(usher(generate).at("codes"), codes);
  EXPECT_EQ(usher("voucher create one-more --presale").at("number"), 4101);
  EXPECT_EQ(refusal(generate + " --prefix X"), "name_in_use");
  EXPECT_THAT(text("voucher show " + std::string(codes.back().as_string())),
              ContainsRegex("off +12.5%"));
}

TEST_F(BoxOffice, AVoucherThatWouldNotDoWhatItSaysIsRefused) {
  for (const std::string off : {"0%", "101%", "1.234%", "-5%", "ten%", "%", "1.-1%"}) {
    EXPECT_THAT(mistake("voucher create a --off=" + off), HasSubstr("is not a share")) << off;
  }
  EXPECT_THAT(mistake("voucher create a --off 5"), HasSubstr("with its currency"));
  EXPECT_THAT(mistake("voucher create a --off 5% --uses 0"), HasSubstr("at least 1"));
  EXPECT_EQ(refusal("voucher generate --off 5% --count 1000001"), "invalid_quantity");
  EXPECT_EQ(usher("voucher list").at("vouchers"), json::array());
}

TEST_F(BoxOffice, TimesAndAmountsAreReadAsTheShowingHasThem) {
  const json::object voucher =
      usher("voucher create a --showing gala --off 5 --until 2999-01-15T12:00");
  EXPECT_EQ(voucher.at("currency"), "CNY");
  EXPECT_EQ(voucher.at("until_at"), "2999-01-15T04:00:00.000Z");

  const auto until = [&](const std::string& value) {
    return usher("showing update gala --set refund_until=" + value).at("policy").at("refund_until");
  };
  EXPECT_EQ(until("2999-01-10"), "2999-01-10T16:00:00.000Z");
  EXPECT_EQ(until("2999-01-10T12:00"), "2999-01-10T04:00:00.000Z");
  EXPECT_EQ(until("2999-01-10T12:00Z"), "2999-01-10T12:00:00.000Z");
  EXPECT_EQ(until("none"), "none");
  EXPECT_EQ(create("late --set refund_until=2999-01-10").at("policy").at("refund_until"),
            "2999-01-10T16:00:00.000Z");
  EXPECT_THAT(mistake("showing update gala --set refund_until=soon"), HasSubstr("refund_until"));
}

TEST_F(BoxOffice, AnEmptyListGivesUpNoTicket) {
  usher("showing update gala --set refund_before=1h");
  usher(lock_);
  usher(sell_);
  const json::object sold = usher("order " + order_);
  const std::string own = " " + order_ + " --buyer li";
  for (const std::string& line :
       {"exchange" + own + " --to gala --seats B-1 --give ", "transfer" + own + " --to wu --seats ",
        "cancel" + own + " --seats "}) {
    EXPECT_EQ(refusal(line), "no_seats") << line;
  }
  EXPECT_THAT(mistake("cancel" + own + " --showing gala"), HasSubstr("name the seats"));
  EXPECT_EQ(usher("order " + order_), sold);

  const json::object returned = usher("cancel" + own);
  EXPECT_EQ(returned.at("refunded"), "90.00");
  EXPECT_EQ(usher("cancel" + own), returned);
}

TEST_F(BoxOffice, StandingPlacesAreSetAsideAndExchanged) {
  usher("block gala --as fans --area standing --quantity 5");
  usher("book gala --buyer li --area standing --quantity 2 --allocation fans --counter --order " +
        order_);
  EXPECT_THAT(mistake("unblock gala --as fans --area standing --quantity 1"),
              HasSubstr("use block"));
  EXPECT_EQ(usher("unblock gala --as fans --area standing").at("showings").at(0).at("blocked"), 0);

  const json::object seat =
      usher("exchange " + order_ +
            " --buyer li --to gala --best 1 --category standard --give-item standing:1");
  EXPECT_EQ(seat.at("state"), "sold");
  EXPECT_EQ(seat.at("paid"), "45.00");
  EXPECT_THAT(text("order " + order_), ContainsRegex("passed on +45.00"));
}

TEST_F(BoxOffice, AWaitingListIsShownPageByPage) {
  usher("showing update gala --set offer_time=10m --capacity standing=1");
  for (const std::string buyer : {"li", "wu", "an"}) {
    usher("waitlist join gala --area standing --quantity 2 --buyer " + buyer);
  }
  const json::object first = usher("waitlist show gala --limit 2");
  EXPECT_EQ(first.at("waiting"), 3);
  EXPECT_EQ(first.at("entries").at(1).at("order"), nullptr);
  EXPECT_THAT(text("waitlist show gala --after " + id_of(first, "next")),
              ContainsRegex("an +waiting"));
}

}  // namespace
}  // namespace usher::cli
