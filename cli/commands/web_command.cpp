#include "cli/commands/web_command.hpp"

#include <csignal>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

#include "base/split.hpp"
#include "base/text_file.hpp"
#include "cli/server_flags.hpp"
#include "server/logging.hpp"
#include "web/web_server.hpp"
#include "webhooks/signature.hpp"

namespace usher::cli {
namespace {

std::vector<Flag> web_flags() {
  const web::WebSettings usual;
  const auto with_default = [](std::string_view help, const auto& value) {
    return fmt::format("{} (default {})", help, value);
  };
  std::vector<Flag> flags = with_server_flags({
      {"--listen", "HOST:PORT", with_default("Where to serve HTTP", to_string(usual.listen))},
      {"--token-file", "FILE", "The gateway's token, with the role sales; or set USHER_TOKEN"},
      {"--jwt-secret-file", "FILE", "The secret of buyers' tokens; or set USHER_JWT_SECRET"},
      {"--jwt-audience", "NAME", "The aud that the shop's tokens must have"},
      {"--guests", "", "Let anyone become a buyer without signing in"},
      {"--count-addresses", "", "Give the engine a buyer's IP address as the order's address"},
      {"--open-staff", "",
       "On loopback, if the engine has no tokens, make up an admin's token and print it"},
      {"--payment-secret-file", "FILE",
       "The secret of payment callbacks; or set USHER_PAYMENT_SECRET"},
      {"--test-payments", "", "Let buyers pay with a test provider, which takes no money"},
      {"--metrics", "HOST:PORT", "Chart the engine that has this metrics endpoint"},
      {"--pages", "DIR", "Serve this folder in place of the built-in pages"},
      {.name = "--trusted-proxy",
       .value = "IP[/BITS]",
       .help = "Believe X-Forwarded-For from here",
       .repeatable = true},
      {.name = "--cors",
       .value = "ORIGIN",
       .help = "Let scripts from this origin call the API; * for any",
       .repeatable = true},
      {"--rate-limit", "N",
       with_default("Requests a second from one address; 0 for no limit",
                    usual.requests_per_second)},
      {"--max-connections", "N", with_default("Open connections", usual.max_connections)},
      {"--max-connections-per-address", "N",
       with_default("Those from one address", usual.max_connections_per_address)},
      {"--workers", "N", with_default("Requests served at once", usual.workers)},
      {"--max-queued", "N", with_default("Requests that may wait for a worker", usual.max_queued)},
      {"--request-timeout", "DURATION",
       with_default("For a request to arrive", format_duration(usual.request_timeout))},
  });
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "--token"; });
  return flags;
}

Result<void> read_web_limits(const Arguments& arguments, web::WebSettings& settings) {
  const auto read = [&]<class Number>(std::string_view flag, Number& limit, std::uint64_t least,
                                      std::uint64_t most) -> Result<void> {
    const Result<std::uint64_t> given = arguments.number(flag, limit);
    USHER_TRY(given);
    if (*given < least || *given > most)
      return Error{fmt::format("{}: give from {} to {}", flag, least, most)};
    limit = static_cast<Number>(*given);
    return {};
  };
  constexpr std::uint64_t kMillion = 1'000'000;
  USHER_TRY(read("--rate-limit", settings.requests_per_second, 0, kMillion));
  USHER_TRY(read("--max-connections", settings.max_connections, 1, kMillion));
  USHER_TRY(
      read("--max-connections-per-address", settings.max_connections_per_address, 1, kMillion));
  USHER_TRY(read("--workers", settings.workers, 2, 1024));
  USHER_TRY(read("--max-queued", settings.max_queued, 1, kMillion));
  const Result<Duration> timeout =
      arguments.duration("--request-timeout", settings.request_timeout);
  USHER_TRY(timeout);
  if (*timeout == Duration::zero()) return Error{"--request-timeout: give more than no time"};
  settings.request_timeout = *timeout;
  return {};
}

Result<void> read_web_places(const Arguments& arguments, web::WebSettings& settings) {
  const auto listen = client::parse_address(arguments.text("--listen", to_string(settings.listen)),
                                            client::PortZero::allowed);
  if (!listen) return Error{"--listen: " + listen.error().message};
  settings.listen = *listen;
  if (arguments.has("--metrics")) {
    const auto metrics = client::parse_address(arguments.text("--metrics"));
    if (!metrics) return Error{"--metrics: " + metrics.error().message};
    settings.metrics = *metrics;
  }
  for (const std::string& origin : settings.cors_origins) {
    if (origin != "*" &&
        (origin.find("://") == std::string::npos || std::ranges::count(origin, '/') != 2)) {
      return Error{fmt::format("--cors: '{}' is not an origin like https://shop.example", origin)};
    }
  }
  return {};
}

Result<web::WebSettings> read_web_settings(const Arguments& arguments) {
  const Result<client::Options> engine = client_options(arguments);
  USHER_TRY(engine);
  web::WebSettings settings{.engine = *engine,
                            .jwt_audience = arguments.text("--jwt-audience"),
                            .guests = arguments.has("--guests"),
                            .count_addresses = arguments.has("--count-addresses"),
                            .open_staff = arguments.has("--open-staff"),
                            .test_payments = arguments.has("--test-payments"),
                            .trusted_proxies = arguments.all("--trusted-proxy"),
                            .cors_origins = arguments.all("--cors"),
                            .pages = arguments.text("--pages")};
  const auto read = [&](std::string_view flag, const char* variable,
                        std::string& place) -> Result<void> {
    const Result<std::string> secret = read_secret(arguments, flag, variable);
    USHER_TRY(secret);
    place = *secret;
    return {};
  };
  USHER_TRY(read("--token-file", "USHER_TOKEN", settings.engine.token));
  USHER_TRY(read("--jwt-secret-file", "USHER_JWT_SECRET", settings.jwt_secret));
  USHER_TRY(read("--payment-secret-file", "USHER_PAYMENT_SECRET", settings.payment_secret));
  if (settings.open_staff) settings.staff_secret = webhooks::random_secret();
  USHER_TRY(read_web_places(arguments, settings));
  USHER_TRY(read_web_limits(arguments, settings));
  return settings;
}

CommandResult run_web(const Arguments& arguments) {
  const Result<web::WebSettings> settings = read_web_settings(arguments);
  USHER_TRY(settings);
  // A log that nobody reads must not end the process.
  std::signal(SIGPIPE, SIG_IGN);
  // The gateway's threads inherit the mask, which leaves these signals to this one.
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGTERM);
  ::sigaddset(&signals, SIGINT);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  const auto gateway = web::WebServer::start(*settings);
  if (!gateway) return CommandResult::failed("cannot_start", gateway.error().message);
  for (const std::string& warning : (*gateway)->warnings()) server::log_warning(warning);
  const std::string address = to_string((*gateway)->address());
  if (settings->open_staff) {
    server::log_info(
        fmt::format("staff sign in at http://{}/admin#token={}", address, settings->staff_secret));
  }
  server::log_info("listening on " + address);
  int received = 0;
  ::sigwait(&signals, &received);
  server::log_info(received == SIGINT ? "stopping on SIGINT" : "stopping on SIGTERM");
  // A second signal ends the wait for a long request.
  ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  return CommandResult::done();
}

}  // namespace

Command web_command() {
  return {.words = "web",
          .summary = "Serve the HTTP API and the pages until SIGTERM or SIGINT",
          .flags = web_flags(),
          .run = run_web};
}

Result<std::string> read_secret(const Arguments& arguments, std::string_view flag,
                                const char* variable) {
  if (!arguments.has(flag)) {
    const char* value = std::getenv(variable);
    return std::string(trim(value != nullptr ? value : ""));
  }
  const Result<std::string> text = read_text_file(arguments.text(flag));
  if (!text) return Error{fmt::format("{}: {}", flag, text.error().message)};
  if (trim(*text).empty()) {
    return Error{
        fmt::format("{}: cannot read a secret from {}: it is empty", flag, arguments.text(flag))};
  }
  return std::string(trim(*text));
}

}  // namespace usher::cli
