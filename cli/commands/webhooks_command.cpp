#include <algorithm>
#include <chrono>
#include <ctime>
#include <filesystem>

#include <fmt/format.h>

#include "api/json_text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/process.hpp"
#include "server/logging.hpp"
#include "webhooks/sender.hpp"

namespace usher::cli {
namespace {

constexpr const char* kWebhookSecretVariable = "USHER_WEBHOOK_SECRET";

constexpr Duration kPostTimeout = std::chrono::seconds(15);

Flag cursor_flag(const char* help) { return {"--cursor", "FILE", help, {}, /*required=*/true}; }

Flags with_receiver_flags(webhooks::SenderSettings& to, const Flags& more) {
  Flags flags{
      {"--to", "URL", "The receiver, http:// or https://",
       store_parsed(to.receiver.url, api::parse_url), /*required=*/true},
      {"--secret-file", "FILE",
       fmt::format("The whsec_ secrets to sign with (default: those in {})",
                   kWebhookSecretVariable)},
      {"--to-ca", "FILE", "Trust only the certificates in this PEM file for the receiver"},
      {"--post-timeout", "DURATION", "How long the receiver may take (default 15s)",
       store_positive(to.receiver.timeout)},
  };
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

Flags webhooks_flags(webhooks::SenderSettings& to) {
  const Flags own{
      cursor_flag("Keeps the place in the feed; created if need be"),
      {"--types", "TYPE[,...]", "Post only these, such as order_sold,refund_due (default: all)",
       store_parsed(to.types, webhooks::parse_types)},
      {"--from-now", "", "If the cursor file is new, leave out all that has happened so far",
       store(to.from_now)},
      {"--first-pause", "DURATION", "The pause after a failure, which doubles (default 1s)",
       store_positive(to.first_pause)},
      {"--longest-pause", "DURATION", "Where the doubling ends (default 5m)",
       store_positive(to.longest_pause)},
      {"--set-aside-after", "DURATION",
       "How long one message may hold up the rest; 0s for ever (default 10m)",
       store(to.set_aside_after)},
  };
  return with_server_flags(with_receiver_flags(to, own));
}

Flags resend_flags(webhooks::SenderSettings& to) {
  const Flags own{
      cursor_flag("The sender's cursor file"),
      {"ID",
       "ID",
       "The messages to send (default: all)",
       {},
       /*required=*/false,
       /*repeatable=*/true},
  };
  return with_receiver_flags(to, own);
}

Result<webhooks::SenderSettings> read_sender_settings(const Arguments& arguments,
                                                      Flags (*table)(webhooks::SenderSettings&)) {
  webhooks::SenderSettings settings{.receiver = {.timeout = kPostTimeout}};
  USHER_TRY(arguments.read(table(settings)));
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
  USHER_TRY_LET(options, client_options(arguments));
  USHER_TRY_LET(settings, read_sender_settings(arguments, webhooks_flags));
  settings.server = std::move(options);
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

// A slip in the name must not look like a sender that has nothing set aside.
Result<webhooks::SetAside> find_set_aside(const Arguments& arguments) {
  const std::string cursor = arguments.text("--cursor");
  webhooks::SetAside aside(cursor);
  std::error_code ignored;
  if (std::filesystem::exists(cursor, ignored) || std::filesystem::exists(aside.folder(), ignored))
    return aside;
  return Error{fmt::format("--cursor: there is no {}; name the sender's cursor file", cursor)};
}

std::string type_of(const webhooks::Message& message) {
  const auto body = api::parse_json(message.body, {}, SIZE_MAX);
  const auto* type = body && body->is_object() ? body->get_object().if_contains("type") : nullptr;
  return type != nullptr && type->is_string() ? std::string(type->get_string()) : "";
}

CommandResult list_set_aside(const Arguments& arguments) {
  USHER_TRY_LET(aside, find_set_aside(arguments));
  USHER_TRY_LET(kept, aside.all());
  boost::json::array messages;
  std::string text = kept.empty() ? "No message is set aside.\n" : "";
  for (const auto& [message, set_aside_at, reason] : kept) {
    const std::string type = type_of(message);
    messages.push_back(boost::json::object{{"id", message.id},
                                           {"type", type},
                                           {"set_aside_at", set_aside_at},
                                           {"reason", reason},
                                           {"body", message.body}});
    text += fmt::format("{}  {}  {}  {}\n", set_aside_at, message.id, type, reason);
  }
  return CommandResult::done({{"messages", std::move(messages)}}, text);
}

CommandResult resend_set_aside(const Arguments& arguments) {
  USHER_TRY_LET(settings, read_sender_settings(arguments, resend_flags));
  USHER_TRY_LET(aside, find_set_aside(arguments));
  USHER_TRY_LET(kept, aside.all());
  const std::vector<std::string> named = arguments.all("ID");
  for (const std::string& id : named) {
    if (std::ranges::none_of(kept, [&](const auto& one) { return one.message.id == id; }))
      return Error{fmt::format("no message '{}' is set aside in {}", id, aside.folder())};
  }
  webhooks::HttpClient http(settings.receiver);
  boost::json::array delivered;
  boost::json::array refused;
  std::string text;
  for (const webhooks::RefusedMessage& one : kept) {
    const std::string& id = one.message.id;
    if (!named.empty() && std::ranges::count(named, id) == 0) continue;
    const Result<void> posted = webhooks::post_once(http, settings.secrets, one.message);
    if (posted) {
      USHER_TRY(aside.remove(id));
      delivered.emplace_back(id);
    } else {
      refused.push_back(boost::json::object{{"id", id}, {"reason", posted.error().message}});
    }
    text += fmt::format("{}  {}\n", id, posted ? "accepted" : posted.error().message);
  }
  const boost::json::object fields{{"delivered", delivered}, {"refused", refused}};
  if (refused.empty())
    return CommandResult::done(fields, kept.empty() ? "No message is set aside.\n" : text);
  return CommandResult::failed("not_accepted",
                               fmt::format("messages that stay set aside: {}", refused.size()),
                               ExitCode::refused, fields, text);
}

}  // namespace

Command webhooks_list_command() {
  return {"webhooks list",
          "List the messages that a sender has set aside",
          {cursor_flag("The sender's cursor file")},
          list_set_aside};
}

Command webhooks_resend_command() {
  return {"webhooks resend", "Post messages that were set aside, once each", declared(resend_flags),
          resend_set_aside};
}

Command webhooks_command() {
  return {"webhooks", "Post signed events and refunds due to a URL, until SIGTERM or SIGINT",
          declared(webhooks_flags), run_webhooks};
}

}  // namespace usher::cli
