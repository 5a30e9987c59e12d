// The block list.

#include "api/catalogue.hpp"
#include "api/requests.hpp"

namespace usher::api {
namespace {

Result<void> check_ban_subject(const Input& input) {
  if (input.has("buyer") == input.has("device")) return Error{"name either a buyer or a device"};
  return {};
}

}  // namespace

Response run_add_ban(client::Client& client, const Input& input) {
  USHER_TRY(check_ban_subject(input));
  if (input.has("duration") && input.has("until_at")) {
    return Error{"say how long it lasts or when it ends, not both"};
  }
  USHER_TRY_LET(request, read_request<msg::AddBan>(client, input));
  if (input.has("duration")) {
    USHER_TRY_LET(now, server_now(client));
    request.until_at = to_ms(now + input.duration("duration"));
  }
  return answer(client, input, std::move(request));
}

Response run_lift_ban(client::Client& client, const Input& input) {
  USHER_TRY(check_ban_subject(input));
  return send_as_given<msg::LiftBan>(client, input);
}

}  // namespace usher::api
