#include "cli/demo/demo_command.hpp"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include <boost/json/serialize.hpp>
#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include "cli/commands/serve_command.hpp"
#include "cli/demo/demo_crowd.hpp"
#include "cli/demo/demo_venues.hpp"
#include "cli/line_output.hpp"
#include "cli/settings/serve_settings.hpp"
#include "cli/settings/token_text.hpp"
#include "persistence/disk/posix_disk.hpp"
#include "server/logging.hpp"
#include "server/maintenance/snapshotter.hpp"
#include "server/server.hpp"
#include "web/web_server.hpp"

namespace usher::cli {
namespace {

constexpr const char* kDemoHost = "127.0.0.1";

struct DemoAddresses {
  std::string url;
  std::string server;
  std::string token;
  std::string folder;
};

std::string demo_welcome(const DemoAddresses& demo, bool as_json) {
  const std::string admin_url = fmt::format("{}/admin#token={}", demo.url, demo.token);
  if (as_json) {
    return boost::json::serialize(boost::json::object{{"status", "ok"},
                                                      {"url", demo.url},
                                                      {"admin_url", admin_url},
                                                      {"server", demo.server},
                                                      {"token", demo.token},
                                                      {"data", demo.folder}}) +
           "\n";
  }
  return fmt::format(R"(
Usher's demo is ready: a stadium, a cinema and a study room.

1. Watch 100,000 seats sell out in about 40 seconds. Open the operator's page
   and press "Send in the crowd":

     {}

2. Buy a seat yourself, even while the crowd is at it. No money moves.

     {}/

3. Or use the command line, in another terminal:

     export USHER_SERVER={} USHER_TOKEN={}

Ctrl-C stops the demo and removes {}.
)",
                     admin_url, demo.url, demo.server, demo.token, demo.folder);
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
  const auto gateway = web::WebServer::start(std::move(settings), crowd.routes());
  USHER_TRY(gateway);

  demo.url = "http://" + to_string((*gateway)->address());
  demo.server = to_string(address);
  USHER_TRY(LineOutput().write(demo_welcome(demo, as_json)));
  int received = 0;
  ::sigwait(&signals, &received);
  return {};
}

Result<void> serve_demo(const std::string& folder, web::WebSettings web_settings, bool as_json,
                        const sigset_t& signals) {
  Arguments flags;
  flags.set("--data", {folder});
  Result<ServeSettings> settings = read_serve_settings(flags);
  USHER_TRY(settings);
  SystemRandom random;
  const DemoAddresses demo{.token = make_secret(random), .folder = folder};
  web_settings.engine.token = make_secret(random);
  server::ServerSettings& wanted = settings->server;
  wanted.host = kDemoHost;
  wanted.port = 0;
  // The crowd and a browser need the same few cores.
  wanted.pin_engine = false;
  wanted.access.tokens = {
      {"operator", msg::Role::admin, gateway::hash_secret(demo.token)},
      {"shop", msg::Role::sales, gateway::hash_secret(web_settings.engine.token)}};

  server::SnapshotProcess snapshotter(snapshot_child_words(*settings));
  SystemClock clock;
  const auto disk = persistence::open_posix_disk(folder, persistence::FolderAccess::kOwner);
  USHER_TRY(disk);
  auto store = persistence::open_store(**disk, clock, random, wanted.store);
  USHER_TRY(store);
  const auto server = server::Server::start(wanted, std::move(*store), clock, snapshotter);
  USHER_TRY(server);
  return present_demo(**server, std::move(web_settings), demo, as_json, signals);
}

CommandResult run_demo(const Arguments& arguments) {
  web::WebSettings settings{.guests = true, .test_payments = true, .features = {{"demo", true}}};
  if (arguments.has("--listen")) {
    const auto listen =
        client::parse_address(arguments.text("--listen"), client::PortZero::allowed);
    if (!listen) return Error{"--listen: " + listen.error().message};
    settings.listen = *listen;
  }

  // From before there is a folder or a thread, so that no signal can leave the folder behind.
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) ::sigaddset(&signals, number);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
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
