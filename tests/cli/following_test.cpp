// Consumers of events and watchers of seats: the real executable, against a real server.

#include <atomic>
#include <map>
#include <thread>

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include "base/random.hpp"
#include "base/sequence.hpp"
#include "base/split.hpp"
#include "client/cpp/event_feed.hpp"
#include "tests/support/server_process.hpp"

namespace usher::cli {
namespace {

namespace json = boost::json;
using ::testing::HasSubstr;
using ::testing::SizeIs;
using testing::UsherProcess;

// Without a last line that has no end.
std::vector<json::object> whole_lines(const std::string& output) {
  std::vector<std::string_view> lines = split(output, '\n');
  lines.pop_back();
  std::vector<json::object> objects;
  objects.reserve(lines.size());
  for (const std::string_view line : lines) objects.push_back(json::parse(line).as_object());
  return objects;
}

std::vector<json::object> await_lines(UsherProcess& process, std::size_t count) {
  const client::Deadline deadline = client::deadline_in(std::chrono::minutes(1));
  while (std::cmp_less(std::ranges::count(process.output(), '\n'), count) && process.running() &&
         client::Deadline::clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return whole_lines(process.output());
}

class Following : public ::testing::Test {
 protected:
  static constexpr std::uint32_t kSeats = 200;

  void SetUp() override {
    msg::ImportPlan plan{.name = "hall", .areas = {{.name = "floor", .capacity = 9}}};
    for (std::uint32_t seat = 1; seat <= kSeats; ++seat) {
      const std::string number = std::to_string(seat);
      plan.seats.push_back({.id = "A-" + number, .row = "A", .number = number});
    }
    ASSERT_TRUE(client_.call(plan));
    ASSERT_TRUE(client_.call(msg::AddShowing{.name = "gala",
                                             .plan = "hall",
                                             .starts_at = to_ms(kMaxInstant) / 2,
                                             .prices = {{"", 4550}},
                                             .currency = "CNY"}));
  }

  UsherProcess start(std::vector<std::string> words) const {
    return UsherProcess(std::move(words), {"USHER_SERVER=" + to_string(server_.address())});
  }
  std::vector<json::object> run(std::vector<std::string> words, int exit_code = 0) const {
    UsherProcess process = start(std::move(words));
    EXPECT_EQ(process.wait(), exit_code) << process.errors();
    return whole_lines(process.output());
  }
  client::Client connect() const {
    return client::Client({.addresses = {server_.address()},
                           .timeout = std::chrono::minutes(1),
                           .connect_timeout = std::chrono::minutes(1)});
  }
  static msg::Lock lock_seat(std::uint32_t seat) {
    return {.order = SystemRandom().uuid(), .buyer = "li", .items = {{"gala", {seat}}}};
  }
  static std::string cursor_of(const json::object& event) {
    return event.at("cursor").as_string().c_str();
  }

  // Sells and refunds half the seats, and locks and releases the others, until it is stopped.
  void launch(const std::atomic<bool>& stop) const {
    client::Client shop = connect();
    do {
      std::vector<msg::Operation> wave;
      for (std::uint32_t seat = 0; seat < 40; ++seat) {
        const msg::Lock lock = lock_seat(seat);
        wave.emplace_back(lock);
        if (seat % 2 == 0) {
          wave.emplace_back(msg::Sell{lock.order, to_string(lock.order), 4550});
          wave.emplace_back(
              msg::RefundOrder{.refund = SystemRandom().uuid(), .order = lock.order, .all = true});
        } else {
          wave.emplace_back(msg::Release{lock.order, "li"});
        }
      }
      for (const auto& outcome : shop.call_all(std::move(wave))) ASSERT_TRUE(outcome);
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    } while (!stop);
  }

  testing::ServerProcess server_;
  client::Client client_ = connect();
};

TEST_F(Following, EventsAreLinesWithSeatIdsDecimalAmountsAndTimes) {
  msg::Lock lock = lock_seat(2);
  lock.items.push_back({.showing = "gala", .area = "floor", .quantity = 1});
  const auto order = client_.call(lock);
  const std::vector<json::object> events = run({"events"});
  ASSERT_THAT(events, SizeIs(3));
  EXPECT_EQ(events[1].at("showing").at("prices"),
            json::parse(R"([{"category": "standard", "amount": "45.50"}])"));
  EXPECT_EQ(events[2].at("type"), "order_locked");
  EXPECT_EQ(events[2].at("decided_at").as_string(),
            format_instant(instant_from_ms(order->created_at)));
  EXPECT_EQ(events[2].at("order").at("total"), "91.00");
  EXPECT_EQ(events[2].at("order").at("items"), json::parse(R"([
    {"showing": "gala", "seats": ["A-3"], "prices": ["45.50"], "shares": ["45.50"]},
    {"showing": "gala", "area": "floor", "quantity": 1, "prices": ["45.50"], "shares": ["45.50"]}])"));
  EXPECT_FALSE(events[2].contains("payment"));

  EXPECT_EQ(run({"events", "--after", cursor_of(events[0]), "--limit", "1"}),
            std::vector{events[1]});
  EXPECT_EQ(run({"events", "--json"}).at(0).at("events"),
            json::array(events.begin(), events.end()));
  EXPECT_EQ(run({"events", "--json", "--follow", "--after", "junk"}, 1).at(0).at("status"),
            "invalid_request");
  run({"events", "--after", ""}, 2);
}

TEST_F(Following, AConsumerKilledAndResumedDuringALaunchSeesEachEventOnceInOrder) {
  std::atomic<bool> stop = false;
  std::thread shop([&] { launch(stop); });
  std::vector<json::object> seen;
  const auto consume = [&](std::size_t at_least) {
    std::vector<std::string> words{"events", "--follow"};
    if (!seen.empty()) words.insert(words.end(), {"--after", cursor_of(seen.back())});
    UsherProcess consumer = start(words);
    await_lines(consumer, at_least);
    EXPECT_EQ(consumer.stop(SIGKILL), 128 + SIGKILL) << consumer.errors();
    std::ranges::move(whole_lines(consumer.output()), std::back_inserter(seen));
  };
  for (const std::size_t lines : {1, 150, 30, 220, 77}) consume(lines);
  stop = true;
  shop.join();
  const Sequence last = client_.call(msg::GetStatus{})->sequence;
  consume(last - std::min<Sequence>(last, seen.size()));

  ASSERT_THAT(seen, SizeIs(last));
  std::map<std::string, std::pair<std::string, std::uint32_t>> from_events;
  for (std::size_t at = 0; at < seen.size(); ++at) {
    ASSERT_EQ(seen[at].at("sequence"), at + 1);
    const json::value* order = seen[at].if_contains("order");
    if (order == nullptr) continue;
    auto& [state, version] = from_events[order->at("order").as_string().c_str()];
    state = order->at("state").as_string();
    ASSERT_EQ(order->at("version"), ++version);
  }
  decltype(from_events) from_server;
  msg::OrderPage page;
  do {
    page = *client_.call(msg::ListOrders{.after = page.next, .limit = 1000});
    for (const msg::Order& order : page.orders) {
      from_server[to_string(order.order)] = {std::string(msg::name_of(order.state)), order.version};
    }
  } while (!page.next.empty());
  EXPECT_EQ(from_events, from_server);
}

TEST_F(Following, GoesOnOverAStopAndACrashOfTheServer) {
  UsherProcess consumer = start({"events", "--follow", "--timeout", "500ms", "--retry-for", "1m"});
  UsherProcess watcher = start({"map", "gala", "--follow", "--json"});
  ASSERT_THAT(await_lines(watcher, 1).at(0).at("seats").as_array(), SizeIs(kSeats));
  std::uint32_t locks = 0;
  for (const int signal : {SIGTERM, SIGKILL}) {
    server_.stop(signal);
    server_.start(server_.address().port);
    ASSERT_TRUE(client_.call(lock_seat(locks++)));
    EXPECT_EQ(await_lines(consumer, 2 + locks).back().at("sequence"), 2 + locks);
    const json::object change = await_lines(watcher, 1 + locks).back();
    EXPECT_EQ(change.at("locked"), locks);
    const json::object seat{{"id", "A-" + std::to_string(locks)}, {"state", "locked"}};
    EXPECT_EQ(change.at("seats"), json::array(1, seat));
  }
  EXPECT_THAT(whole_lines(consumer.output()), SizeIs(4));
}

TEST_F(Following, EndsQuietlyWhenItsReaderGoes) {
  const std::string executable =
      std::filesystem::read_symlink("/proc/" + std::to_string(server_.process().pid()) + "/exe");
  const std::string script = "( (timeout 60 '" + executable + "' events --follow --server " +
                             to_string(server_.address()) +
                             "; echo exit $? >&2) | head -n 1 >/dev/null) 2>&1";
  // NOLINTNEXTLINE(bugprone-command-processor): the shell's pipe is what is tested.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> shell(::popen(script.c_str(), "r"),
                                                              ::pclose);
  std::string said(200, '\0');
  said.resize(std::fread(said.data(), 1, said.size(), shell.get()));
  EXPECT_EQ(said, "exit 0\n");
}

TEST_F(Following, AWrongShowingOrAddressIsToldAtOnce) {
  UsherProcess watcher = start({"map", "opera", "--follow"});
  EXPECT_EQ(watcher.wait(), 1);
  EXPECT_THAT(watcher.errors(), HasSubstr("unknown_showing"));
  server_.stop();
  run({"events", "--follow"}, 3);
}

TEST_F(Following, TheLibrarysFeedGivesOneEventAtATimeAndWaitsForTheNext) {
  client::EventFeed feed(client_);
  client::EventFeed late = *client::EventFeed::from_now(client_);
  EXPECT_EQ((*feed.next())->type, msg::EventType::plan_imported);
  EXPECT_EQ((*client::EventFeed(client_, feed.cursor()).next())->sequence, 2);
  EXPECT_EQ((*feed.next())->sequence, 2);
  EXPECT_EQ(*feed.next(), std::nullopt);

  msg::Lock lock = lock_seat(0);
  lock.duration_ms = 100;
  ASSERT_TRUE(client_.call(lock));
  EXPECT_EQ((*late.next())->type, msg::EventType::order_locked);
  EXPECT_EQ((*late.next(std::chrono::minutes(1)))->type, msg::EventType::order_expired);
  EXPECT_EQ(client_.call(msg::GetSeatMap{"gala"})->counts->locked, 0);
}

}  // namespace
}  // namespace usher::cli
