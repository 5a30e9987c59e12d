#include "web/dispatch/dispatcher.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <fmt/format.h>

#include "api/json_text.hpp"
#include "base/clock.hpp"
#include "base/split.hpp"
#include "web/auth/buyer_tokens.hpp"
#include "web/crypto.hpp"
#include "web/dispatch/arguments.hpp"
#include "web/dispatch/caching.hpp"

namespace usher::web {
namespace {

// Making a large reply is work, so each piece of this size counts as another request.
constexpr std::size_t kBytesPerRequest = std::size_t{64} << 10;

HttpReply unauthorized(std::string_view detail) {
  return HttpReply::problem(401, "unauthorized", detail);
}

// These two leave out the cause, which names the engine's address and is not for the public.
HttpReply engine_unreachable() {
  return HttpReply::problem(503, "unreachable", "the gateway cannot use the engine just now");
}

HttpReply engine_silent(const json::object& resend_with) {
  std::string detail = "no answer came; send the same request again";
  if (!resend_with.empty()) detail += ", with " + api::json_text(resend_with);
  return HttpReply::problem(504, "outcome_unknown", detail, resend_with);
}

Result<void, HttpReply> check_audience(const HttpRoute& route, const Caller& caller) {
  if (route.audience == Audience::anyone || route.audience == Audience::signer) return {};
  if (caller.kind == Caller::Kind::anonymous) {
    return unauthorized("this route needs a token, as Authorization: Bearer TOKEN");
  }
  if (caller.is_buyer() ? route.audience == Audience::buyers : caller.role >= route.role) return {};
  return forbidden(
      fmt::format("this route needs a token with the role {}", msg::name_of(route.role)));
}

// Another buyer's order gets the very answer that a missing one does.
Result<void, HttpReply> check_owner(Call& call) {
  const auto order = call.engine.call(msg::GetOrder{call.input().id("order")});
  if (!order && !order.error().is(msg::Status::unknown_order)) return order.error();
  if (order && order->buyer == call.caller.buyer) return {};
  return HttpReply::problem(404, "unknown_order", "you have no order with this id");
}

// A fault in one handler must not end everybody's connections.
HttpReply call_handler(const HttpRoute& route, Call& call) {
  try {
    return route.handler(call);
  } catch (const std::exception& fault) {
    return HttpReply::problem(500, "internal_error", fault.what());
  }
}

}  // namespace

Dispatcher::Dispatcher(const WebSettings& settings)
    : settings_(settings), engines_(settings.engine, 3 * settings.workers) {}

Served Dispatcher::serve(const HttpRequest& request, const Match& match) {
  const HttpRoute& route = *match.route;
  Visit visit;
  Served served{run(request, match, visit)};
  if (visit.lease) engines_.give_back(*std::move(visit.lease));

  HttpReply& reply = served.reply;
  const bool is_signed = route.audience == Audience::signer && reply.status != 401;
  if (visit.caller.is_staff() || is_signed) {
    served.cost = 0;
  } else if (reply.body && reply.etag.empty()) {
    served.cost += static_cast<std::int64_t>(reply.body->size() / kBytesPerRequest);
  }
  if (route.audience == Audience::anyone && method_of(route) == "GET" && reply.status == 200 &&
      reply.body) {
    reply = negotiated(request, std::move(reply));
  }
  return served;
}

HttpReply Dispatcher::admit(const HttpRequest& request, const HttpRoute& route) {
  Visit visit;
  const Result<void, HttpReply> known = identify(request, route, visit);
  if (visit.lease) engines_.give_back(*std::move(visit.lease));
  return known ? HttpReply() : known.error();
}

Result<void, HttpReply> Dispatcher::identify(const HttpRequest& request, const HttpRoute& route,
                                             Visit& visit) {
  const std::string_view header = request.header("authorization");
  if (header.empty() || route.audience == Audience::signer)
    return check_audience(route, visit.caller);

  constexpr std::string_view kScheme = "bearer ";
  visit.token = trim(header.substr(std::min(kScheme.size(), header.size())));
  if (visit.token.empty() || !is_keyword(header.substr(0, kScheme.size()), kScheme)) {
    return unauthorized("give Authorization: Bearer TOKEN");
  }
  if (looks_like_jwt(visit.token)) {
    Result<Caller> buyer = verify_buyer_token(visit.token, settings_, SystemClock().wall());
    if (!buyer) return unauthorized(buyer.error().message);
    visit.caller = *std::move(buyer);
  } else {
    USHER_TRY(identify_staff(route, visit));
  }
  return check_audience(route, visit.caller);
}

Result<void, HttpReply> Dispatcher::identify_staff(const HttpRoute& route, Visit& visit) {
  constexpr std::size_t kLongestTokenBytes = 256;
  const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (visit.token.size() > kLongestTokenBytes || !std::ranges::all_of(visit.token, is_printable)) {
    return unauthorized("the token is not known");
  }
  auto lease = engines_.take(visit.token, route.timeout);
  if (!lease) {
    return lease.error().is(msg::Status::unauthorized) ? unauthorized("the token is not known")
                                                       : engine_unreachable();
  }
  // Neither a caller's address nor its headers tell a local user from a proxy on this machine.
  if (lease->is_unchecked && settings_.open_staff &&
      !equal_in_constant_time(visit.token, settings_.staff_secret)) {
    return unauthorized("give the token that `usher web --open-staff` printed when it started");
  }
  if (lease->is_unchecked && !settings_.open_staff) {
    return unauthorized(
        "the engine has no tokens, so nobody can be known as staff. Make one with `usher token new "
        "NAME --role admin` and give it to `usher serve --config`; or, to try things out on this "
        "machine, start `usher web --open-staff`");
  }
  visit.caller = {.kind = Caller::Kind::staff, .role = lease->role};
  visit.lease = *std::move(lease);
  return {};
}

HttpReply Dispatcher::run(const HttpRequest& request, const Match& match, Visit& visit) {
  const HttpRoute& route = *match.route;
  USHER_TRY(identify(request, route, visit));
  Result<json::object, HttpReply> arguments = read_arguments(request, match);
  USHER_TRY(arguments);
  if (!visit.lease) {
    auto lease = engines_.take("", route.timeout);
    if (!lease) return engine_unreachable();
    visit.lease = *std::move(lease);
  }

  const bool is_staff = visit.caller.is_staff();
  Call call{request, visit.caller, *std::move(arguments), *visit.lease->client, settings_};
  if (!is_staff) USHER_TRY(confine_arguments(route, call));
  USHER_TRY(apply_idempotency_key(route, is_staff ? visit.token : settings_.jwt_secret, call));
  USHER_TRY(api::check_arguments(route.parameters, call.arguments));
  HttpReply reply = handle(route, call);
  if (is_staff) return reply;
  if (reply.status == 504) return engine_silent(reply.resend_with);
  return reply.status == 503 && !call.engine.is_connected() ? engine_unreachable() : reply;
}

HttpReply Dispatcher::handle(const HttpRoute& route, Call& call) {
  if (call.caller.is_buyer() && is_in_path(route, "order")) USHER_TRY(check_owner(call));
  if (!route.timeout && !call.arguments.contains("wait")) return call_handler(route, call);

  // Requests that wait may hold only some of the workers, so that sales go on.
  const bool has_room = ++long_calls_ <= std::max<std::size_t>(settings_.workers / 4, 1);
  HttpReply reply =
      has_room ? call_handler(route, call) : busy("too many requests are waiting already");
  --long_calls_;
  return reply;
}

}  // namespace usher::web
