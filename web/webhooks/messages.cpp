#include "web/webhooks/messages.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "api/json_text.hpp"
#include "api/message_json.hpp"
#include "base/split.hpp"
#include "client/cpp/routing/merged_events.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::webhooks {
namespace {

constexpr std::string_view kRefundDueType = "refund_due";

bool makes_refund_due(const msg::Event& event) {
  return event.refund && event.refund->amount > 0 && event.type != msg::EventType::refund_settled;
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

}  // namespace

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
    Result<bool, client::Failure> is_settled = false;
    if (instant_from_ms(event.decided_at) < started_at) {
      is_settled = has_been_settled(*event.refund, client);
    }
    USHER_TRY(is_settled);
    if (!*is_settled) add(kRefundDueType, "refund_", *event.refund);
  }
  if (writer.failure()) return *writer.failure();
  return messages;
}

}  // namespace usher::webhooks
