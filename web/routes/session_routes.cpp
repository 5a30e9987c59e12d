#include <array>

#include "base/clock.hpp"
#include "web/auth/buyer_tokens.hpp"
#include "web/routes/groups.hpp"

namespace usher::web {
namespace {

constexpr std::array<std::string_view, 3> kCallerKinds{"anonymous", "buyer", "staff"};

HttpReply show_session(Call& call) {
  const auto status = call.engine.call(msg::GetStatus{});
  USHER_TRY(status);
  const WebSettings& settings = call.settings;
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

}  // namespace

std::vector<HttpRoute> session_routes(const WebSettings& settings) {
  std::vector<HttpRoute> routes{{api::endpoints::kHealth, check_health},
                                {api::endpoints::kGetSession, show_session}};
  if (settings.guests) routes.push_back({api::endpoints::kAdmitGuest, admit_guest});
  return routes;
}

}  // namespace usher::web
