#include "web/webhooks/messages.hpp"

#include <utility>

#include <fmt/format.h>

#include "api/json_text.hpp"
#include "api/message_json.hpp"
#include "base/split.hpp"
#include "client/cpp/merged_events.hpp"
#include "schemas/enums.hpp"

namespace usher::webhooks {
namespace {

constexpr std::string_view kRefundDueType = "refund_due";

bool makes_refund_due(const msg::Event& event) {
  return event.refund && event.refund->amount > 0 && event.type != msg::EventType::refund_settled;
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
                                                           client::Client& client) {
  std::vector<Message> messages;
  api::JsonWriter writer(client);
  const auto add = [&](std::string_view type, std::string_view id_prefix, const auto& data) {
    if (!types.empty() && !types.contains(type)) return;
    boost::json::object body{{"type", type},
                             {"timestamp", format_instant(instant_from_ms(event.decided_at))}};
    body["data"] = writer.object(data);
    // A cursor names its store, sequence and time, so no other event has it, even after a restore.
    messages.push_back(
        {std::string(id_prefix).append(client::identity_of(event)), api::json_text(body)});
  };
  add(msg::name_of(event.type), "event_", event);
  if (makes_refund_due(event)) add(kRefundDueType, "refund_", *event.refund);
  if (writer.failure()) return *writer.failure();
  return messages;
}

}  // namespace usher::webhooks
