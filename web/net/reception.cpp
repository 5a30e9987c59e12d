#include "web/net/reception.hpp"

#include <algorithm>
#include <utility>

#include "web/dispatch/caching.hpp"
#include "web/net/reply_head.hpp"

namespace usher::web {
namespace {

RateLimiter& rates_for(Site& site, const Match& match) {
  return match.route->audience == Audience::signer ? site.callback_rates : site.rates;
}

Result<void, HttpReply> check_rate(Site& site, const Match& match, const Ip& caller,
                                   std::int64_t requests) {
  const Duration wait = rates_for(site, match).admit(caller, requests, SteadyClock::now());
  if (wait == Duration::zero()) return {};
  return HttpReply::problem(429, "rate_limited", "too many requests come from your address",
                            {{"limit", "requests_per_second"},
                             {"allowed", site.settings.requests_per_second},
                             {"retry_after_ms", wait.count()}});
}

}  // namespace

HttpRequest make_request(std::string_view method, std::string_view target) {
  const std::size_t mark = target.find('?');
  return {.method = std::string(method),
          .path = std::string(target.substr(0, mark)),
          .query = std::string(mark == std::string_view::npos ? "" : target.substr(mark + 1))};
}

void add_header(HttpRequest& request, std::string_view name, std::string_view value) {
  for (char& letter : request.headers.emplace_back(name, value).first) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
}

Result<Match, HttpReply> receive(Site& site, const HttpRequest& request, const Ip& caller) {
  if (request.method == "OPTIONS") return preflight_reply();
  const auto parts = path_parts(request.path);
  USHER_TRY(parts);
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  Match match = site.router.match(method, *parts);
  if (!match.other_methods.empty() && match.route == nullptr) {
    return HttpReply::problem(405, "method_not_allowed", "this path takes " + match.other_methods)
        .with("Allow", match.other_methods);
  }
  if (match.route == nullptr) {
    // Pages are not counted: one visit loads dozens of files, which cost next to nothing.
    std::optional<HttpReply> page = method == "GET" ? site.pages.find(*parts) : std::nullopt;
    if (page) return negotiated(request, *std::move(page));
    return HttpReply::problem(404, "not_found",
                              "there is nothing here; /openapi.json lists the routes");
  }
  USHER_TRY(check_rate(site, match, caller, 1));
  return match;
}

HttpReply serve_within_rate(Site& site, const HttpRequest& request, const Match& match,
                            const Ip& caller) {
  // A burst of costly requests is admitted before the cost of the first is known.
  USHER_TRY(check_rate(site, match, caller, 0));
  Served served = site.dispatcher.serve(request, match);
  rates_for(site, match).adjust(caller, served.cost - 1, SteadyClock::now());
  return std::move(served.reply);
}

}  // namespace usher::web
