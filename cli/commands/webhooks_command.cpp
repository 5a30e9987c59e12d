#include <chrono>
#include <ctime>

#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/process.hpp"
#include "server/logging.hpp"
#include "webhooks/sender.hpp"

namespace usher::cli {
namespace {

constexpr const char* kWebhookSecretVariable = "USHER_WEBHOOK_SECRET";

Flags webhooks_flags(webhooks::SenderSettings& to) {
  return with_server_flags({
      {"--to", "URL", "The receiver, http:// or https://",
       store_parsed(to.receiver.url, api::parse_url), /*required=*/true},
      {"--cursor",
       "FILE",
       "Keeps the place in the feed; created if need be",
       {},
       /*required=*/true},
      {"--secret-file", "FILE",
       fmt::format("The whsec_ secrets to sign with (default: those in {})",
                   kWebhookSecretVariable)},
      {"--types", "TYPE[,...]", "Post only these, such as order_sold,refund_due (default: all)",
       store_parsed(to.types, webhooks::parse_types)},
      {"--from-now", "", "If the cursor file is new, leave out all that has happened so far",
       store(to.from_now)},
      {"--to-ca", "FILE", "Trust only the certificates in this PEM file for the receiver"},
      {"--post-timeout", "DURATION", "How long the receiver may take (default 15s)",
       store_positive(to.receiver.timeout)},
      {"--first-pause", "DURATION", "The pause after a failure, which doubles (default 1s)",
       store_positive(to.first_pause)},
      {"--longest-pause", "DURATION", "Where the doubling ends (default 5m)",
       store_positive(to.longest_pause)},
  });
}

Result<webhooks::SenderSettings> read_sender_settings(const Arguments& arguments) {
  USHER_TRY_LET(server, client_options(arguments));
  webhooks::SenderSettings settings{.server = server,
                                    .receiver = {.timeout = std::chrono::seconds(15)}};
  USHER_TRY(arguments.read(webhooks_flags(settings)));
  if (settings.receiver.url.is_https) {
    const Result<TlsContext> tls = TlsContext::for_client(arguments.text("--to-ca"));
    if (!tls) return Error{"--to-ca: " + tls.error().message};
    settings.receiver.tls = *tls;
  } else if (arguments.has("--to-ca")) {
    return Error{"--to-ca: the URL must start with https://"};
  }
  USHER_TRY_LET(secrets,
                webhooks::load_secrets(arguments.text("--secret-file"), kWebhookSecretVariable));
  if (secrets.empty()) {
    return Error{fmt::format("give the signing secret in --secret-file or {}; {}",
                             kWebhookSecretVariable, webhooks::kHowToMakeSecret)};
  }
  settings.secrets = secrets;
  return settings;
}

CommandResult run_webhooks(const Arguments& arguments) {
  USHER_TRY_LET(settings, read_sender_settings(arguments));
  const auto cursor_file = webhooks::CursorFile::open(arguments.text("--cursor"));
  if (!cursor_file) return Error{"--cursor: " + cursor_file.error().message};

  // The signals wait to be asked for, so a post is never cut short.
  const auto stops_within = [signals = block_signals({SIGTERM, SIGINT})](Duration pause) {
    const timespec time{.tv_sec = pause.count() / 1000,
                        .tv_nsec = pause.count() % 1000 * 1'000'000};
    return ::sigtimedwait(&signals, nullptr, &time) > 0;
  };
  const auto accepted = webhooks::send_webhooks(
      settings, **cursor_file, {stops_within, server::log_info, server::log_warning});
  if (!accepted) {
    const auto& [status, message] = accepted.error();
    return CommandResult::failed(
        status, message, status == "unreachable" ? ExitCode::unreachable : ExitCode::refused);
  }
  return CommandResult::done({{"delivered", *accepted}, {"cursor", (*cursor_file)->cursor()}},
                             fmt::format("Stopped. Messages delivered: {}\n", *accepted));
}

}  // namespace

Command webhooks_command() {
  return {"webhooks", "Post signed events and refunds due to a URL, until SIGTERM or SIGINT",
          declared(webhooks_flags), run_webhooks};
}

}  // namespace usher::cli
