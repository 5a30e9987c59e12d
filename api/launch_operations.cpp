// Waiting rooms and the block list.

#include "api/message_json.hpp"
#include "api/selling.hpp"

namespace usher::api {
namespace {

template <class Op>
Response ask_for_place(client::Client& client, const Input& input) {
  return answer(client, Op{input.text("showing"), input.text("buyer")});
}

Result<void> check_ban_subject(const Input& input) {
  if (input.has("buyer") == input.has("device")) return Error{"name either a buyer or a device"};
  return {};
}

Response add_ban(client::Client& client, const Input& input) {
  USHER_TRY(check_ban_subject(input));
  if (input.has("duration") && input.has("until_at"))
    return Error{"say how long it lasts or when it ends, not both"};
  msg::AddBan request{
      .buyer = input.text("buyer"), .device = input.text("device"), .reason = input.text("reason")};
  USHER_TRY(read_times(input, input.text("zone"), {{"until_at", &request.until_at}}));
  if (input.has("duration")) {
    const auto now = server_now(client);
    USHER_TRY(now);
    request.until_at = to_ms(*now + input.duration("duration"));
  }
  return answer(client, std::move(request));
}

Response lift_ban(client::Client& client, const Input& input) {
  USHER_TRY(check_ban_subject(input));
  return answer(client, msg::LiftBan{input.text("buyer"), input.text("device")});
}

}  // namespace

std::vector<Operation> launch_operations() {
  constexpr Field kShowing{"showing", Type::text, "The showing's name", Use::subject};
  constexpr Field kBuyer{"buyer", Type::text, "The buyer's name in your shop"};
  constexpr Field kDevice{"device", Type::text, "A device's id, in place of a buyer"};
  return {
      {"queue join",
       "Take a place in a showing's waiting room",
       "POST /v1/showings/{showing}/queue/place",
       msg::JoinQueue::kRole,
       {kShowing, kBuyerField},
       ask_for_place<msg::JoinQueue>},
      {"queue status",
       "Show a buyer's place, and the wait",
       "GET /v1/showings/{showing}/queue/place",
       msg::GetQueuePlace::kRole,
       {kShowing, kBuyerField},
       ask_for_place<msg::GetQueuePlace>},
      {"queue show",
       "Count who waits and who is admitted",
       "GET /v1/showings/{showing}/queue",
       msg::GetQueue::kRole,
       {kShowing},
       [](client::Client& client, const Input& input) {
         return answer(client, msg::GetQueue{input.text("showing")});
       }},
      {"ban add",
       "Keep a buyer or a device from seats and queues",
       "POST /v1/bans",
       msg::AddBan::kRole,
       {kBuyer,
        kDevice,
        {"duration", Type::duration, "How long (default: for good)", Use::optional, "for"},
        {"until_at", Type::time, "When it ends", Use::optional, "until"},
        {"zone", Type::text, "The zone of a time without an offset"},
        {"reason", Type::text, "A note for operators; the buyer is not told"}},
       add_ban},
      {"ban lift",
       "End a ban",
       "POST /v1/bans/lift",
       msg::LiftBan::kRole,
       {kBuyer, kDevice},
       lift_ban},
      {"ban list",
       "List the bans in force",
       "GET /v1/bans",
       msg::ListBans::kRole,
       {kLimitField, kAfterField},
       [](client::Client& client, const Input& input) {
         return listing(client, input, msg::ListBans{}, &msg::BanPage::bans);
       }},
  };
}

}  // namespace usher::api
