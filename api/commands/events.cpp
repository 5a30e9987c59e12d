#include "api/catalogue.hpp"
#include "api/requests.hpp"

namespace usher::api {

Response run_read_events(client::Client& client, const Input& input) {
  USHER_TRY_LET(request, read_request<msg::ReadEvents>(client, input));
  if (input.has("limit") && request.limit == 0) return Error{"limit: give at least 1"};
  if (input.has("after") && request.from_now) return Error{"give after or from_now, not both"};
  request.wait_ms = client.longest_wait(Duration(request.wait_ms)).count();
  return answer(client, input, std::move(request));
}

}  // namespace usher::api
