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
  return options;
}

}  // namespace usher::cli
