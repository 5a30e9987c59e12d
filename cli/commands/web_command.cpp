#include <cstdlib>

#include <fmt/format.h>

#include "api/urls.hpp"
#include "base/split.hpp"
#include "base/text_file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/process.hpp"
#include "providers/accounts.hpp"
#include "server/logging.hpp"
#include "web/access_log.hpp"
#include "web/web_server.hpp"
#include "webhooks/signature.hpp"

namespace usher::cli {
namespace {

// A secret is never an argument, which other users could see.
Result<std::string> read_secret_file(const std::string& path) {
  USHER_TRY_LET(text, read_text_file(path));
  if (!trim(text).empty()) return std::string(trim(text));
  return Error{fmt::format("cannot read a secret from {}: it is empty", path)};
}

std::string secret_in(const char* variable) {
  const char* value = std::getenv(variable);
  return std::string(trim(value != nullptr ? value : ""));
}

// Its scheme may also be that of an app or a browser extension.
Setter store_cors_origin(std::vector<std::string>& origins) {
  return [&origins](const std::string& origin) -> Result<void> {
    if (origin != "*" &&
        (origin.find("://") == std::string::npos || std::ranges::count(origin, '/') != 2)) {
      return Error{fmt::format("'{}' is not an origin like https://shop.example", origin)};
    }
    return store(origins)(origin);
  };
}

// A page over HTTPS cannot load from plain HTTP, but for this machine.
enum class PlainHttp { anywhere, on_loopback };

Setter store_site(std::vector<std::string>& origins, PlainHttp plain_http) {
  return [&origins, plain_http](const std::string& text) -> Result<void> {
    USHER_TRY_LET(origin, api::parse_origin(text));
    const api::HttpUrl url = *api::parse_url(origin);
    if (plain_http == PlainHttp::on_loopback && !url.is_https &&
        !api::is_loopback_host(url.address.host))
      return Error{fmt::format("'{}' must begin with https://", text)};
    return store(origins)(origin);
  };
}

Flags web_flags(web::WebSettings& to) {
  constexpr std::uint64_t kMillion = 1'000'000;
  const auto limit = [](const char* name, const char* help, auto& place, std::uint64_t least,
                        std::uint64_t most) {
    return Flag{name, "N", fmt::format("{} (default {})", help, place),
                store_within(place, least, most)};
  };
  Flags flags = with_server_flags({
      {"--listen", "HOST:PORT",
       fmt::format("Where to serve HTTP (default {})", to_string(to.listen)),
       store_listen_address(to.listen)},
      {"--token-file", "FILE", "The gateway's token, with the role sales; or set USHER_TOKEN",
       store_parsed(to.engine.token, read_secret_file)},
      {"--jwt-secret-file", "FILE", "The secret of buyers' tokens; or set USHER_JWT_SECRET",
       store_parsed(to.jwt_secret, read_secret_file)},
      {"--jwt-audience", "NAME", "The aud that the shop's tokens must have",
       store(to.jwt_audience)},
      {"--jwt-issuer", "NAME", "The iss that the shop's tokens must have", store(to.jwt_issuer)},
      {"--guests", "", "Let anyone become a buyer without signing in", store(to.guests)},
      {"--count-addresses", "", "Give the engine a buyer's IP address as the order's address",
       store(to.count_addresses)},
      {"--open-staff", "",
       "On loopback, if the engine has no tokens, make up an admin's token and print it",
       store(to.open_staff)},
      {"--providers", "FILE", "Take payments at the providers in this file; SIGHUP rereads it"},
      {"--payment-secret-file", "FILE",
       "The secret of payment callbacks; or set USHER_PAYMENT_SECRET",
       store_parsed(to.payment_secret, read_secret_file)},
      {"--test-payments", "", "Let buyers pay with a test provider, which takes no money",
       store(to.test_payments)},
      {"--metrics", "HOST:PORT", "Chart the engine that has this metrics endpoint",
       store_parsed(to.metrics, [](std::string_view text) { return client::parse_address(text); })},
      {"--access-log", "FILE",
       "Log each request here, or - for standard output; SIGHUP reopens it"},
      {"--pages", "DIR", "Serve this folder in place of the built-in pages"},
      {"--trusted-proxy", "IP[/BITS]", "Believe X-Forwarded-For from here",
       store(to.trusted_proxies), /*required=*/false, /*repeatable=*/true},
      {"--cors", "ORIGIN", "Let scripts from this origin call the API; * for any",
       store_cors_origin(to.cors_origins), /*required=*/false, /*repeatable=*/true},
      {"--embed-origin", "ORIGIN", "Let this site show the seat picker in a frame",
       store_site(to.embed_origins, PlainHttp::anywhere), /*required=*/false, /*repeatable=*/true},
      {"--image-origin", "ORIGIN", "Let the pages load posters from this https origin",
       store_site(to.image_origins, PlainHttp::on_loopback), /*required=*/false,
       /*repeatable=*/true},
      limit("--rate-limit", "Requests a second from one address; 0 for no limit",
            to.requests_per_second, 0, kMillion),
      limit("--max-connections", "Open connections", to.max_connections, 1, kMillion),
      limit("--max-connections-per-address", "Those from one address",
            to.max_connections_per_address, 1, kMillion),
      limit("--threads", "Network threads; 0 for one a core", to.threads, 0, 1024),
      limit("--workers", "Slow requests served at once", to.workers, 2, 1024),
      limit("--max-queued", "More requests that may wait for the engine or a worker", to.max_queued,
            1, kMillion),
      {"--request-timeout", "DURATION",
       fmt::format("For a request to arrive (default {})", format_duration(to.request_timeout)),
       store_positive(to.request_timeout)},
  });
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "--token"; });
  return flags;
}

void reload_providers(providers::AccountsFile& accounts) {
  if (const Result<void> reloaded = accounts.reload(); !reloaded)
    return server::log_warning(reloaded.error().message + "; the providers stay as they were");
  server::log_info("reloaded the providers");
}

void reopen_access_log(web::AccessLog& log) {
  if (const Result<void> reopened = log.reopen(); !reopened)
    return server::log_warning(reopened.error().message + "; the old file stays in use");
  server::log_info("reopened the access log");
}

void take_hangup(const web::WebSettings& settings) {
  if (settings.access_log) reopen_access_log(*settings.access_log);
  if (settings.providers) reload_providers(*settings.providers);
  if (!settings.access_log && !settings.providers)
    server::log_info("SIGHUP: there is no --providers file to read, and no --access-log");
}

CommandResult run_web(const Arguments& arguments) {
  USHER_TRY_LET(engine, client_options(arguments));
  web::WebSettings settings{.engine = engine,
                            .jwt_secret = secret_in("USHER_JWT_SECRET"),
                            .payment_secret = secret_in("USHER_PAYMENT_SECRET"),
                            .pages = arguments.text("--pages")};
  settings.engine.token = secret_in("USHER_TOKEN");
  USHER_TRY(arguments.read(web_flags(settings)));
  if (settings.open_staff) settings.staff_secret = webhooks::random_secret();
  if (arguments.has("--providers")) {
    auto accounts = providers::AccountsFile::open(arguments.text("--providers"));
    if (!accounts) return CommandResult::failed("cannot_start", accounts.error().message);
    settings.providers = *std::move(accounts);
    settings.warn = server::log_warning;
  }

  sigset_t signals = block_signals({SIGTERM, SIGINT, SIGHUP});
  if (arguments.has("--access-log")) {
    auto log = web::AccessLog::open(arguments.text("--access-log"), server::log_warning);
    if (!log) return CommandResult::failed("cannot_start", log.error().message);
    settings.access_log = *std::move(log);
  }
  const auto gateway = web::WebServer::start(settings);
  if (!gateway) return CommandResult::failed("cannot_start", gateway.error().message);
  for (const std::string& warning : (*gateway)->warnings()) server::log_warning(warning);
  const std::string address = to_string((*gateway)->address());
  if (settings.open_staff) {
    server::log_info(
        fmt::format("staff sign in at http://{}/admin#token={}", address, settings.staff_secret));
  }
  server::log_info("listening on " + address);
  int received = 0;
  while (::sigwait(&signals, &received) == 0 && received == SIGHUP) take_hangup(settings);
  server::log_info(received == SIGINT ? "stopping on SIGINT" : "stopping on SIGTERM");
  // A second signal ends the wait for a long request.
  ::sigdelset(&signals, SIGHUP);
  ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  return CommandResult::done();
}

}  // namespace

Command web_command() {
  return {"web", "Serve the HTTP API and the pages until SIGTERM or SIGINT", declared(web_flags),
          run_web};
}

}  // namespace usher::cli
