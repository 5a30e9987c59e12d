#include "web/dispatcher.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <fmt/format.h>

#include "base/clock.hpp"
#include "base/split.hpp"
#include "web/arguments.hpp"
#include "web/buyer_tokens.hpp"
#include "web/caching.hpp"
#include "web/ip.hpp"

namespace usher::web {
namespace {

// Making a large reply is work, so each piece of this size counts as another request.
constexpr std::size_t kBytesPerRequest = std::size_t{64} << 10;

Reply unauthorized(std::string_view detail) { return Reply::problem(401, "unauthorized", detail); }

// The cause names the engine's address, which is not for the public.
Reply engine_lost(bool was_sent) {
  return was_sent
             ? Reply::problem(504, "outcome_unknown", "no answer came; send the same request again")
             : Reply::problem(503, "unreachable", "the gateway cannot use the engine just now");
}

// Neither a proxy on this machine nor a site whose name was pointed at 127.0.0.1 makes a caller
// local.
bool is_local(const Request& request) {
  if (!request.header("x-forwarded-for").empty() || !request.header("forwarded").empty())
    return false;
  const std::string_view host = request.header("host");
  const std::string_view name =
      host.starts_with('[') ? split(host.substr(1), ']').front() : split(host, ':').front();
  const std::optional<Ip> ip = parse_ip(name);
  return name == "localhost" || (ip && is_loopback(*ip));
}

Result<void, Reply> check_audience(const Route& route, const Caller& caller) {
  if (route.audience == Audience::anyone || route.audience == Audience::signer) return {};
  if (caller.kind == Caller::Kind::anonymous) {
    return unauthorized("this route needs a token, as Authorization: Bearer TOKEN");
  }
  if (caller.is_buyer() ? route.audience == Audience::buyers : caller.role >= route.role) return {};
  return forbidden(
      fmt::format("this route needs a token with the role {}", msg::name_of(route.role)));
}

// Another buyer's order gets the very answer that a missing one does.
Result<void, Reply> check_owner(Call& call) {
  const auto order = call.engine.call(msg::GetOrder{call.input().id("order")});
  if (!order && !order.error().is(msg::Status::unknown_order)) return order.error();
  if (order && order->buyer == call.caller.buyer) return {};
  return Reply::problem(404, "unknown_order", "you have no order with this id");
}

// A fault in one handler must not end everybody's connections.
Reply call_handler(const Route& route, Call& call) {
  try {
    return route.handler(call);
  } catch (const std::exception& fault) {
    return Reply::problem(500, "internal_error", fault.what());
  }
}

}  // namespace

Dispatcher::Dispatcher(const Settings& settings)
    : settings_(settings), engines_(settings.engine, 3 * settings.workers) {}

Served Dispatcher::serve(const Request& request, const Match& match) {
  const Route& route = *match.route;
  Visit visit;
  Served served{run(request, match, visit)};
  if (visit.lease) engines_.give_back(*std::move(visit.lease));

  Reply& reply = served.reply;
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

Reply Dispatcher::admit(const Request& request, const Route& route) {
  Visit visit;
  const Result<void, Reply> known = identify(request, route, visit);
  if (visit.lease) engines_.give_back(*std::move(visit.lease));
  return known ? Reply() : known.error();
}

Result<void, Reply> Dispatcher::identify(const Request& request, const Route& route, Visit& visit) {
  const std::string_view header = request.header("authorization");
  if (header.empty() || route.audience == Audience::signer)
    return check_audience(route, visit.caller);

  constexpr std::string_view kScheme = "bearer ";
  const auto lower = [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); };
  visit.token = trim(header.substr(std::min(kScheme.size(), header.size())));
  if (visit.token.empty() ||
      !std::ranges::equal(header.substr(0, kScheme.size()), kScheme, {}, lower)) {
    return unauthorized("give Authorization: Bearer TOKEN");
  }
  if (looks_like_jwt(visit.token)) {
    Result<Caller> buyer = verify_buyer_token(visit.token, settings_, SystemClock().wall());
    if (!buyer) return unauthorized(buyer.error().message);
    visit.caller = *std::move(buyer);
  } else {
    USHER_TRY(identify_staff(request, route, visit));
  }
  return check_audience(route, visit.caller);
}

Result<void, Reply> Dispatcher::identify_staff(const Request& request, const Route& route,
                                               Visit& visit) {
  constexpr std::size_t kLongestTokenBytes = 256;
  const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (visit.token.size() > kLongestTokenBytes || !std::ranges::all_of(visit.token, is_printable)) {
    return unauthorized("the token is not known");
  }
  auto lease = engines_.take(visit.token, route.timeout);
  if (!lease) {
    return lease.error().is(msg::Status::unauthorized) ? unauthorized("the token is not known")
                                                       : engine_lost(false);
  }
  if (lease->is_unchecked && !(settings_.open_staff && is_local(request))) {
    return unauthorized(
        "the engine has no tokens, so nobody can be known as staff. Make one with `usher token new "
        "NAME --role admin` and give it to `usher serve --config`; or, to try things out on this "
        "machine, start `usher web --open-staff`");
  }
  visit.caller = {.kind = Caller::Kind::staff, .role = lease->role};
  visit.lease = *std::move(lease);
  return {};
}

Reply Dispatcher::run(const Request& request, const Match& match, Visit& visit) {
  const Route& route = *match.route;
  USHER_TRY(identify(request, route, visit));
  Result<json::object, Reply> arguments = read_arguments(request, match);
  USHER_TRY(arguments);
  if (!visit.lease) {
    auto lease = engines_.take("", route.timeout);
    if (!lease) return engine_lost(false);
    visit.lease = *std::move(lease);
  }

  const bool is_staff = visit.caller.is_staff();
  Call call{request, visit.caller, *std::move(arguments), *visit.lease->client, settings_};
  if (!is_staff) USHER_TRY(confine_arguments(route, call));
  USHER_TRY(apply_idempotency_key(route, is_staff ? visit.token : settings_.jwt_secret, call));
  USHER_TRY(api::check_arguments(route.fields, call.arguments));
  Reply reply = handle(route, call);
  const bool is_lost = reply.status == 504 || (reply.status == 503 && !call.engine.is_connected());
  return is_lost && !is_staff ? engine_lost(reply.status == 504) : reply;
}

Reply Dispatcher::handle(const Route& route, Call& call) {
  if (call.caller.is_buyer() && is_in_path(route, "order")) USHER_TRY(check_owner(call));
  if (!route.timeout && !call.arguments.contains("wait")) return call_handler(route, call);

  // Requests that wait may hold only some of the workers, so that sales go on.
  const bool has_room = ++long_calls_ <= std::max<std::size_t>(settings_.workers / 4, 1);
  Reply reply =
      has_room ? call_handler(route, call) : busy("too many requests are waiting already");
  --long_calls_;
  return reply;
}

}  // namespace usher::web
