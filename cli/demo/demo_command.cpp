#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include "api/urls.hpp"
#include "bench/workloads/buyers.hpp"
#include "cli/commands/commands.hpp"
#include "cli/demo/demo_payments.hpp"
#include "cli/demo/venues.hpp"
#include "cli/process.hpp"
#include "cli/settings/settings.hpp"
#include "persistence/disk/posix_disk.hpp"
#include "server/logging.hpp"
#include "server/maintenance/snapshotter.hpp"
#include "server/server.hpp"
#include "web/route.hpp"
#include "web/web_server.hpp"

namespace usher::cli {
namespace {

// The demo's stadium, and the simulated crowd that an operator can set on it. The crowd runs on a
// thread of its own, as an ordinary client. Thread-safe.
class DemoCrowd {
 public:
  // `shop` has a token of the role sales.
  DemoCrowd(client::Options shop, DemoCalendar calendar)
      : shop_(std::move(shop)), calendar_(std::move(calendar)) {}
  DemoCrowd(const DemoCrowd&) = delete;
  DemoCrowd& operator=(const DemoCrowd&) = delete;
  ~DemoCrowd() { stop(); }

  // Stores the plan and opens the first night. Call it once, before anything else.
  Result<void, api::Problem> open_stadium(client::Client& admin) {
    USHER_TRY(admin.call(stadium_plan()));
    return open_next_night(admin);
  }

  // Those under /v1/demo/crowd. They must not outlive this object.
  std::vector<web::HttpRoute> routes() {
    const auto start_it = [this](web::Call& call) -> web::HttpReply {
      USHER_TRY(start(call.engine));
      return state();
    };
    const auto stop_it = [this](web::Call&) -> web::HttpReply {
      stop();
      return state();
    };
    return {
        {api::endpoints::kGetDemoCrowd, [this](web::Call&) -> web::HttpReply { return state(); }},
        {api::endpoints::kStartDemoCrowd, start_it},
        {api::endpoints::kStopDemoCrowd, stop_it}};
  }

 private:
  Result<void, api::Problem> open_next_night(client::Client& admin) {
    USHER_TRY_LET(first, calendar_.at(21, "20:00"));
    USHER_TRY_LET(added, admin.call(stadium_night(nights_ + 1, first, calendar_.zone)));
    ++nights_;
    const std::scoped_lock lock(mutex_);
    showing_ = added.name;
    return {};
  }

  Result<void, api::Problem> start(client::Client& admin) {
    const std::scoped_lock control(control_);
    std::unique_lock lock(mutex_);
    if (running_) return {};
    // A few seats that have come free since would not be worth watching.
    const bool was_sold_out = counts_.sold_out;
    const msg::GetShowing look{showing_};
    lock.unlock();
    if (thread_.joinable()) thread_.join();

    USHER_TRY_LET(night, admin.call(look));
    using enum msg::ShowingState;
    if (was_sold_out ||
        (night.state != selling && night.state != paused && night.state != upcoming)) {
      USHER_TRY(open_next_night(admin));
    }
    lock.lock();
    counts_ = {};
    stopping_ = false;
    thread_ = std::thread(&DemoCrowd::run, this, showing_);
    running_ = true;
    return {};
  }

  // Returns once the last payment is in.
  void stop() {
    const std::scoped_lock control(control_);
    stopping_ = true;
    if (thread_.joinable()) thread_.join();
  }

  void run(const std::string& showing) {
    SystemRandom random;
    // People come only as others are let in, so a visitor is never more than seconds from the
    // front.
    bench::SimulatedBuyers crowd({.showing = showing,
                                  .run = random.next(),
                                  .seed = random.next(),
                                  .honest = 200'000,
                                  .longest_queue = 3000,
                                  .wishes = stadium_wishes()});
    const bench::Pace pace{.requests = UINT64_MAX, .connections = 2, .in_flight = 64};
    const auto ended = bench::drive(shop_, crowd, crowd, pace, [&](const bench::Tally&) {
      if (stopping_) crowd.wind_down();
      const std::scoped_lock lock(mutex_);
      counts_ = crowd.counts();
    });
    if (!ended) fmt::print(stderr, "the crowd gave up: {}\n", ended.error().message);
    const std::scoped_lock lock(mutex_);
    counts_.waiting = 0;
    running_ = false;
  }

  boost::json::object state() const {
    const std::scoped_lock lock(mutex_);
    return {{"status", "ok"},
            {"running", running_},
            {"showing", showing_},
            {"sold_out", counts_.sold_out},
            {"joined", counts_.joined},
            {"waiting", counts_.waiting},
            {"orders", counts_.orders},
            {"paid", counts_.paid},
            {"abandoned", counts_.abandoned},
            {"tickets", counts_.tickets()}};
  }

  const client::Options shop_;
  const DemoCalendar calendar_;

  // Held for the whole of a start or a stop. It guards the next two.
  std::mutex control_;
  std::uint32_t nights_ = 0;
  std::thread thread_;

  std::atomic<bool> stopping_ = false;
  // Guards the rest.
  mutable std::mutex mutex_;
  std::string showing_;
  bench::BuyerCounts counts_;
  bool running_ = false;
};

constexpr const char* kDemoHost = "127.0.0.1";

struct DemoAddresses {
  std::string url;
  std::string server;
  std::string token;
  std::string folder;
  // Empty if there are no stand-ins.
  std::string phone_url;
};

std::string demo_welcome(const DemoAddresses& demo, bool as_json) {
  const auto link = [&](std::string_view page) {
    return fmt::format("{}/{}#token={}", demo.url, page, demo.token);
  };
  if (as_json) {
    return boost::json::serialize(boost::json::object{{"status", "ok"},
                                                      {"url", demo.url},
                                                      {"admin_url", link("admin")},
                                                      {"counter_url", link("counter")},
                                                      {"scan_url", link("scan")},
                                                      {"phone_url", demo.phone_url},
                                                      {"server", demo.server},
                                                      {"token", demo.token},
                                                      {"data", demo.folder}}) +
           "\n";
  }
  const std::string phone =
      demo.phone_url.empty()
          ? ""
          : fmt::format(
                "\n   Stripe and WeChat Pay are stand-ins. This page plays the phone:\n\n     {}\n",
                demo.phone_url);
  return fmt::format(R"(
Usher's demo is ready: a stadium, a cinema and a study room.

1. Watch 100,000 seats sell out in about 40 seconds. Open the back office
   and press "Send in the crowd":

     {}

2. Buy a seat yourself, even while the crowd is at it. No money moves.

     {}/
{}
3. Sell at the cinema's counter, and scan the tickets at its door:

     {}
     {}

4. Or use the command line, in another terminal:

     export USHER_SERVER={} USHER_TOKEN={}

Ctrl-C stops the demo and removes {}.
)",
                     link("admin"), demo.url, phone, link("counter"), link("scan"), demo.server,
                     demo.token, demo.folder);
}

// Runs the gateway and fills the server with venues, until one of the signals comes.
Result<void> present_demo(const server::Server& server, web::WebSettings settings,
                          DemoAddresses demo, bool as_json, const sigset_t& signals) {
  const client::Address address{kDemoHost, server.port()};
  settings.engine.addresses = {address};
  const DemoCalendar calendar = DemoCalendar::of_this_machine();
  DemoCrowd crowd(settings.engine, calendar);

  // Storing the stadium is slow on a slow machine.
  client::Client admin(
      {.addresses = {address}, .token = demo.token, .timeout = std::chrono::minutes(1)});
  for (const auto& opened : {crowd.open_stadium(admin), open_demo_cinema(admin, calendar),
                             open_demo_library(admin, calendar)}) {
    if (!opened) return Error{"cannot set up the venues: " + opened.error().message};
  }
  // Buyers on other machines could not reach the stand-ins' pages.
  std::optional<DemoPayments> payments;
  if (api::is_loopback_host(settings.listen.host)) {
    USHER_TRY_LET(started, DemoPayments::start(demo.folder + "/stand-ins", settings.engine));
    payments = std::move(started);
    settings.providers = payments->accounts();
    settings.warn = [](std::string_view message) { fmt::print(stderr, "{}\n", message); };
    demo.phone_url = payments->phone_url();
  }
  USHER_TRY_LET(gateway, web::WebServer::start(std::move(settings), crowd.routes()));

  demo.url = "http://" + to_string(gateway->address());
  if (payments) USHER_TRY(payments->set_gateway(demo.url));
  demo.server = to_string(address);
  USHER_TRY(write_lines(demo_welcome(demo, as_json)));
  int received = 0;
  ::sigwait(&signals, &received);
  return {};
}

Result<void> serve_demo(const std::string& folder, web::WebSettings web_settings, bool as_json,
                        const sigset_t& signals) {
  Arguments flags;
  flags.set("--data", {folder});
  USHER_TRY_LET(settings, read_serve_settings(flags));
  SystemRandom random;
  const DemoAddresses demo{.token = make_secret(random), .folder = folder};
  web_settings.engine.token = make_secret(random);
  server::ServerSettings& wanted = settings.server;
  wanted.host = kDemoHost;
  wanted.port = 0;
  // The crowd and a browser need the same few cores.
  wanted.pin_engine = false;
  wanted.access.tokens = {
      {"operator", msg::Role::admin, gateway::hash_secret(demo.token)},
      {"shop", msg::Role::sales, gateway::hash_secret(web_settings.engine.token)}};

  server::SnapshotProcess snapshotter(snapshot_child_words(settings));
  SystemClock clock;
  USHER_TRY_LET(disk, persistence::open_posix_disk(folder, persistence::FolderAccess::kOwner));
  USHER_TRY_LET(store, persistence::open_store(*disk, clock, random, wanted.store));
  USHER_TRY_LET(server, server::Server::start(wanted, std::move(store), clock, snapshotter));
  return present_demo(*server, std::move(web_settings), demo, as_json, signals);
}

CommandResult run_demo(const Arguments& arguments) {
  web::WebSettings settings{.guests = true, .test_payments = true, .features = {{"demo", true}}};
  USHER_TRY(arguments.read("--listen", store_listen_address(settings.listen)));

  // From before there is a folder or a thread, so that no signal can leave the folder behind.
  const sigset_t signals = block_signals({SIGINT, SIGTERM, SIGHUP});
  // The server's own address would be taken for the one to open.
  server::silence_log();

  // /tmp is often in memory, where a sync would cost nothing and prove nothing.
  const char* const chosen = std::getenv("TMPDIR");
  const std::string parent = chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
  std::string folder = parent + "/usher-demo.XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) {
    return CommandResult::failed(
        "cannot_start", fmt::format("cannot make a folder in {}: {}; name another in TMPDIR",
                                    parent, std::generic_category().message(errno)));
  }
  const Result<void> served =
      serve_demo(folder, std::move(settings), arguments.has("--json"), signals);
  std::error_code error;
  std::filesystem::remove_all(folder, error);
  if (error) fmt::print(stderr, "cannot remove {}: {}\n", folder, error.message());
  return served ? CommandResult::silent()
                : CommandResult::failed("cannot_start", served.error().message);
}

}  // namespace

Command demo_command() {
  return {.words = "demo",
          .summary = "Run a server and its pages with sample venues, in a throwaway folder",
          .flags = {{"--listen", "HOST:PORT", "Where to serve the pages (default 127.0.0.1:7480)"}},
          .run = run_demo};
}

}  // namespace usher::cli
