#include "cli/server_flags.hpp"

#include <fmt/format.h>

namespace usher::cli {

std::vector<Flag> with_server_flags(std::vector<Flag> flags) {
  flags.push_back({.name = "--server",
                   .value = "HOST:PORT[,...]",
                   .help = fmt::format("The server (default {})", client::kDefaultAddress),
                   .environment = "USHER_SERVER"});
  flags.push_back({.name = "--token",
                   .value = "TOKEN",
                   .help = "The access token",
                   .environment = "USHER_TOKEN"});
  flags.push_back({.name = "--tls",
                   .help = "Use TLS, and trust the system's authorities",
                   .environment = "USHER_TLS"});
  flags.push_back({.name = "--tls-ca",
                   .value = "FILE",
                   .help = "Use TLS, and trust only the certificates in this PEM file",
                   .environment = "USHER_TLS_CA"});
  flags.push_back(
      {.name = "--timeout", .value = "DURATION", .help = "How long to wait for a reply"});
  return flags;
}

Result<client::Options> client_options(const Arguments& arguments) {
  client::Options options;
  const auto addresses =
      client::parse_addresses(arguments.text("--server", client::kDefaultAddress));
  if (!addresses) return Error{"--server: " + addresses.error().message};
  const Result<Duration> timeout = arguments.duration("--timeout", options.timeout);
  USHER_TRY(timeout);
  if (*timeout == Duration::zero()) return Error{"--timeout: give more than no time"};
  options.addresses = *addresses;
  options.token = arguments.text("--token");
  options.timeout = *timeout;

  const std::string tls = arguments.text("--tls", "false");
  const bool asks_for_tls = tls == "true" || tls == "1";
  if (!asks_for_tls && tls != "false" && tls != "0") return Error{"USHER_TLS: give 1 or 0"};
  if (asks_for_tls || arguments.has("--tls-ca")) {
    const Result<TlsContext> context = TlsContext::for_client(arguments.text("--tls-ca"));
    if (!context) return Error{"--tls-ca: " + context.error().message};
    options.tls = *context;
  }
  return options;
}

}  // namespace usher::cli
