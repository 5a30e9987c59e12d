#include <array>

#include "base/clock.hpp"
#include "web/buyer_tokens.hpp"
#include "web/routes/groups.hpp"
#include "web/schema.hpp"

namespace usher::web {
namespace {

constexpr std::array<std::string_view, 3> kCallerKinds{"anonymous", "buyer", "staff"};

Reply show_session(Call& call) {
  const auto status = call.engine.call(msg::GetStatus{});
  USHER_TRY(status);
  const Settings& settings = call.settings;
  json::object features{{"guests", settings.guests},
                        {"test_payments", settings.test_payments},
                        {"metrics", settings.metrics.has_value()},
                        {"open_staff", settings.open_staff}};
  for (const auto& [name, is_on] : settings.features) features[name] = is_on;
  const Caller& caller = call.caller;
  return json::object{
      {"kind", kCallerKinds.at(static_cast<std::size_t>(caller.kind))},
      {"buyer", caller.is_buyer() ? json::value(caller.buyer) : json::value()},
      {"guest", caller.is_guest},
      {"role", caller.is_staff() ? json::value(msg::name_of(caller.role)) : json::value()},
      {"now_at", format_instant(instant_from_ms(status->now_at))},
      {"features", std::move(features)}};
}

Reply admit_guest(Call& call) {
  const Guest guest = new_guest(call.settings, SystemClock().wall());
  return json::object{{"token", guest.token},
                      {"buyer", guest.buyer},
                      {"expires_at", format_instant(guest.expires_at)}};
}

Reply check_health(Call& call) {
  USHER_TRY(call.engine.call(msg::GetStatus{}));
  return Reply::content("text/plain", "ok\n");
}

}  // namespace

std::vector<Route> session_routes(const Settings& settings) {
  const json::object text = type_schema("string");
  std::vector<Route> routes{
      {.route = "GET /healthz",
       .name = "health",
       .summary = "Answer ok if the engine answers",
       .audience = Audience::anyone,
       .reply_schema = text,
       .reply_type = "text/plain",
       .handler = check_health},
      {.route = "GET /v1/session",
       .name = "session",
       .summary = "Show who is calling, the engine's time, and what this gateway offers",
       .audience = Audience::anyone,
       .reply_schema = object_schema({{"kind", enum_schema(kCallerKinds)},
                                      {"buyer", or_null(text)},
                                      {"guest", type_schema("boolean")},
                                      {"role", or_null(enum_schema(msg::kEnumNames<msg::Role>))},
                                      {"now_at", time_schema()},
                                      {"features", map_schema(type_schema("boolean"))}}),
       .handler = show_session}};
  if (settings.guests) {
    routes.push_back({.route = "POST /v1/guests",
                      .name = "guest",
                      .summary = "Become a buyer without signing in",
                      .audience = Audience::anyone,
                      .reply_schema = object_schema(
                          {{"token", text}, {"buyer", text}, {"expires_at", time_schema()}}),
                      .handler = admit_guest});
  }
  return routes;
}

}  // namespace usher::web
