#include "web/dispatch/dispatcher.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "api/json_text.hpp"
#include "base/clock.hpp"
#include "base/split.hpp"
#include "client/cpp/routing/shard_cache.hpp"
#include "web/engine/fiber_carrier.hpp"

namespace usher::web {
namespace {

// Making and sending a large reply is work, so each piece of this size counts as another request.
constexpr std::size_t kBytesPerRequest = std::size_t{64} << 10;

HttpReply unauthorized(std::string_view detail) {
  return HttpReply::problem(401, "unauthorized", detail);
}

// It leaves out the cause, which names the engine's address and is not for the public.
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

// Empty unless the header is "Bearer TOKEN".
std::string_view bearer_token(std::string_view header) {
  constexpr std::string_view kScheme = "bearer ";
  return is_keyword(header.substr(0, kScheme.size()), kScheme) ? trim(header.substr(kScheme.size()))
                                                               : std::string_view();
}

// Before any token is checked: a false one is refused without holding its place for long.
Priority priority_of(const HttpRequest& request, const HttpRoute& route) {
  const std::string_view token = bearer_token(request.header("authorization"));
  if (route.audience == Audience::signer || route.id == api::endpoints::kHealth.id ||
      (!token.empty() && !looks_like_jwt(token))) {
    return Priority::essential;
  }
  namespace known = api::endpoints;
  const bool is_queueing =
      route.id == known::kJoinQueue.id || route.id == known::kGetQueuePlace.id ||
      route.id == known::kJoinWaitlist.id || route.id == known::kGetWaitlistPlace.id;
  return route.audience == Audience::buyers && !is_queueing ? Priority::buying : Priority::browsing;
}

// Another buyer's order gets the very answer that a missing one does. The engine checks whose it is
// in a request that names the buyer, and the carrier in an order that is read. Only a route that
// may do neither costs a round trip here.
Result<void, HttpReply> confine_to_own_order(const HttpRoute& route, Call& call) {
  if (call.carrier != nullptr) {
    call.carrier->confine_to(call.caller.buyer);
    if (call.arguments.contains("buyer") || route.id == api::endpoints::kGetOrder.id ||
        route.id == api::endpoints::kGetPaying.id)
      return {};
  }
  const auto order = call.engine.call(msg::GetOrder{call.input().id("order")});
  if (!order && !order.error().is(msg::Status::unknown_order)) return order.error();
  if (order && order->buyer == call.caller.buyer) return {};
  return no_such_order();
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

HttpReply wrong_method(const std::string& allowed) {
  return HttpReply::problem(405, "method_not_allowed", "this path takes " + allowed)
      .with("Allow", allowed);
}

std::string_view kind_of(const Caller& caller) {
  if (caller.is_buyer()) return caller.is_guest ? "guest" : "buyer";
  return caller.is_staff() ? "staff" : "anonymous";
}

// That of the showing or the order in the path, if it is known.
std::optional<std::size_t> shard_named_by(const Match& match, const client::ShardCache& shards) {
  for (const auto& [name, value] : match.path_arguments) {
    if (name == "showing") return shards.position_of(value);
    if (name != "order") continue;
    if (const auto order = parse_uuid(value)) return shards.position_of(*order);
  }
  return std::nullopt;
}

bool fits_segment(const std::string& pattern, const std::string& segment) {
  return pattern.starts_with('{') ? !segment.empty() : pattern == segment;
}

}  // namespace

Dispatcher::Dispatcher(const WebSettings& settings, std::vector<HttpRoute> routes,
                       UnsentBytes& unsent)
    : settings_(settings), unsent_(unsent) {
  for (HttpRoute& route : routes) {
    std::vector<std::string> pattern = api::parse_target(route.path())->segments;
    routes_.emplace_back(std::move(route), std::move(pattern));
  }
}

Result<Match, HttpReply> Dispatcher::match(const HttpRequest& request, AccessEntry& entry) {
  if (request.method == "OPTIONS") return preflight_reply();
  USHER_TRY_LET(target, api::parse_target(request.target));
  const std::vector<std::string>& segments = target.segments;
  const std::string_view method =
      request.method == "HEAD" ? "GET" : std::string_view(request.method);
  std::string allowed;
  for (const auto& [route, pattern] : routes_) {
    // From the end, since nearly all begin alike.
    if (!std::equal(pattern.rbegin(), pattern.rend(), segments.rbegin(), segments.rend(),
                    fits_segment))
      continue;
    if (route.method() != method) {
      allowed.append(allowed.empty() ? "" : ", ").append(route.method());
      if (route.method() == "GET") allowed += ", HEAD";
      continue;
    }
    entry.route = route.path();
    // Whether a signed request counts is known only from its body.
    if (route.audience != Audience::signer) USHER_TRY(check_rate(request, route, 1));
    Match found{
        .route = &route, .query = std::move(target.query), .priority = priority_of(request, route)};
    for (std::size_t at = 0; at < segments.size(); ++at) {
      if (!pattern[at].starts_with('{')) continue;
      found.path_arguments.emplace_back(pattern[at].substr(1, pattern[at].size() - 2),
                                        segments[at]);
    }
    return found;
  }
  if (!allowed.empty()) return wrong_method(allowed);
  return page_for(request, segments, entry);
}

// Pages are not counted: one visit loads dozens of files, which cost next to nothing.
HttpReply Dispatcher::page_for(const HttpRequest& request, const std::vector<std::string>& segments,
                               AccessEntry& entry) const {
  const bool is_read = request.method == "GET" || request.method == "HEAD";
  if (std::optional<HttpReply> page = pages_.find(segments)) {
    entry.route = "page";
    return is_read ? negotiated(request, *std::move(page)) : wrong_method("GET, HEAD");
  }

  const bool is_api = !segments.empty() && segments.front() == "v1";
  if (is_read && !is_api && request.accepts("accept", "text/html").value_or(false)) {
    if (std::optional<HttpReply> page = pages_.find({"not-found"})) {
      page->status = 404;
      // Without one, nobody keeps it.
      page->etag.clear();
      return *std::move(page);
    }
  }
  return HttpReply::problem(404, "not_found",
                            "there is nothing here; /openapi.json lists the routes");
}

Result<void, HttpReply> Dispatcher::check_rate(const HttpRequest& request, const HttpRoute& route,
                                               std::int64_t requests, std::int64_t on_credit) {
  const Duration wait =
      rates_for(route).admit(request.address, requests, on_credit, RateLimiter::Time::clock::now());
  if (wait == Duration::zero()) return {};
  return HttpReply::problem(429, "rate_limited", "too many requests come from your address",
                            {{"limit", "requests_per_second"},
                             {"allowed", settings_.requests_per_second},
                             {"retry_after_ms", wait.count()}});
}

HttpReply Dispatcher::serve(const HttpRequest& request, const Match& match, SharedEngines& engines,
                            const api::JsonText::Drain& send_part, AccessEntry& entry) {
  const HttpRoute& route = *match.route;
  Credentials credentials{.engine = engines.own()};
  const Result<void, HttpReply> known = identify(request, route, engines, credentials);
  HttpReply reply = known ? run(request, match, credentials, send_part) : known.error();
  const bool is_signed = route.audience == Audience::signer && reply.status < 300;
  entry.caller = is_signed ? "signer" : kind_of(credentials.caller);

  if (route.audience == Audience::signer && (reply.status == 401 || reply.status == 404))
    USHER_TRY(check_rate(request, route, 1));
  // It was counted as one request when it was matched.
  const bool is_staff = credentials.caller.is_staff();
  if (is_staff) rates_.adjust(request.address, -1, RateLimiter::Time::clock::now());
  if (!reply.body) return reply;
  // Only the answer to a read can be withheld.
  reply.body = is_staff || route.method() != "GET" ? unsent_.hold(std::move(reply.body))
                                                   : unsent_.try_hold(std::move(reply.body));
  if (!reply.body) return busy("too many large replies are waiting for their readers");
  return reply;
}

HttpReply Dispatcher::admit(const HttpRequest& request, const HttpRoute& route,
                            SharedEngines& engines, AccessEntry& entry) {
  Credentials credentials;
  const Result<void, HttpReply> known = identify(request, route, engines, credentials);
  entry.caller = kind_of(credentials.caller);
  return known ? HttpReply() : known.error();
}

Result<void, HttpReply> Dispatcher::identify(const HttpRequest& request, const HttpRoute& route,
                                             SharedEngines& engines, Credentials& credentials) {
  const std::string_view header = request.header("authorization");
  if (header.empty() || route.audience == Audience::signer)
    return check_audience(route, credentials.caller);

  credentials.token = bearer_token(header);
  if (credentials.token.empty()) return unauthorized("give Authorization: Bearer TOKEN");
  if (looks_like_jwt(credentials.token)) {
    Result<Caller> buyer = buyer_tokens_.verify(credentials.token, SystemClock().wall());
    if (!buyer) return unauthorized(buyer.error().message);
    credentials.caller = *std::move(buyer);
  } else {
    USHER_TRY(identify_staff(route, engines, credentials));
  }
  return check_audience(route, credentials.caller);
}

Result<void, HttpReply> Dispatcher::identify_staff(const HttpRoute& route, SharedEngines& engines,
                                                   Credentials& credentials) {
  constexpr std::size_t kLongestTokenBytes = 256;
  const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (credentials.token.size() > kLongestTokenBytes ||
      !std::ranges::all_of(credentials.token, is_printable)) {
    return unauthorized("the token is not known");
  }
  credentials.engine = engines.for_token(credentials.token);
  // What a fiber does, it does through the engine, which checks the token again.
  std::optional<msg::Role> role =
      route.runs_on == RunsOn::fiber ? credentials.engine->recent_role() : std::nullopt;
  if (!role) {
    const auto checked =
        credentials.engine->on_worker(Workers::usual, std::nullopt, [](client::Client&) {});
    if (!checked && checked.error().is(msg::Status::unauthorized)) {
      return unauthorized(checked.error().message);
    }
    USHER_TRY(checked);
    engines.keep(credentials.engine);
    role = *checked;
  }
  credentials.caller = {.kind = Caller::Kind::staff, .role = *role};
  return {};
}

HttpReply Dispatcher::run(const HttpRequest& request, const Match& match,
                          const Credentials& credentials, const api::JsonText::Drain& send_part) {
  FiberCarrier carrier(credentials.engine, match.priority);
  const auto run_with = [&](client::Client& engine, FiberCarrier* its_carrier) -> HttpReply {
    // A burst of costly requests is queued for the workers before the cost of the first is known.
    if (its_carrier == nullptr) USHER_TRY(check_rate(request, *match.route, 0));
    api::ArgumentList arguments(match.route->parameters);
    USHER_TRY(read_arguments(request, match, arguments));
    return check_and_handle(
        *match.route, credentials.token,
        {request, credentials.caller, arguments, engine, settings_, send_part, its_carrier});
  };
  HttpReply reply;
  if (match.route->runs_on == RunsOn::fiber) {
    client::Client engine(carrier, settings_.engine.timeout);
    reply = run_with(engine, &carrier);
    if (carrier.starts_over()) reply = run_with(engine, &carrier);
  } else {
    carrier.expect_shard(shard_named_by(match, *settings_.engine.atlas));
    reply = carrier.on_worker(
        carrier.workers(), [&](client::Client& engine) { return run_with(engine, nullptr); },
        match.route->timeout);
  }

  if (credentials.caller.is_staff()) {
    const client::Failure* refusal = credentials.engine->token_refusal();
    if (reply.status == 403 && refusal != nullptr) return unauthorized(refusal->message);
  } else if (reply.status == 504) {
    return engine_silent(reply.resend_with);
  } else if (reply.status == 503 && !carrier.is_connected()) {
    return engine_away();
  }
  return reply;
}

HttpReply Dispatcher::check_and_handle(const HttpRoute& route, std::string_view token, Call call) {
  const bool is_staff = call.caller.is_staff();
  if (!is_staff) USHER_TRY(confine_arguments(route, call));
  USHER_TRY(apply_idempotency_key(route, is_staff ? token : settings_.jwt_secret, call));
  USHER_TRY(call.arguments.check());
  return finish(route, call, handle(route, call));
}

HttpReply Dispatcher::handle(const HttpRoute& route, Call& call) {
  if (call.caller.is_buyer() && route.route.find("{order}") != std::string_view::npos)
    USHER_TRY(confine_to_own_order(route, call));
  if (!route.timeout && !call.arguments.contains("wait")) return call.run(route.handler);

  // Requests that wait may hold only some of the workers, so that the others are served.
  const bool has_room = ++long_calls_ <= std::max<std::size_t>(settings_.workers / 4, 1);
  HttpReply reply =
      has_room ? call.run(route.handler) : busy("too many requests are waiting already");
  --long_calls_;
  return reply;
}

HttpReply Dispatcher::finish(const HttpRoute& route, const Call& call, HttpReply reply) {
  if (!reply.body) return reply;
  const bool is_read = route.method() == "GET";
  const auto more = static_cast<std::int64_t>(reply.body->size() / kBytesPerRequest);
  if (more > 0 && route.counts_size && !call.caller.is_staff()) {
    if (is_read) {
      USHER_TRY(check_rate(call.request, route, 0, more));
    } else {
      rates_for(route).adjust(call.request.address, more, RateLimiter::Time::clock::now());
    }
  }
  if (is_read && route.audience == Audience::anyone && reply.status == 200) {
    return negotiated(call.request, std::move(reply));
  }
  return reply;
}

}  // namespace usher::web
