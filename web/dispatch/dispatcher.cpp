#include "web/dispatch/dispatcher.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <fmt/format.h>

#include "api/json_text.hpp"
#include "base/clock.hpp"
#include "base/crypto.hpp"
#include "base/split.hpp"
#include "web/auth/buyer_tokens.hpp"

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

// The answer to OPTIONS, with which a browser asks what a script from another origin may send.
HttpReply preflight_reply() {
  HttpReply reply;
  reply.status = 204;
  reply.headers = {{"Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"},
                   {"Access-Control-Allow-Headers",
                    "Authorization, Content-Type, Idempotency-Key, If-None-Match"},
                   {"Access-Control-Max-Age", "7200"}};
  return reply;
}

bool fits_segment(const std::string& pattern, const std::string& segment) {
  return pattern.starts_with('{') ? !segment.empty() : pattern == segment;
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

Dispatcher::Dispatcher(const WebSettings& settings, std::vector<HttpRoute> routes)
    : settings_(settings) {
  for (HttpRoute& route : routes) {
    std::vector<std::string> pattern = api::parse_target(route.path())->segments;
    routes_.emplace_back(std::move(route), std::move(pattern));
  }
}

Result<Match, HttpReply> Dispatcher::match(const HttpRequest& request) {
  if (request.method == "OPTIONS") return preflight_reply();
  USHER_TRY_LET(target, api::parse_target(request.target));
  const std::vector<std::string>& segments = target.segments;
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  std::string allowed;
  for (const auto& [route, pattern] : routes_) {
    if (!std::ranges::equal(pattern, segments, fits_segment)) continue;
    if (route.method() != method) {
      allowed.append(allowed.empty() ? "" : ", ").append(route.method());
      continue;
    }
    USHER_TRY(check_rate(request, route, 1));
    Match found{.route = &route, .query = std::move(target.query)};
    for (std::size_t at = 0; at < segments.size(); ++at) {
      if (!pattern[at].starts_with('{')) continue;
      found.path_arguments.emplace_back(pattern[at].substr(1, pattern[at].size() - 2),
                                        segments[at]);
    }
    return found;
  }
  if (!allowed.empty()) {
    return HttpReply::problem(405, "method_not_allowed", "this path takes " + allowed)
        .with("Allow", allowed);
  }
  // Pages are not counted: one visit loads dozens of files, which cost next to nothing.
  std::optional<HttpReply> page = method == "GET" ? pages_.find(segments) : std::nullopt;
  if (page) return negotiated(request, *std::move(page));
  return HttpReply::problem(404, "not_found",
                            "there is nothing here; /openapi.json lists the routes");
}

Result<void, HttpReply> Dispatcher::check_rate(const HttpRequest& request, const HttpRoute& route,
                                               std::int64_t requests) {
  const Duration wait =
      rates_for(route).admit(request.address, requests, RateLimiter::Time::clock::now());
  if (wait == Duration::zero()) return {};
  return HttpReply::problem(429, "rate_limited", "too many requests come from your address",
                            {{"limit", "requests_per_second"},
                             {"allowed", settings_.requests_per_second},
                             {"retry_after_ms", wait.count()}});
}

HttpReply Dispatcher::serve(const HttpRequest& request, const Match& match) {
  const HttpRoute& route = *match.route;
  // A burst of costly requests is admitted before the cost of the first is known.
  USHER_TRY(check_rate(request, route, 0));
  Credentials credentials;
  HttpReply reply = run(request, match, credentials);
  if (credentials.lease) engines_.give_back(*std::move(credentials.lease));

  // It was counted as one request when it was matched.
  std::int64_t cost = 1;
  const bool is_signed = route.audience == Audience::signer && reply.status != 401;
  if (credentials.caller.is_staff() || is_signed) {
    cost = 0;
  } else if (reply.body && reply.etag.empty()) {
    cost += static_cast<std::int64_t>(reply.body->size() / kBytesPerRequest);
  }
  rates_for(route).adjust(request.address, cost - 1, RateLimiter::Time::clock::now());
  const bool is_public = route.audience == Audience::anyone && route.method() == "GET";
  if (is_public && reply.status == 200 && reply.body) return negotiated(request, std::move(reply));
  return reply;
}

HttpReply Dispatcher::admit(const HttpRequest& request, const HttpRoute& route) {
  Credentials credentials;
  const Result<void, HttpReply> known = identify(request, route, credentials);
  if (credentials.lease) engines_.give_back(*std::move(credentials.lease));
  return known ? HttpReply() : known.error();
}

Result<void, HttpReply> Dispatcher::identify(const HttpRequest& request, const HttpRoute& route,
                                             Credentials& credentials) {
  const std::string_view header = request.header("authorization");
  if (header.empty() || route.audience == Audience::signer)
    return check_audience(route, credentials.caller);

  constexpr std::string_view kScheme = "bearer ";
  credentials.token = trim(header.substr(std::min(kScheme.size(), header.size())));
  if (credentials.token.empty() || !is_keyword(header.substr(0, kScheme.size()), kScheme)) {
    return unauthorized("give Authorization: Bearer TOKEN");
  }
  if (looks_like_jwt(credentials.token)) {
    Result<Caller> buyer = verify_buyer_token(credentials.token, settings_, SystemClock().wall());
    if (!buyer) return unauthorized(buyer.error().message);
    credentials.caller = *std::move(buyer);
  } else {
    USHER_TRY(identify_staff(route, credentials));
  }
  return check_audience(route, credentials.caller);
}

Result<void, HttpReply> Dispatcher::identify_staff(const HttpRoute& route,
                                                   Credentials& credentials) {
  constexpr std::size_t kLongestTokenBytes = 256;
  const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (credentials.token.size() > kLongestTokenBytes ||
      !std::ranges::all_of(credentials.token, is_printable)) {
    return unauthorized("the token is not known");
  }
  auto lease = engines_.take(credentials.token, route.timeout);
  if (!lease) {
    return lease.error().is(msg::Status::unauthorized) ? unauthorized("the token is not known")
                                                       : engine_unreachable();
  }
  // Neither a caller's address nor its headers tell a local user from a proxy on this machine.
  if (lease->is_unchecked && settings_.open_staff &&
      !equal_in_constant_time(credentials.token, settings_.staff_secret)) {
    return unauthorized("give the token that `usher web --open-staff` printed when it started");
  }
  if (lease->is_unchecked && !settings_.open_staff) {
    return unauthorized(
        "the engine has no tokens, so nobody can be known as staff. Make one with `usher token new "
        "NAME --role admin` and give it to `usher serve --config`; or, to try things out on this "
        "machine, start `usher web --open-staff`");
  }
  credentials.caller = {.kind = Caller::Kind::staff, .role = lease->role};
  credentials.lease = *std::move(lease);
  return {};
}

HttpReply Dispatcher::run(const HttpRequest& request, const Match& match,
                          Credentials& credentials) {
  const HttpRoute& route = *match.route;
  USHER_TRY(identify(request, route, credentials));
  USHER_TRY_LET(arguments, read_arguments(request, match));
  if (!credentials.lease) {
    auto lease = engines_.take("", route.timeout);
    if (!lease) return engine_unreachable();
    credentials.lease = *std::move(lease);
  }

  const bool is_staff = credentials.caller.is_staff();
  Call call{request, credentials.caller, std::move(arguments), *credentials.lease->client,
            settings_};
  if (!is_staff) USHER_TRY(confine_arguments(route, call));
  USHER_TRY(
      apply_idempotency_key(route, is_staff ? credentials.token : settings_.jwt_secret, call));
  USHER_TRY(api::check_arguments(route.parameters, call.arguments));
  HttpReply reply = handle(route, call);
  if (is_staff) return reply;
  if (reply.status == 504) return engine_silent(reply.resend_with);
  return reply.status == 503 && !call.engine.is_connected() ? engine_unreachable() : reply;
}

HttpReply Dispatcher::handle(const HttpRoute& route, Call& call) {
  if (call.caller.is_buyer() && route.route.find("{order}") != std::string_view::npos)
    USHER_TRY(check_owner(call));
  if (!route.timeout && !call.arguments.contains("wait")) return call_handler(route, call);

  // Requests that wait may hold only some of the workers, so that sales go on.
  const bool has_room = ++long_calls_ <= std::max<std::size_t>(settings_.workers / 4, 1);
  HttpReply reply =
      has_room ? call_handler(route, call) : busy("too many requests are waiting already");
  --long_calls_;
  return reply;
}

}  // namespace usher::web
