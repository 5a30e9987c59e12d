#include "web/route_table.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "api/json_text.hpp"
#include "web/caching.hpp"
#include "web/openapi.hpp"
#include "web/payments/payment_routes.hpp"
#include "web/routes/groups.hpp"

namespace usher::web {

Result<std::vector<Route>> route_table(const Settings& settings, std::vector<Route> extra) {
  std::vector<Route> table;
  const auto add = [&](std::vector<Route> group) {
    std::ranges::move(group, std::back_inserter(table));
  };
  add(session_routes(settings));
  add(operation_routes());
  add(map_routes());
  add(ticket_routes());
  add(metrics_routes(settings));
  Result<std::vector<Route>> payments = payment_routes(settings);
  USHER_TRY(payments);
  add(*std::move(payments));
  add(std::move(extra));

  Reply description =
      prepared(Reply::content("application/json", api::json_text(openapi_document(table))));
  table.push_back(
      {.route = "GET /openapi.json",
       .audience = Audience::anyone,
       .handler = [description = std::move(description)](Call&) { return description; }});
  return table;
}

}  // namespace usher::web
