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
json::object openapi_document(const std::vector<HttpRoute>& routes) {
  json::object document = json::parse(kOpenApi).as_object();
  document.at("info").as_object()["version"] = release_version();
  json::object paths;
  for (const auto& path : document.at("paths").as_object()) {
    for (const auto& method : path.value().as_object()) {
      const std::string_view id = method.value().at("operationId").as_string();
      if (std::ranges::count(routes, id, &HttpRoute::id) == 0) continue;
      paths.emplace(path.key(), json::object()).first->value().as_object().insert(method);
    }
  }
  document["paths"] = std::move(paths);
  return document;
}

}  // namespace

Result<std::vector<HttpRoute>> route_table(const WebSettings& settings,
                                           std::vector<HttpRoute> extra) {
  std::vector<HttpRoute> table;
  const auto add = [&](std::vector<HttpRoute> group) {
    std::ranges::move(group, std::back_inserter(table));
  };
  add(session_routes(settings));
  add(operation_routes());
  add(map_routes());
  add(ticket_routes());
  add(metrics_routes(settings));
  Result<std::vector<HttpRoute>> payments = payment_routes(settings);
  USHER_TRY(payments);
  add(*std::move(payments));
  add(std::move(extra));

  HttpReply description =
      prepared(HttpReply::content("application/json", api::json_text(openapi_document(table))));
  table.push_back({{.route = "GET /openapi.json", .audience = Audience::anyone},
                   [description = std::move(description)](Call&) { return description; }});
  return table;
}

}  // namespace usher::web
