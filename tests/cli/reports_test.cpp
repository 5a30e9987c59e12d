// Cancelling, archiving and reporting, with the real executable.

#include "base/random.hpp"
#include "schemas/cpp/event_cursor.hpp"
#include "tests/cli/sale.hpp"

namespace usher::cli {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

class Reports : public Sale {
 protected:
  // The named fields of each entry, with spaces between.
  static std::vector<std::string> rows(const json::value& entries, std::string_view keys) {
    std::vector<std::string> found;
    for (const json::value& entry : entries.as_array()) {
      std::string& row = found.emplace_back();
      for (const std::string_view key : split(keys, ',')) {
        const json::value& cell = entry.at(key);
        if (cell.is_null() || cell == "") continue;
        if (!row.empty()) row += ' ';
        row += cell.is_string() ? std::string(cell.get_string())
                                : std::to_string(cell.to_number<int>());
      }
    }
    return found;
  }
};

TEST_F(Reports, ACancelledShowingIsRefundedArchivedAndStillReported) {
  usher(lock_);
  usher(sell_);
  usher("refund " + order_ + " --seats A-1");
  EXPECT_EQ(refusal("showing archive gala"), "wrong_state");
  const json::object cancelled = usher("showing cancel gala");
  EXPECT_THAT(rows(cancelled.at("refunds"), "amount,reason"),
              ElementsAre("45.00 showing_cancelled"));
  EXPECT_EQ(usher("showing cancel gala"), cancelled);
  const json::object answer = usher(sell_);
  const json::value sales = usher("report sales").at("lines");
  const std::string day = today();

  EXPECT_THAT(rows(usher("showing archive gala").at("archived"), "name,state"),
              ElementsAre("gala archived"));
  server_.kill();
  server_.start();
  EXPECT_EQ(usher("status").at("orders"), 0);
  EXPECT_THAT(text("showing show gala"), HasSubstr("archived"));
  EXPECT_THAT(text("events"), HasSubstr("showing_archived"));
  EXPECT_EQ(usher(sell_), answer);
  EXPECT_EQ(usher("report sales").at("lines"), sales);
  EXPECT_EQ(usher("report orders --showing gala").at("orders").at(0).at("archived"), true);
  usher("refunds settle " + id_of(cancelled.at("refunds").at(0), "refund"));
  const json::object money = usher("report payments" + day);
  EXPECT_THAT(rows(money.at("lines"), "kind,amount"),
              ElementsAre("payment 90.00", "refund_made 45.00", "refund_made 45.00",
                          "refund_settled 45.00"));
  EXPECT_TRUE(money.at("lines").at(0).at("occurred_at").as_string().ends_with('Z'));
  EXPECT_THAT(rows(money.at("totals"), "currency,payments,refunds_made,refunds_settled,net"),
              ElementsAre("CNY 90.00 90.00 45.00 45.00"));
  usher("replay --data", 0, server_.data_folder());

  const std::filesystem::path copy = server_.folder() / "copy";
  usher("backup", 0, copy);
  server_.stop();
  std::filesystem::remove_all(server_.data_folder());
  std::filesystem::rename(copy, server_.data_folder());
  server_.start();
  EXPECT_EQ(usher("report sales").at("lines"), sales);
}

TEST_F(Reports, SalesAddUpToTheMoneyInEachCurrency) {
  create("tokyo --price 3000 --currency JPY");
  usher("book tokyo --buyer aki --seats A-1 --payment jp-1 --amount 3000");
  usher("book gala --buyer guest --seats A-5");
  usher("lock gala --buyer idle --seats A-6");
  usher(lock_ + " --adjust fee=2.50");
  usher("sell " + order_ + " --payment wx-1 --amount 92.50");
  usher("refund " + order_ + " --seats A-1 --amount 40");

  const json::object report = usher("report sales");
  EXPECT_THAT(rows(report.at("lines"), "showing,kind,category,sold,unpaid,returned,takings"),
              ElementsAre("gala tickets standard 2 1 1 45.00", "gala adjustments 1.25",
                          "gala refund_differences 6.25", "tokyo tickets standard 1 0 0 3000"));
  EXPECT_THAT(rows(report.at("totals"), "takings,currency"), ElementsAre("52.50 CNY", "3000 JPY"));
  EXPECT_THAT(text("report sales"), HasSubstr("TAKINGS"));
  EXPECT_THAT(text("report sales --showing tokyo --csv"),
              StartsWith("showing,kind,category,sold,unpaid,returned,takings,currency,type,"
                         "handed_over,given_back\r\ntokyo,"));
  EXPECT_EQ(refusal("report sales --showing nowhere"), "unknown_showing");
}

TEST_F(Reports, AFeeIsSharedBetweenTheShowingsOfItsOrder) {
  create("late --price 45 --currency CNY");
  const std::string pass = id_of(
      usher("book gala late --buyer li --seats A-1 --adjust fee=2 --payment wx-1 --amount 92"),
      "order");
  usher("refund " + pass + " --item gala=A-1 --amount 30");
  EXPECT_THAT(rows(usher("report sales").at("lines"), "showing,kind,takings"),
              ElementsAre("gala tickets 0.00", "gala refund_differences 16.00",
                          "late tickets 45.00", "late adjustments 1.00"));
}

TEST_F(Reports, AnExportHasItsCursorAndKeepsTextAsText) {
  usher("book gala --buyer =1+2 --seats A-1,A-2 --payment 00123 --amount 90");
  const std::string cursor = id_of(usher("report orders"), "cursor");
  EXPECT_EQ(msg::parse_event_cursor(cursor).value().sequence, 3);
  EXPECT_THAT(text("report orders --csv"),
              HasSubstr(",'=1+2,\"gala=A-1,A-2\",,90.00,90.00,0.00,CNY,'00123,false,"));
}

TEST_F(Reports, MoneyFollowsItsTicketsAndGoesBackToEachPaymentThatBroughtIt) {
  create("late --price 60 --currency CNY --ticket-fee booking=2");
  usher(lock_);
  usher(sell_ + " --method wallet");
  const json::object dearer =
      usher("exchange " + order_ + " --buyer li --to late --seats A-1 --give A-2");
  EXPECT_EQ(dearer.at("credit"), "45.00");
  EXPECT_EQ(dearer.at("to_pay"), "17.00");
  const auto sales = [&] {
    return rows(usher("report sales").at("lines"), "showing,kind,sold,handed_over,takings");
  };
  EXPECT_THAT(sales(), ElementsAre("gala tickets 2 0 90.00"));

  usher("sell " + id_of(dearer, "order") + " --payment card-1 --amount 17 --method card");
  usher("transfer " + id_of(dearer, "order") + " --buyer li --to wu");
  EXPECT_THAT(sales(),
              ElementsAre("gala tickets 1 1 45.00", "late tickets 1 1 60.00", "late fees 2.00"));
  EXPECT_EQ(usher("report sales").at("totals").at(0).at("unpaid"), 0);

  const json::object cancelled = usher("showing cancel late");
  EXPECT_THAT(rows(cancelled.at("refunds"), "payment,amount"),
              ::testing::UnorderedElementsAre("card-1 17.00", "wx-1 45.00"));
  EXPECT_EQ(cancelled.at("refund_total"), "62.00");
  EXPECT_EQ(cancelled.at("still_due"), "62.00");
  const std::string day = today();
  const json::object money = usher("report payments" + day);
  EXPECT_THAT(rows(money.at("totals"), "payments,refunds_made"), ElementsAre("107.00 62.00"));
  EXPECT_THAT(rows(money.at("methods"), "method,count,payments"),
              ElementsAre("card 1 17.00", "wallet 1 90.00"));

  usher("showing archive late");
  EXPECT_THAT(sales(), ElementsAre("gala tickets 1 1 45.00", "late tickets 0 1 0.00"));
  EXPECT_EQ(usher("report payments" + day), money);
}

TEST_F(Reports, AVoucherIsToldFromTheShopsCouponAndNamesStayText) {
  usher("showing update gala --type +1=15");
  usher("voucher create 007 --off 10%");
  usher(lock_ + " --types +1=1 --voucher 007 --adjust voucher=-4 --reference =A1");
  usher("sell " + order_ + " --payment wx-1 --amount 50");
  EXPECT_THAT(
      rows(usher("report sales").at("lines"), "kind,type,takings"),
      ElementsAre("tickets 45.00", "tickets +1 15.00", "vouchers -6.00", "adjustments -4.00"));
  EXPECT_THAT(text("report sales --csv"), HasSubstr(",15.00,CNY,'+1,0,0"));
  EXPECT_THAT(text("report orders --csv"), HasSubstr(",'+1=1,'=A1,'007,,0.00,,0.00,0.00,\r\n"));
}

TEST_F(Reports, ASeasonThatIsAllGivenBackIsStillReportedInItsShowing) {
  create("late --price 45 --currency CNY");
  usher("season create both gala late --price 60");
  usher("book --season both --buyer li --seats A-1 --counter --order " + order_);
  usher("give-back " + order_ + " --buyer li --showing late");
  EXPECT_THAT(
      rows(usher("report sales --showing late").at("lines"), "kind,sold,given_back,takings"),
      ElementsAre("tickets 0 1 0.00", "given_back 30.00"));
  EXPECT_THAT(text("report sales"), HasSubstr("GIVEN BACK"));
  EXPECT_EQ(usher("showing cancel late").at("refund_total"), "30.00");
  EXPECT_EQ(usher("report sales").at("totals").at(0).at("takings"), "30.00");
}

TEST_F(Reports, AnArchiveOfSeveralPagesSurvivesARepair) {
  constexpr int kOrders = 1100;
  std::vector<msg::Operation> requests{
      msg::ImportPlan{.name = "field", .areas = {{.name = "lawn", .capacity = kOrders}}},
      msg::AddShowing{.name = "fair",
                      .plan = "field",
                      .starts_at = to_ms(kMaxInstant) / 2,
                      .prices = {{.amount = 100}}}};
  SeededRandom random(1);
  for (int order = 0; order < kOrders; ++order) {
    requests.emplace_back(msg::Book{.order = random.uuid(),
                                    .buyer = "li",
                                    .items = {{.showing = "fair", .area = "lawn", .quantity = 1}},
                                    .payment = std::to_string(order),
                                    .amount = 100});
  }
  connect().call_all(std::move(requests));
  EXPECT_EQ(usher("showing cancel fair").at("refund_total"), "1100.00");
  usher("showing archive fair");
  usher("snapshot");

  server_.stop();
  std::filesystem::remove(server_.data_folder() / "usher.store");
  text("repair --apply --data", 0, server_.data_folder());
  server_.start();
  EXPECT_THAT(rows(usher("report sales").at("lines"), "showing,sold,returned,takings"),
              ElementsAre("fair 0 1100 0.00"));
}

TEST_F(Reports, ADayStaysAsItWasOnceItsPaymentsHaveLeftMemory) {
  constexpr int kStrays = 1200;
  usher(lock_);
  usher(sell_ + " --provider wechat --method wallet");
  const json::object cancelled = usher("showing cancel gala");
  usher("showing archive gala");
  const std::string settle = "refunds settle " + id_of(cancelled.at("refunds").at(0), "refund");
  const json::object settled = usher(settle);
  const json::object sold = usher(sell_);
  const std::string report = "report payments" + today();

  client::Client client = connect();
  std::vector<msg::Operation> strays;
  std::vector<msg::Operation> settlements;
  strays.reserve(kStrays);
  for (int stray = 0; stray < kStrays; ++stray) {
    strays.emplace_back(msg::Sell{{{9}}, std::to_string(stray), 100, "CNY"});
  }
  for (const client::Client::Outcome& outcome : client.call_all(strays)) {
    settlements.emplace_back(msg::SettleRefund{outcome.error().facts.refund->refund});
  }
  client.call_all(settlements);
  const json::object day = usher(report);
  EXPECT_THAT(rows(day.at("totals"), "payments,refunds_made,refunds_settled,net"),
              ElementsAre("1290.00 1290.00 1290.00 0.00"));
  EXPECT_EQ(rows(day.at("lines"), "payment,method,provider").at(0), "wx-1 wallet wechat");

  const auto expect_the_same = [&] {
    EXPECT_THAT(connect().call(msg::ListFilings{})->filings, ::testing::SizeIs(1));
    EXPECT_EQ(usher(report), day);
    EXPECT_EQ(usher(sell_), sold);
    EXPECT_EQ(usher(settle), settled);
    EXPECT_EQ(refusal("sell " + order_ + " --payment 7 --amount 90.00"), "payment_reused");
    EXPECT_EQ(usher("status").at("refunds_due"), 0);
  };
  usher("snapshot");
  expect_the_same();

  const std::filesystem::path copy = server_.folder() / "copy";
  usher("backup", 0, copy);
  server_.kill();
  std::filesystem::remove_all(server_.data_folder());
  std::filesystem::rename(copy, server_.data_folder());
  std::filesystem::remove(server_.data_folder() / "usher.store");
  text("repair --apply --data", 0, server_.data_folder());
  server_.start();
  expect_the_same();
  usher("replay --data", 0, server_.data_folder());
}

TEST_F(Reports, AMissingArchiveStopsAReportInsteadOfShorteningIt) {
  usher("showing cancel gala");
  usher("showing archive gala");
  for (const auto& file : std::filesystem::directory_iterator(server_.data_folder())) {
    if (file.path().extension() == ".arch") std::filesystem::remove(file);
  }
  EXPECT_THAT(id_of(usher("report sales", 1), "message"), HasSubstr(".arch"));
}

}  // namespace
}  // namespace usher::cli
