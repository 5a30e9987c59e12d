// Makes the recording of this release, and saves it if USHER_RECORD_TO names a new folder.

#include <cstdlib>

#include <gtest/gtest.h>

#include "tests/compatibility/recording.hpp"
#include "tests/compatibility/rig.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/model/milestones.hpp"

namespace usher::compatibility {
namespace {

using namespace std::chrono_literals;

constexpr Uuid kFamily{{11}};
constexpr Uuid kCouple{{12}};
constexpr Uuid kUndecided{{13}};

// One connection, from its Hello on.
class Session {
 public:
  Session(Rig& rig, std::vector<Exchange>& exchanges) : rig_(rig), exchanges_(exchanges) {
    granted(msg::Hello{kProtocolVersion});
  }

  msg::Answer granted(msg::Operation request, Duration pause = 0s) {
    return ask(std::move(request), msg::Status::ok, pause);
  }

  msg::Answer ask(msg::Operation request, std::optional<msg::Status> expected,
                  Duration pause = 0s) {
    const std::string_view name = msg::operation_info(request.index()).name;
    Exchange exchange{rig_.now() + pause,
                      testing::frame_of(exchanges_.size() + 1, std::move(request))};
    msg::Reply reply = rig_.ask(exchange.at, exchange.request);
    const auto* refusal = std::get_if<msg::Refusal>(&reply.body);
    EXPECT_EQ(reply.status, expected.value_or(reply.status))
        << name << ' ' << reply.id << ": " << (refusal != nullptr ? refusal->message : "granted");
    append(exchange.reply, msg::Encoder().encode(reply));
    exchanges_.push_back(std::move(exchange));
    return std::move(reply.body);
  }

 private:
  Rig& rig_;
  std::vector<Exchange>& exchanges_;
};

void sell_a_film(Session& session, Instant now) {
  msg::ImportPlan plan{.name = "screen", .areas = {{.name = "floor", .capacity = 4}}};
  for (const char* number : {"1", "2", "3", "4"}) {
    const auto x = static_cast<float>(plan.seats.size());
    plan.seats.push_back({.id = number, .row = "A", .number = number, .x = x, .joins_next = x < 3});
  }
  session.granted(plan);
  session.granted(msg::AddShowing{.name = "film",
                                  .plan = "screen",
                                  .starts_at = to_ms(now + 48h),
                                  .zone = "Asia/Shanghai",
                                  .title = "流浪地球",
                                  .venue = "odeon",
                                  .prices = {{"", 4500}},
                                  .currency = "CNY",
                                  .details = {{"format", "IMAX"}}});
  session.granted(msg::UpdateShowing{.showing = "film", .seat_prices = {{{3}, 6000}}});
  session.granted(msg::BlockSeats{{{"film", {3}}}, "press"});
  const msg::Lock family{kFamily,
                         "zhao",
                         {{.showing = "film", .best = msg::BestSeats{2}},
                          {.showing = "film", .area = "floor", .quantity = 1}},
                         {{"voucher", -500}}};
  session.granted(family);
  session.granted(family);
  session.granted(msg::Sell{kFamily, "wx-1", 13000, "CNY"}, 5s);
  session.granted(msg::RefundOrder{.refund = kFamily,
                                   .order = kFamily,
                                   .items = {{.showing = "film", .area = "floor", .quantity = 1}}});
  session.granted(
      msg::Lock{kCouple, "qian", {{.showing = "film", .area = "floor", .quantity = 2}}});
  session.granted(msg::Release{kCouple, "qian"});
  session.granted(
      msg::Lock{kUndecided, "sun", {{.showing = "film", .area = "floor", .quantity = 1}}});
}

void meet_refusals(Session& session) {
  const Uuid order{{20}};
  session.ask(msg::Lock{order, "zhou", {{"film", {0, 1, 2}}}}, msg::Status::seat_taken);
  session.ask(msg::Lock{order, "zhou", {{.showing = "film", .area = "floor", .quantity = 4}}},
              msg::Status::sold_out);
  session.ask(msg::Lock{order, "zhou", {{"nothing", {0}}}}, msg::Status::unknown_showing);
  session.ask(msg::Lock{order, "zhou"}, msg::Status::no_seats);
  session.ask(msg::Renew{order, "zhou"}, msg::Status::unknown_order);
  session.ask(msg::Sell{kCouple, "wx-2", 9000}, msg::Status::refund_due);
  session.ask(msg::PlaceVenue{"odeon", "east"}, std::nullopt);
  session.ask(msg::GetShardMap{}, std::nullopt);
}

void read_everything(Session& session) {
  session.granted(msg::GetPlan{"screen"});
  const auto page = std::get<msg::ShowingPage>(session.granted(msg::ListShowings{}));
  for (const msg::Showing& showing : page.showings) session.granted(msg::GetShowing{showing.name});
  const auto gala = std::get<msg::Showing>(session.granted(msg::GetShowing{"gala"}));
  for (const msg::Operation& request :
       std::initializer_list<msg::Operation>{msg::ReadArchive{gala.archive},
                                             msg::GetSeatMap{"film"},
                                             msg::GetSeatPrices{"film"},
                                             msg::ListAllocations{"film"},
                                             msg::GetOrder{kFamily},
                                             msg::ListOrders{},
                                             msg::GetTickets{kFamily},
                                             msg::ListRefunds{true},
                                             msg::ListPayments{},
                                             msg::GetPayment{"wx-1"},
                                             msg::GetQueue{"tour"},
                                             msg::GetQueuePlace{"tour", "wu"},
                                             msg::ListBans{},
                                             msg::GetRoomDay{"room", "2027-01-15"},
                                             msg::ListRoomDates{},
                                             msg::ListVouchers{},
                                             msg::ListSeasons{},
                                             msg::GetWaitlist{"home-2"},
                                             msg::GetSeatMap{"play", 0, "club"},
                                             msg::ListProductions{},
                                             msg::ListPriceLists{},
                                             msg::GetAttendance{"early"},
                                             msg::ListAttempts{},
                                             msg::ListAlerts{},
                                             msg::GetHistory{kFamily},
                                             msg::ListPlans{},
                                             msg::ListHalls{},
                                             msg::ListWaitlists{},
                                             msg::ReadEvents{}}) {
    session.granted(request);
  }
}

TEST(Recorder, UsesEveryOperationAndEveryKindOfRecord) {
  Recording recording{.schema = list_schema()};
  std::set<std::string> met;
  testing::MemoryDisk disk;
  Rig rig(disk);
  rig.engine().set_observer([&](const server::EngineStage::Call& call) {
    for (std::string& kind : model::milestones_of({call.context, call.records})) {
      met.insert(std::move(kind));
    }
  });
  Session session(rig, recording.sale);
  fuzz::play_script([&](Duration pause, msg::Operation request) {
    return session.ask(std::move(request), std::nullopt, pause);
  });
  const auto snapshot = std::get<msg::Snapshot>(session.granted(msg::TakeSnapshot{}));
  sell_a_film(session, rig.now());
  meet_refusals(session);
  read_everything(session);
  session.granted(msg::WatchSeatMap{"film"});
  session.granted(msg::ListFilings{});
  session.granted(msg::GetStatus{});
  session.granted(msg::GetMetrics{});
  const auto backup = std::get<msg::BackupContents>(session.granted(msg::BeginBackup{}));
  session.granted(msg::ReadSnapshot{snapshot.sequence});
  session.granted(msg::ReadJournal{snapshot.sequence + 1, backup.sequence});
  recording.data = disk.files();

  testing::MemoryDisk copy(disk);
  Rig restarted(copy, rig.now());
  Session next(restarted, recording.reopened);
  read_everything(next);
  next.granted(msg::Sell{kFamily, "wx-1", 13000, "CNY"});
  next.granted(msg::Sell{kUndecided, "wx-3", 4500, "CNY"});

  std::set<msg::OperationType> operations;
  for (const Exchange& exchange : recording.sale) {
    operations.insert(msg::verify_request(exchange.request)->type);
  }
  for (msg::OperationType type = 1; type < msg::kOperationTypes; ++type) {
    EXPECT_TRUE(operations.contains(type)) << msg::operation_info(type).name;
  }
  for (const std::string& kind : model::all_decisions()) EXPECT_TRUE(met.contains(kind)) << kind;

  const char* folder = std::getenv("USHER_RECORD_TO");
  if (folder != nullptr && !HasFailure()) save_recording(recording, folder);
}

}  // namespace
}  // namespace usher::compatibility
