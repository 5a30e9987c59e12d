#include "cli/flags.hpp"

#include "base/split.hpp"

namespace usher::cli {
namespace {

Flags server_flags(client::Options& options) {
  return {
      {.name = "--server",
       .value = "HOST:PORT[,...]",
       .help = fmt::format("The server (default {})", client::kDefaultAddress),
       .set = store_parsed(options.addresses, client::parse_addresses),
       .environment = "USHER_SERVER"},
      {.name = "--token",
       .value = "TOKEN",
       .help = "The access token",
       .set = store(options.token),
       .environment = "USHER_TOKEN"},
      {.name = "--tls",
       .help = "Use TLS, and trust the system's authorities",
       .environment = "USHER_TLS"},
      {.name = "--tls-ca",
       .value = "FILE",
       .help = "Use TLS, and trust only the certificates in this PEM file",
       .environment = "USHER_TLS_CA"},
      {"--timeout", "DURATION", "How long to wait for a reply", store_positive(options.timeout)}};
}

}  // namespace

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(std::string_view name, std::string_view fallback) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? std::string(fallback) : values.back();
}

Result<void> Arguments::read(std::string_view name, const Setter& setter) const {
  for (const std::string& value : all(name)) {
    const Result<void> stored = setter(value);
    if (!stored) return Error{fmt::format("{}: {}", name, stored.error().message)};
  }
  return {};
}

Result<void> Arguments::read(const Flags& flags) const {
  for (const Flag& flag : flags) {
    if (flag.set) USHER_TRY(read(flag.name, flag.set));
  }
  return {};
}

Result<std::uint64_t> parse_whole_number(std::string_view text) {
  if (const auto value = parse_number<std::uint64_t>(text)) return *value;
  return Error{fmt::format("'{}' is not a whole number", text)};
}

Setter store(bool& is_given) {
  return store_parsed(is_given, [](std::string_view) { return Result<bool>(true); });
}

Setter store(std::string& place) {
  return store_parsed(place, [](const std::string& text) { return Result<std::string>(text); });
}

Setter store(std::vector<std::string>& values) {
  return [&values](const std::string& text) {
    values.push_back(text);
    return Result<void>();
  };
}

Setter store(std::uint64_t& place) { return store_parsed(place, parse_whole_number); }
Setter store(Duration& place) { return store_parsed(place, parse_duration); }

Setter store_positive(Duration& place) {
  return store_parsed(place, [](std::string_view text) -> Result<Duration> {
    Result<Duration> duration = parse_duration(text);
    if (!duration || *duration > Duration::zero()) return duration;
    return Error{"give more than no time"};
  });
}

Setter store_listen_address(client::Address& place) {
  return store_parsed(place, [](std::string_view text) {
    return client::parse_address(text, client::PortZero::allowed);
  });
}

Flags with_server_flags(Flags flags) {
  std::ranges::move(declared(server_flags), std::back_inserter(flags));
  return flags;
}

Result<client::Options> client_options(const Arguments& arguments) {
  client::Options options{.addresses = *client::parse_addresses(client::kDefaultAddress)};
  USHER_TRY(arguments.read(server_flags(options)));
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
