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
  EXPECT_THAT(rows(usher("report sales --venue main --by method").at("lines"), "sold,takings"),
              ElementsAre("1100 1100.00"));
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

// Two venues with every way of selling, whose sums are small enough to work by hand.
class Chain : public Reports {
 protected:
  void SetUp() override {
    Reports::SetUp();
    usher("production put dune --title Dune --length 2h");
    usher("production put heidi --title Heidi --length 90m");
    const std::string berlin = " --plan hall --venue berlin --zone Europe/Berlin --currency EUR";
    usher("showing create b1 --production dune --starts 2999-01-15T20:00" + berlin +
          " --price 10 --price premium=15 --type child=6 --ticket-fee booking=1"
          " --set entry_before=none");
    usher("showing create b2 --production heidi --starts 2999-01-16T00:30 --price 14" + berlin);
    usher(
        "showing create l1 --production dune --starts 2999-01-15T23:45 --price 8 --plan hall "
        "--venue london --zone Europe/London --currency GBP");
    usher("voucher create TEN --off 10%");

    const auto order = [&](const std::string& line) { return id_of(usher(line), "order"); };
    const std::string card = " --method card --payment ";
    ann_ = order("book b1 --buyer ann --seats A-1,A-2 --types child=1 --counter --till north");
    const std::string bo =
        order("book b1 --buyer bo --seats A-3 --voucher TEN --amount 10" + card + "c1");
    cy_ = order("transfer " + bo + " --buyer bo --to cy");
    const std::string di = order("book b1 --buyer di --seats A-4 --counter --till south");
    usher("sell " + order("exchange " + di + " --buyer di --to b2 --seats A-1") + " --amount 3" +
          card + "c2");
    usher("book b1 --buyer ed --seats E-1 --amount 16 --order " + order_ + card + "c3");
    ASSERT_TRUE(connect().call(msg::Move{.order = *parse_uuid(order_),
                                         .items = {{.showing = "b1", .seats = {4}}},
                                         .refund_difference = true,
                                         .change = {{1}}}));
    usher("refund --amount 9 " + order("book b2 --buyer flo --seats A-2 --counter --till north"));
    usher("book b2 --buyer guest --seats A-3");
    usher("book l1 --buyer gil --seats A-1,A-2 --amount 16" + card + "c4");
  }

  std::vector<std::string> sales_by(const std::string& by, const std::string& flags = "") {
    const json::object report = usher("report sales --by " + by + flags);
    if (flags.empty()) {
      EXPECT_THAT(rows(report.at("totals"), kFigures),
                  ElementsAre("6 1 1 2 58.00 EUR", "2 0 0 0 16.00 GBP"));
    }
    return rows(report.at("lines"), by + "," + kFigures);
  }

  void expect_the_figures_worked_by_hand() {
    EXPECT_THAT(
        rows(usher("report sales --showing b1").at("lines"), "kind,type,sold,takings"),
        ElementsAre("tickets 3 30.00", "tickets child 1 6.00", "vouchers -1.00", "fees 4.00"));
    EXPECT_THAT(sales_by("showing"), ElementsAre("b1 4 0 0 2 39.00 EUR", "b2 2 1 1 0 19.00 EUR",
                                                 "l1 2 0 0 0 16.00 GBP"));
    EXPECT_THAT(
        sales_by("production"),
        ElementsAre("dune 4 0 0 2 39.00 EUR", "dune 2 0 0 0 16.00 GBP", "heidi 2 1 1 0 19.00 EUR"));
    EXPECT_THAT(sales_by("type"),
                ElementsAre("5 1 1 2 51.00 EUR", "2 0 0 0 16.00 GBP", "child 1 0 0 0 7.00 EUR"));
    EXPECT_THAT(sales_by("till"),
                ElementsAre("4 1 0 1 24.00 EUR", "2 0 0 0 16.00 GBP", "north 2 0 1 0 23.00 EUR",
                            "south 0 0 0 1 11.00 EUR"));
    EXPECT_THAT(sales_by("method"),
                ElementsAre("1 1 0 0 0.00 EUR", "card 3 0 0 1 24.00 EUR", "card 2 0 0 0 16.00 GBP",
                            "cash 2 0 1 1 34.00 EUR"));
    EXPECT_THAT(sales_by("voucher"),
                ElementsAre("5 1 1 1 48.00 EUR", "2 0 0 0 16.00 GBP", "TEN 1 0 0 1 10.00 EUR"));
    // Di's cash came through an order of another showing.
    EXPECT_THAT(
        sales_by("till", " --showing b2"),
        ElementsAre("2 1 0 0 3.00 EUR", "north 0 0 1 0 5.00 EUR", "south 0 0 0 0 11.00 EUR"));
    const json::object door = usher("report attendance --showing b1");
    EXPECT_THAT(rows(json::array{door}, "admitted,inside,to_come"), ElementsAre("3 2 1"));
    EXPECT_THAT(rows(door.at("gates"), "gate,entries,exits"), ElementsAre("=A 2 1", "B 1 0"));
  }

  std::string code_of(const std::string& order, std::size_t ticket) {
    return id_of(usher("tickets " + order).at("tickets").at(ticket), "code");
  }

  // It ends the showing first, by moving it to a day long past.
  void archive(const std::string& showing, const std::string& date) {
    usher("showing update " + showing + " --opens 2020-01-01T00:00 --starts " + date + "T20:00");
    usher("showing archive " + showing);
  }

  static constexpr const char* kFigures = "sold,unpaid,returned,handed_over,takings,currency";
  std::string ann_;
  std::string cy_;
};

TEST_F(Chain, EveryGroupingAndTheDoorAgreeWithTheManualBeforeAndAfterArchiving) {
  usher("scan --gate =A " + code_of(ann_, 0));
  usher("scan --gate =A " + code_of(ann_, 1));
  usher("scan --gate =A --exit " + code_of(ann_, 1));
  usher("scan --gate B " + code_of(cy_, 0));
  expect_the_figures_worked_by_hand();
  EXPECT_EQ(text("report attendance --showing b1 --csv"),
            "gate,entries,exits\r\n'=A,2,1\r\nB,1,0\r\n");
  EXPECT_THAT(text("report attendance --showing b1"), HasSubstr("to come   1\n"));

  archive("b1", "2020-01-15");
  archive("b2", "2020-01-16");
  archive("l1", "2020-01-15");
  usher("snapshot");
  EXPECT_EQ(usher("status").at("orders"), 0);
  expect_the_figures_worked_by_hand();
  EXPECT_THAT(sales_by("production", " --venue berlin --to 2020-01-15"),
              ElementsAre("dune 4 0 0 2 39.00 EUR"));
}

TEST_F(Chain, ADateIsOnEachShowingsOwnClockUnlessAZoneIsGiven) {
  const auto showings = [&](const std::string& flags) {
    return rows(usher("report sales --by showing " + flags).at("lines"), "showing");
  };
  const std::string day = "--from 2999-01-15 --to 2999-01-15";
  EXPECT_THAT(showings(day), ElementsAre("b1", "l1"));
  EXPECT_THAT(showings(day + " --zone Europe/London"), ElementsAre("b1", "b2", "l1"));
  EXPECT_THAT(showings(day + " --zone Europe/Berlin"), ElementsAre("b1"));
  EXPECT_THAT(showings("--from 2999-01-15T20:00 --to 2999-01-15T23:45"), ElementsAre("b1"));
  EXPECT_THAT(showings("--from 2999-01-15T23:30Z"), ElementsAre("b2", "l1"));
  EXPECT_THAT(showings("--venue berlin"), ElementsAre("b1", "b2"));

  const json::object nowhere = usher("report sales --venue paris");
  EXPECT_TRUE(nowhere.at("totals").as_array().empty());
  EXPECT_TRUE(nowhere.contains("warnings"));
  EXPECT_THAT(text("report sales --by type"), HasSubstr("(standard)"));
  EXPECT_EQ(text("report sales --by production --venue london --csv"),
            "production,sold,unpaid,returned,handed_over,given_back,takings,currency\r\n"
            "dune,2,0,0,0,0,16.00,GBP\r\n");
  for (const char* flags : {"--by colour", "--from 2999-01-16 --to 2999-01-15", "--zone Mars",
                            "--from soon", "--showing b1 --to 2999-01-15"}) {
    EXPECT_EQ(text(std::string("report sales ") + flags, 2), "") << flags;
  }
}

TEST_F(Reports, ATicketThatStayedInAFormerPlanKeepsItsCategory) {
  usher("refund --amount 80 " +
        id_of(usher("book gala --buyer li --seats E-1 --counter"), "order"));
  usher("plan import studio", 0, USHER_SOURCE_DIR "/examples/studio.txt");
  usher("showing update gala --plan studio --price 45");
  EXPECT_THAT(rows(usher("report sales").at("lines"), "kind,category,returned,takings"),
              ElementsAre("tickets premium 1 0.00", "refund_differences 0.50"));
}

}  // namespace
}  // namespace usher::cli
