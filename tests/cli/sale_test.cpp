// Stories told with the real executable, against a real server.

#include "tests/cli/sale.hpp"

#include <fstream>
#include <latch>
#include <thread>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "base/random.hpp"
#include "base/split.hpp"
#include "client/cpp/client.hpp"
#include "tests/support/scripted_server.hpp"
#include "tests/support/server_process.hpp"

namespace usher::cli {
namespace {

TEST_F(Sale, GoesFromLockToPaymentToRefund) {
  EXPECT_EQ(usher("showing show gala").at("starts_at"), "2999-01-15T11:30:00.000Z");
  const json::object locked = usher(lock_);
  EXPECT_EQ(locked.at("total"), "90.00");
  EXPECT_EQ(locked.at("items"), json::parse(R"([{"showing": "gala", "seats": ["A-1", "A-2"]}])"));
  EXPECT_EQ(usher("renew " + order_ + " --buyer li").at("state"), "locked");
  EXPECT_EQ(usher("checkout " + order_ + " --buyer li --adjust coupon=-5").at("total"), "85.00");
  EXPECT_EQ(usher("sell " + order_ + " --payment wx-1 --amount 85").at("state"), "sold");
  EXPECT_THAT(text("map gala"), HasSubstr("A  # # . . .   . . . a a"));
  EXPECT_THAT(text("orders --buyer li --state sold"), HasSubstr("gala A-1, A-2"));

  const json::object part = usher("refund " + order_ + " --seats A-2");
  EXPECT_EQ(part.at("amount"), "42.50");
  EXPECT_EQ(usher("refund " + order_ + " --seats A-2 --refund " + id_of(part, "refund")), part);
  EXPECT_EQ(usher("refund " + order_).at("amount"), "42.50");
  usher("refunds settle " + id_of(part, "refund"));
  EXPECT_EQ(usher("refunds").at("refunds").as_array().size(), 1);
  EXPECT_EQ(usher("map gala").at("free"), 80);
}

TEST_F(Sale, OneBookingSpansShowingsSeatsAndAreas) {
  create("late --price 10 --currency CNY");
  const json::object booked = usher("book gala late --buyer li --seats F-1 --item late=standing:3");
  EXPECT_EQ(booked.at("total"), "120.50");
  EXPECT_EQ(usher("map late").at("areas").at(0).at("free"), 17);
  EXPECT_EQ(usher("cancel " + id_of(booked, "order") + " --buyer li").at("state"), "cancelled");
}

TEST_F(Sale, AmountsAreReadInTheOrdersCurrency) {
  create("tokyo --price 1800 --currency JPY");
  usher("lock tokyo --buyer li --seats A-1 --order " + order_);
  EXPECT_EQ(usher("sell " + order_ + " --payment p --amount 1800").at("paid"), "1800");
  EXPECT_EQ(refusal("refund " + order_ + " --amount 0.50"), "invalid_amount");
}

TEST_F(Sale, APaymentForAnUnknownOrderIsDueBack) {
  const json::object first = usher(sell_, 1);
  EXPECT_EQ(first.at("status"), "refund_due");
  EXPECT_EQ(first.at("refund").at("amount"), "90.00");
  EXPECT_EQ(usher(sell_, 1), first);
}

TEST_F(Sale, RefusalsHaveNamesAndFactsAndChangeNothing) {
  usher(lock_);
  const json::value sequence = usher("status").at("sequence");
  const std::string lock = "lock gala --buyer wu ";
  EXPECT_EQ(usher(lock + "--seats A-2,A-3", 1).at("seats"), json::array{"A-2"});
  EXPECT_EQ(usher(lock + "--area standing --quantity 11", 1).at("limit"), "seats_per_order");
  EXPECT_EQ(refusal(lock + "--seats Z-9"), "unknown_seat");
  EXPECT_EQ(refusal(lock + "--seats B-1,B-1"), "repeated_seat");
  EXPECT_EQ(usher(lock + "--seats ", 1).at("status"), "no_seats");
  EXPECT_EQ(refusal(lock + "--area standing --quantity 0"), "invalid_quantity");
  EXPECT_EQ(refusal(lock + "--seats B-1 --adjust fee=99999999999999999999"), "invalid_amount");
  EXPECT_EQ(refusal("release " + order_ + " --buyer wu"), "not_owner");
  EXPECT_EQ(refusal("map nothing"), "unknown_showing");
  EXPECT_EQ(usher("status").at("sequence"), sequence);
}

TEST_F(Sale, BadArgumentsAndAnAbsentServerHaveTheirOwnExitCodes) {
  EXPECT_EQ(usher("order not-an-id", 2).at("status"), "bad_arguments");
  const testing::ScriptedServer closed({});
  EXPECT_EQ(usher("status --server " + to_string(closed.options().addresses[0]), 3).at("status"),
            "unreachable");
}

TEST_F(Sale, AnUpdateIsWrittenInTheShowingsZoneAndCurrency) {
  const json::object updated = usher(
      "showing update gala --starts 2999-01-16T00:30 --price premium=90 --seat-price A-1,A-2=30.50 "
      "--capacity standing=5 --detail poster=/p?id=7 --stage premium=2999-01-01T08:00 --pause");
  EXPECT_EQ(updated.at("state"), "paused");
  EXPECT_EQ(updated.at("capacity"), 65);
  EXPECT_EQ(updated.at("details").at("poster"), "/p?id=7");
  EXPECT_EQ(updated.at("stages").at(0).at("opens_at"), "2999-01-01T00:00:00.000Z");
  EXPECT_EQ(usher("showing prices gala").at("seat_prices"),
            json::parse(R"([{"seats": ["A-1", "A-2"], "amount": "30.50"}])"));
  EXPECT_EQ(refusal(lock_), "not_on_sale");
  usher("showing update gala --resume --seat-price A-2=none");
  EXPECT_EQ(usher(lock_).at("total"), "75.50");

  const std::string list = "showing list --title GAL --date 2999-01-16 --zone ";
  EXPECT_EQ(usher(list + "Asia/Shanghai").at("showings").as_array().size(), 1);
  EXPECT_EQ(usher(list + "UTC").at("showings").as_array().size(), 0);
  EXPECT_EQ(usher("showing update gala", 2).at("message"), "say what to change");
}

TEST_F(Sale, AnAllocationSellsOnlyToThoseWhoNameIt) {
  usher("block gala --seats A-1,A-2,A-3 --as fans");
  EXPECT_EQ(refusal(lock_), "seat_taken");
  usher(lock_ + " --allocation fans");
  EXPECT_EQ(usher("block gala --seats A-2,A-4", 1).at("seats"), json::array{"A-2"});
  EXPECT_EQ(usher("showing show gala").at("allocations").at(0).at("locked"), 2);
  EXPECT_THAT(text("map gala --allocation fans"), HasSubstr("A  o o . x x"));
  EXPECT_EQ(refusal("unblock gala"), "no_seats");
  EXPECT_EQ(usher("unblock gala --as fans").at("showings").at(0).at("blocked"), 0);
  EXPECT_EQ(usher("unblock gala --as fans").at("warnings"),
            json::array{"gala has no allocation fans"});
}

TEST_F(Sale, AListingGoesOnFromWhereItStopped) {
  for (const std::string seat : {"1", "2", "3"}) usher("book gala --buyer li --seats B-" + seat);
  const json::object first = usher("orders --showing gala --limit 2");
  EXPECT_EQ(first.at("orders").as_array().size(), 2);
  const json::object rest = usher("orders --showing gala --after", 0, id_of(first, "next"));
  EXPECT_EQ(rest.at("orders").at(0).at("tickets").at(0).at("seat"), "B-3");
  EXPECT_EQ(rest.at("next"), "");
}

TEST_F(Sale, AnExportedPlanImportsAsTheSamePlan) {
  const testing::TempFolder folder;
  const std::string file = folder.path() / "studio.csv";
  const json::object first =
      usher("plan import studio", 0, USHER_SOURCE_DIR "/examples/studio.txt");
  std::ofstream(file) << text("plan export studio");
  EXPECT_EQ(usher("plan import studio", 0, file).at("plan_id"), first.at("plan_id"));
}

TEST_F(Sale, ADryRunOrAStrictRefusalStoresNoPlan) {
  const testing::TempFolder folder;
  const std::string file = folder.path() / "twins.json";
  std::ofstream(file) << R"({"zones": [{"rows": [{"row_number": "A", "seats": [
      {"seat_guid": "s", "seat_number": "1", "position": {"x": 0}},
      {"seat_guid": "s", "seat_number": "2", "position": {"x": 1}}]}]}]})";
  testing::UsherProcess dry({"plan", "import", "twins", file, "--dry-run", "--json"},
                            {"USHER_SERVER=" + to_string(server_.address())});
  EXPECT_EQ(dry.wait(), 0);
  EXPECT_THAT(dry.errors(), HasSubstr("warning: " + file));
  EXPECT_EQ(json::parse(dry.output()).at("warnings").as_array().size(), 1);
  usher("plan import --strict twins", 2, file);
  EXPECT_EQ(refusal("plan show twins"), "unknown_plan");
}

TEST_F(Sale, ImportingAPlanAgainLeavesOlderShowingsAlone) {
  usher(lock_);
  const std::string file = server_.folder() / "small.csv";
  std::ofstream(file) << "row,seat\nZ,1\n";
  usher("plan import hall", 0, file);
  EXPECT_EQ(usher("plan show hall").at("seats").at(0).at("id"), "Z-1");
  EXPECT_EQ(usher("map gala").at("seats").at(0),
            json::parse(R"({"id": "A-1", "state": "locked"})"));
}

TEST_F(Sale, SalesAndTheAnswersToResendsSurviveAKill) {
  usher(lock_);
  const json::object sold = usher(sell_);
  server_.kill();
  server_.start();
  EXPECT_EQ(usher(lock_), sold);
  EXPECT_EQ(usher(sell_), sold);
  EXPECT_EQ(refusal("lock gala --buyer wu --seats A-1"), "seat_taken");
  EXPECT_EQ(usher("map gala").at("sold"), 2);
}

TEST_F(Sale, TheSameLockOverTwoConnectionsIsOneOrder) {
  const msg::Lock lock{.order = {{1}}, .buyer = "li", .items = {{"gala", {}, "standing", 2}}};
  const auto send_twice = [&] {
    for (const auto& outcome : connect().call_all({lock, lock})) {
      EXPECT_EQ(std::get<msg::Order>(*outcome).version, 1);
    }
  };
  std::jthread other(send_twice);
  send_twice();
  other.join();
  EXPECT_EQ(usher("map gala").at("locked"), 2);
}

TEST_F(Sale, OfAHundredClientsRacingForTwoSeatsOneWins) {
  constexpr int kClients = 100;
  std::latch ready(kClients);
  std::atomic<int> told_which = 0;
  std::vector<std::jthread> buyers(kClients);
  for (std::jthread& buyer : buyers) {
    buyer = std::jthread([&] {
      client::Client client = connect();
      EXPECT_TRUE(client.call(msg::GetStatus{}));
      ready.arrive_and_wait();
      const Uuid id = SystemRandom().uuid();
      const auto order = client.call(msg::Lock{id, to_string(id), {{"gala", {0, 1}}}});
      if (!order && order.error().facts.seats.size() == 2) ++told_which;
    });
  }
  buyers.clear();
  EXPECT_EQ(told_which, kClients - 1);
  EXPECT_EQ(usher("status").at("orders"), 1);
}

TEST_F(Sale, ASecondServerOnTheSameFolderIsRefused) {
  testing::UsherProcess second(
      {"serve", "--data", server_.data_folder(), "--listen", "127.0.0.1:0"});
  EXPECT_THAT(second.wait(), ::testing::AnyOf(1, 2));
  EXPECT_THAT(second.errors(), HasSubstr(server_.data_folder().string()));
  usher(lock_);
}

TEST_F(Sale, AfterASnapshotAndSigtermReplayFindsEverything) {
  usher(lock_);
  EXPECT_EQ(usher("snapshot").at("sequence"), usher("status").at("sequence"));
  usher(sell_);
  const json::value sequence = usher("status").at("sequence");
  EXPECT_EQ(server_.stop(SIGTERM), 0);
  const json::object replayed = usher("replay --data", 0, server_.data_folder());
  EXPECT_EQ(replayed.at("sequence"), sequence);
  EXPECT_EQ(replayed.at("orders"), 1);
  server_.start();
  EXPECT_EQ(usher("order " + order_).at("state"), "sold");
}

TEST_F(Sale, ABuyerGetsTheBestSeatsAndSwapsThem) {
  create("matinee --price 45 --currency CNY");
  const json::object both =
      usher("lock gala matinee --buyer li --best 2 --max-price 45 --order " + order_);
  EXPECT_EQ(both.at("total"), "180.00");
  EXPECT_EQ(both.at("split"), false);
  EXPECT_EQ(both.at("items").at(0).at("seats"), both.at("items").at(1).at("seats"));

  const std::string swap = "swap " + order_ + " --buyer li --showing gala --seats B-1,B-2";
  EXPECT_EQ(usher(swap).at("items").at(0).at("seats"), (json::array{"B-1", "B-2"}));
  EXPECT_EQ(usher(swap).at("version"), 2);
  EXPECT_EQ(refusal(swap + ",B-3 --version 1"), "stale_version");

  EXPECT_EQ(usher("lock --buyer wu --item gala=best:2 --category premium").at("total"), "161.00");
  EXPECT_EQ(refusal("lock gala --buyer wu --best 10"), "no_seats_together");
  EXPECT_THAT(text("lock gala --buyer wu --best 10 --allow-split"),
              HasSubstr("not all side by side"));
  EXPECT_THAT(id_of(usher("lock gala --buyer wu --seats C-1 --section x", 2), "message"),
              HasSubstr("section goes with best"));
}

}  // namespace
}  // namespace usher::cli
