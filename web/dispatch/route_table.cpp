#include "web/dispatch/route_table.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <boost/json/parse.hpp>

#include "api/json_text.hpp"
#include "schemas/cpp/version.hpp"
#include "web/dispatch/caching.hpp"
#include "web/openapi_text.hpp"
#include "web/payments/payment_routes.hpp"
#include "web/routes/groups.hpp"

namespace usher::web {
namespace {

// The catalogue's, without the routes that this gateway lacks.
json::object openapi_document(const std::vector<Route>& routes) {
  json::object document = json::parse(kOpenApi).as_object();
  document.at("info").as_object()["version"] = release_version();
  json::object paths;
  for (const auto& path : document.at("paths").as_object()) {
    for (const auto& method : path.value().as_object()) {
      const std::string_view id = method.value().at("operationId").as_string();
      if (std::ranges::count(routes, id, &Route::id) == 0) continue;
      paths.emplace(path.key(), json::object()).first->value().as_object().insert(method);
    }
  }
  document["paths"] = std::move(paths);
  return document;
}

}  // namespace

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
  table.push_back({{.route = "GET /openapi.json", .audience = Audience::anyone},
                   [description = std::move(description)](Call&) { return description; }});
  return table;
}

}  // namespace usher::web
