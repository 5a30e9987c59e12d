// Tokens for some venues, against the real server.

#include <set>

#include <boost/json/parse.hpp>

#include "cli/settings/settings.hpp"
#include "schemas/operations.hpp"
#include "tests/access/guarded_server.hpp"
#include "tests/access/venue_requests.hpp"

namespace usher::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

std::string admin_toml(const std::string& name, std::vector<std::string> venues = {}) {
  return cli::token_toml({name, msg::Role::admin, gateway::hash_secret(name), std::move(venues)});
}

std::string_view name_of_request(const msg::Operation& request) {
  return msg::operation_info(request.index()).name;
}

Status status_in(const auto& outcome) { return outcome ? Status::ok : outcome.error().status; }

msg::Reply reply_to(client::Client& client, const msg::Operation& request) {
  client::Outcome outcome = std::move(client.call_all({request}).front());
  if (!outcome) return {0, outcome.error().status, outcome.error().facts};
  return {.body = *std::move(outcome)};
}

// Every page of a listing. Left out is what moves with any venue's decisions, and names none.
std::vector<msg::Reply> pages_of(client::Client& client, msg::Operation request) {
  std::vector<msg::Reply> pages;
  for (std::string next; pages.empty() || !next.empty();) {
    std::visit(
        [&](auto& asked) {
          if constexpr (requires { asked.after; }) asked.after = next;
        },
        request);
    msg::Answer& body = pages.emplace_back(reply_to(client, request)).body;
    if (auto* events = std::get_if<msg::EventPage>(&body)) events->next.clear();
    if (auto* status = std::get_if<msg::ServerStatus>(&body))
      status->sequence = status->snapshot_sequence = status->now_at = status->clock_skew_ms = 0;
    next.clear();
    std::visit(
        [&](const auto& page) {
          if constexpr (requires { page.next; }) next = page.next;
        },
        body);
  }
  return pages;
}

// Each token's secret is its name.
class VenueTokens : public GuardedServer {
 protected:
  void SetUp() override {
    start(admin_toml("office") + admin_toml("north", {"north"}) + admin_toml("south", {"south"}) +
          admin_toml("region", {"north", "south"}));
    client::Client office = connect("office");
    ASSERT_TRUE(office.call(server::hall_of(10)));
    ASSERT_TRUE(office.call(msg::ImportPlan{"field", {}, {{"grass", "", 100}}}));
    ASSERT_TRUE(office.call(msg::PutProduction{"film", "Film", 1000}));
  }

  // With the venue's own token.
  void open(VenueThings& its) {
    client::Client manager = connect(its.venue);
    for (const msg::Operation& request : requests_to_open(its)) {
      ASSERT_EQ(reply_to(manager, request).status, Status::ok) << name_of_request(request);
    }
    its.code = manager.call(msg::GetTickets{its.order})->tickets.at(0).code;
    holds_within_a_minute([&] { return manager.call(msg::ArchiveShowing{its.past}).ok(); });
    holds_within_a_minute([&] {
      return manager.call(msg::GetShowing{its.past})->state == msg::ShowingState::archived;
    });
    its.archive = manager.call(msg::GetShowing{its.past})->archive;
    ASSERT_NE(its.archive, 0);
  }

  VenueThings north_{"north"};
  VenueThings south_{"south"};
};

TEST(VenueRequests, CoverEveryOperation) {
  std::set<std::string_view> missing;
  for (const msg::OperationInfo& operation : msg::kOperations) missing.insert(operation.name);
  for (const auto& requests :
       {requests_about({"south"}), requests_to_browse(), requests_for_head_office()}) {
    for (const msg::Operation& request : requests) missing.erase(name_of_request(request));
  }
  EXPECT_THAT(missing, ElementsAre("Hello"));
}

TEST_F(VenueTokens, EveryOperationAnswersAsItDidBeforeTheOtherVenueExisted) {
  open(north_);
  client::Client north = connect("north");
  const auto all_requests = [&] {
    std::vector<msg::Operation> requests = requests_about(south_);
    for (const auto& more : {requests_to_browse(), requests_for_head_office()})
      requests.insert(requests.end(), more.begin(), more.end());
    return requests;
  };
  std::vector<std::vector<msg::Reply>> before;
  for (const msg::Operation& request : all_requests()) before.push_back(pages_of(north, request));

  open(south_);
  const Sequence opened = north.call(msg::GetStatus{})->sequence;
  auto expected = before.begin();
  for (const msg::Operation& request : all_requests()) {
    EXPECT_TRUE(pages_of(north, request) == *expected++) << name_of_request(request);
  }
  for (const msg::Operation& request : requests_about(south_))
    EXPECT_NE(reply_to(north, request).status, Status::ok) << name_of_request(request);
  for (const msg::Operation& request : requests_for_head_office())
    EXPECT_EQ(reply_to(north, request).status, Status::unauthorized) << name_of_request(request);
  EXPECT_EQ(north.call(msg::GetStatus{})->sequence, opened);

  // To the venue's own token the same requests name things that exist.
  client::Client south = connect("south");
  for (const msg::Operation& request : requests_about(south_)) {
    const std::string_view status = msg::name_of(reply_to(south, request).status);
    EXPECT_FALSE(status == "unauthorized" || status.starts_with("unknown_"))
        << name_of_request(request) << ' ' << status;
  }
  EXPECT_THAT(south.call(msg::ReadArchive{south_.archive})->orders, SizeIs(1));

  // A token for all venues that there are misses nothing, but for who changed what they share.
  client::Client region = connect("region");
  client::Client office = connect("office");
  holds_within_a_minute(
      [&] { return office.call(msg::GetShowing{south_.showing})->wound_up_at != 0; });
  std::vector<msg::Event> events = office.call(msg::ReadEvents{})->events;
  for (msg::Event& event : events) {
    if (event.plan || event.production) event.by.clear();
  }
  EXPECT_TRUE(region.call(msg::ReadEvents{})->events == events);
  for (const msg::Operation& request : std::vector<msg::Operation>{
           msg::ListOrders{.limit = 2}, msg::ListPayments{.limit = 2},
           msg::ListRefunds{true, "", 2}, msg::ListRoomDates{.limit = 1},
           msg::ListVouchers{.limit = 2}, msg::ListSeasons{.limit = 1},
           msg::ListPriceLists{.limit = 1}, msg::ListShowings{.limit = 2},
           msg::ListAttempts{.limit = 1}, msg::ListAlerts{.limit = 1}, msg::ListHalls{.limit = 1},
           msg::ListOrders{.buyer = "li", .limit = 1, .in_full = true}}) {
    EXPECT_TRUE(pages_of(region, request) == pages_of(office, request)) << name_of_request(request);
  }
}

TEST_F(VenueTokens, ANameOfAnotherVenueIsInUseAndTellsNoMore) {
  open(south_);
  client::Client north = connect("north");
  ASSERT_TRUE(north.call(north_.add(north_.showing)));
  ASSERT_TRUE(north.call(north_.paid_booking(north_.order, north_.seat(0), north_.payment)));
  ASSERT_TRUE(north.call(msg::Book{north_.unpaid, "fa", north_.seat(2)}));
  ASSERT_TRUE(north.call(msg::BeginAttempt{north_.unpaid, "", north_.attempt, "stripe"}));
  const Sequence before = north.call(msg::GetStatus{})->sequence;
  const std::vector<std::pair<msg::Operation, Status>> cases{
      {north_.add(south_.showing), Status::showing_exists},
      {msg::StageChanges{north_.set, "north", {{.add = north_.add(south_.showing)}}},
       Status::showing_exists},
      {north_.add(south_.room + "/2999-01-16/08:00"), Status::name_in_use},
      {msg::Lock{south_.order, "li", north_.seat(1)}, Status::order_id_reused},
      {msg::Transfer{north_.order, "li", "an", south_.order}, Status::order_id_reused},
      {msg::Extend{north_.order, "li", 1, south_.order}, Status::order_id_reused},
      {msg::Sell{south_.order, south_.payment, 4500}, Status::payment_reused},
      {north_.paid_booking(north_.id(9), north_.seat(1), south_.payment), Status::payment_reused},
      {msg::RefundOrder{.refund = south_.refund, .order = north_.order, .all = true},
       Status::refund_id_reused},
      {msg::BeginAttempt{north_.unpaid, "", south_.attempt, "wechat"}, Status::change_id_reused},
      {msg::EndAttempt{north_.attempt, south_.payment}, Status::payment_reused},
      {msg::RaiseAlert{.alert = south_.alert, .message = "ours"}, Status::change_id_reused},
      {msg::AddSeason{south_.season, {north_.showing}, {{"", 1}}}, Status::name_in_use},
      {msg::AddVoucher{.code = south_.voucher, .venue = "north", .off_share = 1},
       Status::name_in_use},
      {msg::GenerateVouchers{.batch = south_.batch, .count = 1, .venue = "north"},
       Status::name_in_use}};
  for (const auto& [request, status] : cases) {
    const msg::Reply reply = reply_to(north, request);
    ASSERT_EQ(reply.status, status) << name_of_request(request);
    EXPECT_THAT(std::get<msg::Refusal>(reply.body).message,
                ::testing::EndsWith("is in use: pick another"));
  }
  EXPECT_EQ(north.call(msg::GetStatus{})->sequence, before);
}

TEST_F(VenueTokens, AnotherVenuesShowingIsUnknownDeepInARequestAboutOnesOwn) {
  client::Client north = connect("north");
  ASSERT_TRUE(connect("south").call(south_.add(south_.showing)));
  ASSERT_TRUE(north.call(north_.add(north_.showing)));
  ASSERT_TRUE(north.call(north_.paid_booking(north_.order, north_.seat(0), north_.payment)));
  const msg::Item best{.showing = north_.showing,
                       .best = msg::BestSeats{.count = 1, .also_in = {south_.showing}}};
  for (const msg::Operation& request : std::vector<msg::Operation>{
           msg::Lock{north_.id(9), "li", {best}},
           msg::Exchange{north_.order, "li", north_.id(9), south_.seat(1)},
           msg::Move{.order = north_.order, .items = south_.seat(1), .change = north_.id(9)},
           msg::BlockSeats{.items = {{north_.showing, {1}}, {south_.showing, {1}}}},
           msg::CheckChanges{"north", {{.block = msg::ShowingSeats{south_.showing, {1}}}}}}) {
    EXPECT_TRUE(
        reply_to(north, request) ==
        msg::Reply(0, Status::unknown_showing, msg::Refusal{"there is no showing south-gala"}))
        << name_of_request(request);
  }

  const msg::ShowingChange added{.add = north_.add("new"), .block = msg::ShowingSeats{"new", {1}}};
  EXPECT_TRUE(north.call(msg::StageChanges{north_.set, "north", {added}}));

  // Of a block in both venues, each hears its own part.
  ASSERT_TRUE(connect("office").call(
      msg::BlockSeats{.items = {{north_.showing, {1}}, {south_.showing, {2}}}}));
  const std::vector<msg::EventItem> blocked = north.call(msg::ReadEvents{})->events.back().items;
  ASSERT_THAT(blocked, SizeIs(1));
  EXPECT_EQ(blocked[0].showing, north_.showing);
}

TEST_F(VenueTokens, MoneyThatNamesAnotherVenuesThingsIsDueBackInTheTokensOwn) {
  client::Client north = connect("north");
  client::Client south = connect("south");
  client::Client office = connect("office");
  ASSERT_TRUE(north.call(north_.add(north_.showing)));
  ASSERT_TRUE(south.call(south_.add(south_.showing)));
  ASSERT_TRUE(south.call(msg::AddVoucher{.code = "spring", .venue = "south", .off_share = 1}));
  ASSERT_TRUE(south.call(msg::Lock{south_.order, "li", south_.seat(0)}));

  msg::Book with_voucher = north_.paid_booking(north_.order, north_.seat(0), "p3");
  with_voucher.voucher = "spring";
  const std::vector<std::pair<msg::Operation, msg::RefundReason>> cases{
      {msg::Sell{south_.order, "p1", 4500, "EUR"}, msg::RefundReason::unknown_order},
      {north_.paid_booking(south_.order, north_.seat(0), "p2"), msg::RefundReason::order_id_reused},
      {with_voucher, msg::RefundReason::voucher_refused}};
  for (const auto& [request, reason] : cases) {
    const msg::Reply reply = reply_to(north, request);
    ASSERT_EQ(reply.status, Status::refund_due);
    const msg::Refund refund = std::get<msg::Refusal>(reply.body).refund.value_or(msg::Refund{});
    EXPECT_EQ(std::tie(refund.reason, refund.venue, refund.currency),
              std::tuple(reason, "north", "EUR"));
    EXPECT_TRUE(reply_to(north, request) == reply);
  }
  EXPECT_EQ(south.call(msg::GetOrder{south_.order})->state, msg::OrderState::locked);
  EXPECT_THAT(north.call(msg::ListOrders{.payment = "p1"})->orders, IsEmpty());
  EXPECT_THAT(south.call(msg::ListRefunds{})->refunds, IsEmpty());

  // The chain's own shop reports a wrong amount, and a payment for no order at all.
  EXPECT_EQ(status_in(office.call(msg::Sell{south_.order, "p4", 1})), Status::refund_due);
  EXPECT_EQ(status_in(office.call(msg::Sell{{{9}}, "p5", 1})), Status::refund_due);
  EXPECT_THAT(north.call(msg::ListRefunds{})->refunds, SizeIs(3));
  const std::vector<msg::Refund> due = south.call(msg::ListRefunds{})->refunds;
  ASSERT_THAT(due, SizeIs(1));
  ASSERT_TRUE(south.call(msg::SettleRefund{due[0].refund}));
  EXPECT_EQ(south.call(msg::ReadEvents{})->events.back().type, msg::EventType::refund_settled);
  EXPECT_EQ(
      north.call(msg::ReadEvents{})->events.back().payment.value_or(msg::EventPayment{}).payment,
      "p3");
}

TEST_F(VenueTokens, AnAlertWithoutAVenueIsOnlyTheHeadOffices) {
  client::Client north = connect("north");
  const std::vector<msg::Event> before = north.call(msg::ReadEvents{})->events;
  const msg::RaiseAlert alert{.alert = {{1}}, .provider = "stripe", .message = "a wrong key"};
  ASSERT_EQ(connect("office").call(alert)->venue, "");
  EXPECT_THAT(north.call(msg::ListAlerts{})->alerts, IsEmpty());
  EXPECT_EQ(status_in(north.call(msg::ClearAlert{alert.alert})), Status::unknown_alert);
  EXPECT_TRUE(north.call(msg::ReadEvents{})->events == before);
}

TEST_F(VenueTokens, AVoucherForAllVenuesIsRedeemedButNotRead) {
  client::Client north = connect("north");
  ASSERT_TRUE(connect("office").call(msg::AddVoucher{.code = "chain", .off_share = 1000}));
  ASSERT_TRUE(north.call(north_.add(north_.showing)));
  EXPECT_EQ(
      north
          .call(msg::Lock{
              .order = north_.order, .buyer = "li", .items = north_.seat(0), .voucher = "chain"})
          ->total,
      4050);
  EXPECT_EQ(status_in(north.call(msg::RevokeVoucher{"chain"})), Status::unknown_voucher);
  EXPECT_THAT(north.call(msg::ListVouchers{})->vouchers, IsEmpty());
}

TEST_F(VenueTokens, PlansAndProductionsChangeOnlyWhileTheyAreOneVenuesAlone) {
  client::Client north = connect("north");
  client::Client south = connect("south");
  EXPECT_TRUE(north.call(server::hall_of(10))) << "it changes nothing";
  EXPECT_EQ(status_in(north.call(server::hall_of(11))), Status::unauthorized);
  msg::AddShowing screening = north_.add(north_.showing);
  screening.production = "film";
  ASSERT_TRUE(north.call(screening));
  EXPECT_EQ(status_in(north.call(msg::RetireProduction{"film"})), Status::unauthorized);
  EXPECT_TRUE(north.call(server::hall_of(11))) << "it alone uses the hall";

  ASSERT_TRUE(north.call(msg::PutProduction{"play", "Play", 1000}));
  ASSERT_TRUE(connect("office").call(msg::TakeSnapshot{}));
  EXPECT_EQ(status_in(south.call(msg::PutProduction{"play", "Ours", 1000})), Status::unauthorized);
  EXPECT_TRUE(north.call(msg::PutProduction{"play", "The Play", 1000}));
  msg::AddShowing guest = south_.add(south_.showing);
  guest.production = "play";
  ASSERT_TRUE(south.call(guest));
  for (client::Client* one : {&north, &south}) {
    EXPECT_EQ(status_in(one->call(msg::RetireProduction{"play"})), Status::unauthorized);
    EXPECT_EQ(status_in(one->call(server::hall_of(12))), Status::unauthorized);
  }
  EXPECT_TRUE(connect("region").call(msg::RetireProduction{"play"}));

  msg::ImportPlan studio = server::hall_of(10);
  studio.name = "studio";
  ASSERT_TRUE(south.call(studio));
  ASSERT_TRUE(south.call(msg::UpdateShowing{.showing = south_.showing, .plan = "studio"}));
  EXPECT_TRUE(north.call(server::hall_of(12))) << "the other venue has left the hall";
}

TEST_F(VenueTokens, TheCommandWritesVenuesThatAReloadTakesUp) {
  EXPECT_THAT(usher("token new x --role read --venue " + std::string(65, 'v'), 2),
              HasSubstr("--venue: a venue is 1 to 64"));
  const auto made = boost::json::parse(
      usher(R"(token new tour --json --role read --venue z"\é --venue north --venue north)", 0));
  client::Client north = connect("north");
  EXPECT_THAT(north.greet()->venues, ElementsAre("north"));
  reload(admin_toml("north", {"west"}) + made.at("toml").as_string().c_str());
  EXPECT_THAT(connect(made.at("secret").as_string().c_str()).greet()->venues,
              ElementsAre("north", R"(z"\é)"));
  EXPECT_EQ(status_in(north.call(north_.add("late"))), Status::unauthorized);
  EXPECT_THAT(connect("north").greet()->venues, ElementsAre("west"));
}

}  // namespace
}  // namespace usher::testing
