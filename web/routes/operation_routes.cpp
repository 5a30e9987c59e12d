// The commands as routes.

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "web/routes/groups.hpp"
#include "web/routes/refund_resends.hpp"

namespace usher::web {
namespace {

HttpReply run_command(const api::Endpoint& endpoint, Call& call) {
  return api::invoke(endpoint, call.engine, std::move(call.arguments));
}

// The gateway's token may be an admin's, to whom a showing comes with its allocations.
HttpReply hide_allocations(const api::Endpoint& endpoint, Call& call) {
  api::Response shown = api::invoke(endpoint, call.engine, std::move(call.arguments));
  if (shown) shown->erase("allocations");
  return shown;
}

// The engine compares the prices as it books, so no change of price can come between.
HttpReply book_if_free(const api::Endpoint& endpoint, Call& call) {
  call.arguments["free_only"] = true;
  const api::Response order = api::invoke(endpoint, call.engine, std::move(call.arguments));
  if (order) return order;
  const std::optional<client::Failure>& failure = order.error().failure;
  if (!failure || !failure->is(msg::Status::price_differs)) return order;
  return forbidden("these seats have a price: lock them, and pay");
}

HttpReply refund_once(const api::Endpoint& endpoint, Call& call) {
  USHER_TRY(make_refund_safe_to_resend(call));
  return run_command(endpoint, call);
}

// A few commands need more over HTTP than the catalogue can say.
HttpReply serve_command(const api::Endpoint& endpoint, Call& call) {
  namespace known = api::endpoints;
  if (&endpoint == &known::kRefundOrder) return refund_once(endpoint, call);
  if (call.caller.is_staff()) return run_command(endpoint, call);
  if (&endpoint == &known::kGetShowing) return hide_allocations(endpoint, call);
  if (&endpoint == &known::kBook) return book_if_free(endpoint, call);
  if (&endpoint == &known::kCheckIn) call.arguments["remote"] = true;
  return run_command(endpoint, call);
}

}  // namespace

std::vector<HttpRoute> operation_routes() {
  std::vector<HttpRoute> routes;
  for (const api::Endpoint* endpoint : api::all_endpoints()) {
    if (endpoint->run == nullptr) continue;
    routes.push_back(
        {*endpoint, [endpoint](Call& call) { return serve_command(*endpoint, call); }});
  }
  return routes;
}

}  // namespace usher::web
