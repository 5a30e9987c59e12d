#include "webhooks/sender.hpp"

#include <algorithm>
#include <ctime>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "api/json_text.hpp"
#include "api/message_json.hpp"
#include "base/clock.hpp"
#include "base/random.hpp"
#include "base/split.hpp"
#include "client/cpp/routing/merged_events.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::webhooks {
namespace {

constexpr std::string_view kRefundDueType = "refund_due";

bool makes_refund_due(const msg::Event& event) {
  return event.refund && event.refund->amount > 0 && event.type != msg::EventType::refund_settled;
}

// Money that came from several payments is due back to each by itself.
std::vector<msg::EventRefund> parts_of(const msg::EventRefund& refund) {
  std::vector<msg::EventRefund> parts{refund};
  parts.front().further.clear();
  for (const msg::FurtherRefund& further : refund.further) {
    parts.push_back({.refund = further.refund,
                     .payment = further.payment,
                     .order = refund.order,
                     .amount = further.amount,
                     .currency = refund.currency,
                     .reason = refund.reason,
                     .asked = refund.asked});
  }
  return parts;
}

// A payment leaves memory only when nothing of it is due.
Result<bool, client::Failure> has_been_settled(const msg::EventRefund& refund,
                                               client::Client& client) {
  const auto payment = client.call(msg::GetPayment{refund.payment});
  if (!payment && payment.error().is(msg::Status::unknown_payment)) return true;
  USHER_TRY(payment);
  const auto found = std::ranges::find(payment->refunds, refund.refund, &msg::Refund::refund);
  return found != payment->refunds.end() && found->settled_at != 0;
}

// What is posted for an event: the event itself, and `refund_due` if it leaves money to pay back.
// The client fetches the plans that name the event's seats. A refund from before `started_at` is
// looked up, and is not called due if it has been settled since.
Result<std::vector<Message>, client::Failure> messages_for(const msg::Event& event,
                                                           const MessageTypes& types,
                                                           Instant started_at,
                                                           client::Client& client) {
  std::vector<Message> messages;
  api::JsonWriter writer(client);
  const auto is_wanted = [&](std::string_view type) {
    return types.empty() || types.contains(type);
  };
  const auto add = [&](std::string_view type, std::string_view id_prefix, const auto& data) {
    if (!is_wanted(type)) return;
    boost::json::object body{{"type", type},
                             {"timestamp", format_instant(instant_from_ms(event.decided_at))}};
    body["data"] = writer.object(data);
    // A cursor names its store, sequence and time, so no other event has it, even after a restore.
    messages.push_back(
        {std::string(id_prefix).append(client::identity_of(event)), api::json_text(body)});
  };
  add(msg::name_of(event.type), "event_", event);
  if (makes_refund_due(event) && is_wanted(kRefundDueType)) {
    const std::vector<msg::EventRefund> parts = parts_of(*event.refund);
    for (std::size_t at = 0; at < parts.size(); ++at) {
      Result<bool, client::Failure> is_settled = false;
      if (instant_from_ms(event.decided_at) < started_at) {
        is_settled = has_been_settled(parts[at], client);
      }
      USHER_TRY(is_settled);
      if (*is_settled) continue;
      add(kRefundDueType, at == 0 ? "refund_" : fmt::format("refund{}_", at + 1), parts[at]);
    }
  }
  if (writer.failure()) return *writer.failure();
  return messages;
}

// The pause that a Retry-After header asks for, in seconds or as a date, but at most an hour. It is
// zero for a value that is neither.
Duration pause_asked_by(const std::string& retry_after, Instant now) {
  constexpr std::chrono::seconds kLongest = std::chrono::hours(1);
  if (const auto seconds = parse_number<std::uint64_t>(retry_after)) {
    return std::chrono::seconds(std::min<std::uint64_t>(*seconds, kLongest.count()));
  }
  std::tm date{};
  if (::strptime(retry_after.c_str(), "%a, %d %b %Y %H:%M:%S GMT", &date) == nullptr) return {};
  const Instant at{std::chrono::seconds(::timegm(&date))};
  return std::clamp<Duration>(at - now, Duration(0), kLongest);
}

Result<HttpAnswer> post(HttpClient& http, const Secrets& secrets, const Message& message) {
  const SignatureHeaders headers = sign(secrets, message.id, SystemClock().wall(), message.body);
  return http.send({"POST",
                    http.url().target,
                    {{{"Content-Type", "application/json"},
                      {std::string(kIdHeader), headers.id},
                      {std::string(kTimestampHeader), headers.timestamp},
                      {std::string(kSignatureHeader), headers.signatures}}},
                    message.body});
}

bool is_acceptance(const Result<HttpAnswer>& reply) { return reply && reply->status / 100 == 2; }

std::string why_refused(const Result<HttpAnswer>& reply) {
  if (!reply) return reply.error().message;
  const bool redirects = reply->status / 100 == 3;
  return fmt::format("it answered {}{}", reply->status,
                     redirects ? ", and redirects are not followed: give --to the final URL" : "");
}

constexpr std::string_view kResendAdvice = "see `usher webhooks list` and `usher webhooks resend`";
// A save costs two syncs, perhaps on the journal's disk, so it is not made for each message. This
// is also the longest wait for events, so that a quiet feed holds up neither a save nor a stop.
constexpr Duration kSaveInterval{250};
constexpr Duration kServerRetryPause{500};
constexpr std::uint64_t kLagWorthWarning = 100'000;
constexpr Duration kLagWarningInterval = std::chrono::minutes(1);

class Sender {
 public:
  Sender(const SenderSettings& settings, CursorFile& file, const SenderHost& host)
      : settings_(settings),
        file_(file),
        host_(host),
        client_(settings.server),
        http_(settings.receiver),
        cursor_(file.cursor()) {}

  Result<std::uint64_t, SenderFailure> run() {
    recall_set_aside();
    Step sent;
    while (sent && !stops_within({})) {
      // No later message may come for hours.
      if (client::Deadline::clock::now() >= next_retry_) retry_set_aside();
      sent = send_page();
    }
    USHER_TRY(save());
    USHER_TRY(sent);
    return accepted_;
  }

 private:
  using Step = Result<void, SenderFailure>;

  bool stops_within(Duration pause) {
    is_stopping_ = is_stopping_ || host_.stops_within(pause);
    return is_stopping_;
  }

  Step send_page() {
    if (!started_at_) {
      const auto status = client_.call(msg::GetStatus{});
      if (!status) return wait_for_server(status.error());
      started_at_ = instant_from_ms(status->now_at);
    }
    const Instant started_at = *started_at_;
    const auto page =
        client_.call(msg::ReadEvents{.after = cursor_,
                                     .from_now = cursor_.empty() && settings_.from_now,
                                     .wait_ms = client_.longest_wait(kSaveInterval).count()});
    if (!page) return wait_for_server(page.error());
    USHER_TRY(note_page(*page));
    for (const msg::Event& event : page->events) {
      const auto messages = messages_for(event, settings_.types, started_at, client_);
      if (!messages) return wait_for_server(messages.error());
      for (const Message& message : *messages) {
        USHER_TRY_LET(is_dealt_with, deliver(message, event.cursor));
        if (!is_dealt_with) return {};
      }
      USHER_TRY(advance(event.cursor));
    }
    return advance(page->next);
  }

  Step note_page(const msg::EventPage& page) {
    if (!has_reached_server_) {
      std::string start = "after the cursor in " + file_.path();
      if (cursor_.empty()) start = settings_.from_now ? "from now" : "from the oldest event kept";
      // Once this is announced, a crash must not move "now".
      if (cursor_.empty() && settings_.from_now) USHER_TRY(advance(page.next));
      host_.inform(fmt::format("posting to {}, {}", settings_.receiver.url.authority, start));
    }
    has_reached_server_ = true;
    if (std::exchange(is_server_away_, false)) host_.inform("the server is back");
    if (page.behind >= kLagWorthWarning && client::Deadline::clock::now() >= next_lag_warning_) {
      next_lag_warning_ = client::deadline_in(kLagWarningInterval);
      host_.warn(
          fmt::format("{} decisions behind; to catch up sooner, name fewer --types", page.behind));
    }
    return {};
  }

  bool is_worth_waiting_out(const client::Failure& failure) const {
    using enum msg::Status;
    // A server that was never reached is more likely a mistake than a restart.
    if (failure.kind != client::Failure::Kind::refused) return has_reached_server_;
    return failure.is(busy) || failure.is(too_many_connections) || failure.is(not_leader) ||
           failure.is(no_quorum);
  }

  Step wait_for_server(const client::Failure& failure) {
    const std::string status(failure.name());
    if (failure.is(msg::Status::history_gone) || failure.is(msg::Status::history_rewound) ||
        failure.is(msg::Status::foreign_cursor)) {
      return SenderFailure{status, fmt::format("{}: {}; write that cursor in the file",
                                               file_.path(), failure.message)};
    }
    if (!is_worth_waiting_out(failure)) return SenderFailure{status, failure.message};
    if (!std::exchange(is_server_away_, true)) host_.warn(failure.message + "; trying again");
    USHER_TRY(save());
    stops_within(kServerRetryPause);
    return {};
  }

  // False if it was asked to stop before the message was accepted or set aside.
  Result<bool, SenderFailure> deliver(const Message& message, std::string_view event_cursor) {
    // Each pause is a random part, from half to all, of a time that doubles up to the longest.
    Duration ceiling = std::min(settings_.first_pause, settings_.longest_pause);
    Duration pause{};
    const client::Deadline too_long = client::deadline_in(settings_.set_aside_after);
    for (std::uint64_t attempt = 1; !stops_within(pause); ++attempt) {
      retry_set_aside();
      if (is_stopping_) break;
      const Result<HttpAnswer> reply = post(http_, settings_.secrets, message);
      if (is_acceptance(reply)) {
        if (attempt > 1) host_.inform(fmt::format("{} accepted {}", receiver(), message.id));
        ++accepted_;
        // A crash may have come between setting it aside and saving the cursor.
        if (std::ranges::count(to_retry_, message.id) > 0) forget(message.id);
        // The receiver may have come back only since they were tried.
        retry_set_aside();
        to_retry_.clear();
        return true;
      }
      if (reply && reply->status == 410) {
        return SenderFailure{"receiver_gone",
                             receiver() + " answered 410 Gone, which asks for no more messages"};
      }
      pause = ceiling - Duration(random_.below(ceiling.count() / 2 + 1));
      ceiling = std::min(ceiling * 2, settings_.longest_pause);
      const Duration asked =
          reply ? pause_asked_by(std::string(reply->headers["Retry-After"]), clock_.wall())
                : Duration();
      pause = std::max(pause, asked);
      USHER_TRY(save());
      const bool is_overdue = settings_.set_aside_after > Duration() && attempt > 1 &&
                              client::Deadline::clock::now() >= too_long;
      if (is_overdue && set_aside(message, why_refused(reply))) {
        stops_within(asked);
        return true;
      }
      // The id will not do as a cursor: among shards it has only its own shard's part.
      host_.warn(fmt::format(
          "{} did not accept {}: {}; attempt {} is in {}; the cursor after it is {}", receiver(),
          message.id, why_refused(reply), attempt + 1, format_duration(pause), event_cursor));
    }
    return false;
  }

  const std::string& receiver() const { return settings_.receiver.url.authority; }

  // False if it cannot be kept, and so must go on being tried.
  bool set_aside(const Message& message, const std::string& reason) {
    const Result<void> kept = aside_.add({message, format_instant(clock_.wall()), reason});
    if (!kept) {
      host_.warn(fmt::format("cannot set {} aside: {}", message.id, kept.error().message));
      return false;
    }
    to_retry_.push_back(message.id);
    host_.warn(fmt::format("set aside {}, which {} did not accept in {}: {}; {}", message.id,
                           receiver(), format_duration(settings_.set_aside_after), reason,
                           kResendAdvice));
    return true;
  }

  // The receiver may have been away, and not have minded these messages at all. So they come first
  // at each attempt, and an outage of any length keeps the order.
  void retry_set_aside() {
    next_retry_ = client::deadline_in(settings_.longest_pause);
    for (; !to_retry_.empty() && !stops_within({}); to_retry_.pop_front()) {
      const auto refused = aside_.find(to_retry_.front());
      if (!refused) host_.warn(refused.error().message);
      if (!refused || !*refused) continue;
      const Message& message = (*refused)->message;
      if (!post_once(http_, settings_.secrets, message)) return;
      ++accepted_;
      host_.inform(fmt::format("{} accepted {}, which was set aside", receiver(), message.id));
      forget(message.id);
    }
  }

  void forget(const std::string& id) {
    if (const Result<void> removed = aside_.remove(id); !removed)
      host_.warn(removed.error().message);
  }

  void recall_set_aside() {
    const auto kept = aside_.all();
    if (!kept) return host_.warn(kept.error().message);
    for (const RefusedMessage& refused : *kept) to_retry_.push_back(refused.message.id);
    if (kept->empty()) return;
    host_.warn(fmt::format("messages set aside in {}: {}; {}", aside_.folder(), kept->size(),
                           kResendAdvice));
  }

  Step advance(const std::string& cursor) {
    cursor_ = cursor;
    return client::Deadline::clock::now() >= next_save_ ? save() : Step();
  }

  Step save() {
    if (cursor_ == file_.cursor()) return {};
    const Result<void> saved = file_.save(cursor_);
    if (!saved) return SenderFailure{"cursor_not_saved", saved.error().message};
    next_save_ = client::deadline_in(kSaveInterval);
    return {};
  }

  const SenderSettings& settings_;
  CursorFile& file_;
  const SenderHost& host_;
  client::Client client_;
  HttpClient http_;
  SystemClock clock_;
  SystemRandom random_;
  const SetAside aside_{file_.path()};
  // The ids of what was set aside, if the receiver has accepted no later message in this run.
  std::deque<std::string> to_retry_;
  // Everything up to here has been accepted or set aside, or is not wanted.
  std::string cursor_;
  // In engine time.
  std::optional<Instant> started_at_;
  client::Deadline next_retry_;
  client::Deadline next_save_;
  client::Deadline next_lag_warning_;
  std::uint64_t accepted_ = 0;
  bool has_reached_server_ = false;
  bool is_server_away_ = false;
  bool is_stopping_ = false;
};

}  // namespace

Result<std::uint64_t, SenderFailure> send_webhooks(const SenderSettings& settings,
                                                   CursorFile& cursor_file,
                                                   const SenderHost& host) {
  return Sender(settings, cursor_file, host).run();
}

Result<void> post_once(HttpClient& http, const Secrets& secrets, const Message& message) {
  const Result<HttpAnswer> reply = post(http, secrets, message);
  if (is_acceptance(reply)) return {};
  return Error{why_refused(reply)};
}

Result<MessageTypes> parse_types(std::string_view text) {
  MessageTypes types;
  for (const std::string_view name : split(text, ',')) {
    if (name != kRefundDueType && !msg::enum_named<msg::EventType>(name)) {
      return Error{fmt::format("there is no type '{}': choose from {}, {}", name, kRefundDueType,
                               fmt::join(msg::kEnumNames<msg::EventType>, ", "))};
    }
    types.emplace(name);
  }
  return types;
}

}  // namespace usher::webhooks
