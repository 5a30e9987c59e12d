// The list of routes, and the small ones that the gateway answers by itself.

#include "web/routes/routes.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <boost/json/parse.hpp>
#include <fmt/format.h>

#include "api/json_text.hpp"
#include "base/clock.hpp"
#include "schemas/cpp/version.hpp"
#include "web/auth/buyer_tokens.hpp"
#include "web/message.hpp"
#include "web/openapi_text.hpp"
#include "web/payments/callback.hpp"
#include "web/payments/provider_routes.hpp"
#include "web/qr_code.hpp"

namespace usher::web {
namespace {

constexpr std::array<std::string_view, 3> kCallerKinds{"anonymous", "buyer", "staff"};

HttpReply show_session(Call& call) {
  USHER_TRY_LET(status, call.engine.call(msg::GetStatus{}));
  const WebSettings& settings = call.settings;
  json::object features{{"guests", settings.guests},
                        {"test_payments", settings.test_payments},
                        {"providers", settings.providers != nullptr},
                        {"metrics", true},
                        {"open_staff", settings.open_staff}};
  for (const auto& [name, is_on] : settings.features) features[name] = is_on;
  const Caller& caller = call.caller;
  json::object session{
      {"kind", kCallerKinds.at(static_cast<std::size_t>(caller.kind))},
      {"buyer", caller.is_buyer() ? json::value(caller.buyer) : json::value()},
      {"guest", caller.is_guest},
      {"role", caller.is_staff() ? json::value(msg::name_of(caller.role)) : json::value()},
      {"now_at", format_instant(instant_from_ms(status.now_at))},
      {"features", std::move(features)},
      {"embed_origins", json::array(settings.embed_origins.begin(), settings.embed_origins.end())}};
  if (!caller.is_staff()) return session;
  USHER_TRY_LET(welcome, call.engine.greet());
  if (welcome.venues.empty()) return session;
  session["venues"] = json::array(welcome.venues.begin(), welcome.venues.end());
  session["features"].as_object()["metrics"] = false;
  return session;
}

HttpReply admit_guest(Call& call) {
  const Guest guest = new_guest(call.settings, SystemClock().wall());
  return json::object{{"token", guest.token},
                      {"buyer", guest.buyer},
                      {"expires_at", format_instant(guest.expires_at)}};
}

HttpReply check_health(Call& call) {
  USHER_TRY(call.engine.call(msg::GetStatus{}));
  return HttpReply::content("text/plain", "ok\n");
}

HttpReply draw_ticket(Call& call) {
  USHER_TRY_LET(order,
                call.engine.call(msg::GetTickets{call.input().id("order"), call.caller.buyer}));
  const std::uint32_t index = call.input().count("index");
  if (index >= order.tickets.size()) {
    return HttpReply::problem(
        404, "unknown_ticket",
        fmt::format("the order has {} tickets, counted from 0", order.tickets.size()));
  }
  return HttpReply::content("image/svg+xml", qr_svg(order.tickets[index].code));
}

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

Result<std::vector<HttpRoute>> all_routes(const WebSettings& settings,
                                          std::vector<HttpRoute> extra) {
  std::vector<HttpRoute> table{{api::endpoints::kHealth, check_health, RunsOn::fiber},
                               {api::endpoints::kGetSession, show_session, RunsOn::fiber},
                               {api::endpoints::kTicketQr, draw_ticket}};
  for (const std::vector<HttpRoute>& group : {command_routes(), map_routes(), std::move(extra)}) {
    table.insert(table.end(), group.begin(), group.end());
  }
  if (settings.guests) table.push_back({api::endpoints::kAdmitGuest, admit_guest, RunsOn::fiber});
  if (settings.test_payments) table.push_back(test_payment_route(settings.engine));
  if (!settings.payment_secret.empty()) {
    USHER_TRY_LET(secrets, webhooks::parse_secrets(settings.payment_secret, "the payment secret"));
    table.push_back(payment_callback_route(std::move(secrets)));
  }
  if (settings.providers) std::ranges::move(provider_routes(settings), std::back_inserter(table));
  share_replies(table);
  HttpReply description =
      prepared(HttpReply::content("application/json", api::json_text(openapi_document(table))));
  table.push_back({{.route = "GET /openapi.json", .audience = Audience::anyone},
                   [description = std::move(description)](Call&) { return description; },
                   RunsOn::fiber,
                   /*counts_size=*/false});
  return table;
}

}  // namespace usher::web
