#include "cli/commands/webhooks_command.hpp"

#include <chrono>
#include <csignal>
#include <ctime>
#include <functional>

#include <fmt/format.h>
#include <pthread.h>

#include "cli/server_flags.hpp"
#include "server/logging.hpp"
#include "webhooks/sender.hpp"

namespace usher::cli {
namespace {

constexpr const char* kWebhookSecretVariable = "USHER_WEBHOOK_SECRET";
constexpr Duration kDefaultPostTimeout = std::chrono::seconds(15);

Result<Duration> positive_duration(const Arguments& arguments, std::string_view flag,
                                   Duration fallback) {
  Result<Duration> duration = arguments.duration(flag, fallback);
  if (!duration || *duration > Duration::zero()) return duration;
  return Error{fmt::format("{}: give more than no time", flag)};
}

Result<webhooks::Receiver> read_receiver(const Arguments& arguments) {
  const Result<api::HttpUrl> url = api::parse_url(arguments.text("--to"));
  if (!url) return Error{"--to: " + url.error().message};
  const auto timeout = positive_duration(arguments, "--post-timeout", kDefaultPostTimeout);
  USHER_TRY(timeout);
  webhooks::Receiver receiver{.url = *url, .timeout = *timeout};
  if (url->is_https) {
    const Result<TlsContext> tls = TlsContext::for_client(arguments.text("--to-ca"));
    if (!tls) return Error{"--to-ca: " + tls.error().message};
    receiver.tls = *tls;
  } else if (arguments.has("--to-ca")) {
    return Error{"--to-ca: the URL must start with https://"};
  }
  return receiver;
}

Result<webhooks::SenderSettings> read_sender_settings(const Arguments& arguments) {
  const Result<client::Options> server = client_options(arguments);
  USHER_TRY(server);
  const Result<webhooks::Receiver> receiver = read_receiver(arguments);
  USHER_TRY(receiver);
  const auto secrets =
      webhooks::load_secrets(arguments.text("--secret-file"), kWebhookSecretVariable);
  USHER_TRY(secrets);
  if (secrets->empty()) {
    return Error{fmt::format("give the signing secret in --secret-file or {}; {}",
                             kWebhookSecretVariable, webhooks::kHowToMakeSecret)};
  }
  webhooks::SenderSettings settings{.server = *server,
                                    .receiver = *receiver,
                                    .secrets = *secrets,
                                    .from_now = arguments.has("--from-now")};
  if (arguments.has("--types")) {
    const auto types = webhooks::parse_types(arguments.text("--types"));
    if (!types) return Error{"--types: " + types.error().message};
    settings.types = *types;
  }
  const auto first = positive_duration(arguments, "--first-pause", settings.first_pause);
  USHER_TRY(first);
  const auto longest = positive_duration(arguments, "--longest-pause", settings.longest_pause);
  USHER_TRY(longest);
  settings.first_pause = *first;
  settings.longest_pause = *longest;
  return settings;
}

// From here on SIGTERM and SIGINT wait to be asked for, so a post is never cut short.
std::function<bool(Duration)> hold_stop_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGTERM);
  ::sigaddset(&signals, SIGINT);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return [signals](Duration pause) {
    const timespec time{.tv_sec = pause.count() / 1000,
                        .tv_nsec = pause.count() % 1000 * 1'000'000};
    return ::sigtimedwait(&signals, nullptr, &time) > 0;
  };
}

CommandResult run_webhooks(const Arguments& arguments) {
  const Result<webhooks::SenderSettings> settings = read_sender_settings(arguments);
  USHER_TRY(settings);
  const auto cursor_file = webhooks::CursorFile::open(arguments.text("--cursor"));
  if (!cursor_file) return Error{"--cursor: " + cursor_file.error().message};

  // A log that nobody reads must not end the deliveries.
  std::signal(SIGPIPE, SIG_IGN);
  const auto accepted = webhooks::send_webhooks(
      *settings, **cursor_file, {hold_stop_signals(), server::log_info, server::log_warning});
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
  return {
      .words = "webhooks",
      .summary = "Post signed events and refunds due to a URL, until SIGTERM or SIGINT",
      .flags = with_server_flags({
          {"--to", "URL", "The receiver, http:// or https://", /*required=*/true},
          {"--cursor", "FILE", "Keeps the place in the feed; created if need be",
           /*required=*/true},
          {"--secret-file", "FILE",
           fmt::format("The whsec_ secrets to sign with (default: those in {})",
                       kWebhookSecretVariable)},
          {"--types", "TYPE[,...]",
           "Post only these, such as order_sold,refund_due (default: all)"},
          {"--from-now", "", "If the cursor file is new, leave out all that has happened so far"},
          {"--to-ca", "FILE", "Trust only the certificates in this PEM file for the receiver"},
          {"--post-timeout", "DURATION", "How long the receiver may take (default 15s)"},
          {"--first-pause", "DURATION", "The pause after a failure, which doubles (default 1s)"},
          {"--longest-pause", "DURATION", "Where the doubling ends (default 5m)"},
      }),
      .run = run_webhooks};
}

}  // namespace usher::cli
