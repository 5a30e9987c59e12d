// Takes a request to its route, through every check, and then to its handler. Thread-safe. `serve`
// and `admit` block on the engine, so they run on workers.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "web/auth/rate_limiter.hpp"
#include "web/dispatch/arguments.hpp"
#include "web/dispatch/engine_pool.hpp"
#include "web/pages.hpp"

namespace usher::web {

class Dispatcher {
 public:
  // The settings must outlive it.
  Dispatcher(const WebSettings& settings, std::vector<HttpRoute> routes);

  // From the header alone: the request's route, or else its whole reply, which is a page, a
  // preflight or a refusal.
  Result<Match, HttpReply> match(const HttpRequest& request);
  // Serves a request that was matched, and counts what it cost against its address's rate.
  HttpReply serve(const HttpRequest& request, const Match& match);
  // Checks only that the caller may use the route, and gives an empty 200 if so. The body need not
  // have arrived.
  HttpReply admit(const HttpRequest& request, const HttpRoute& route);

 private:
  // Who is calling. For staff, finding that out has taken a connection.
  struct Credentials {
    Caller caller;
    std::string_view token;
    std::optional<EnginePool::Lease> lease;
  };

  RateLimiter& rates_for(const HttpRoute& route) {
    return route.audience == Audience::signer ? callback_rates_ : rates_;
  }
  Result<void, HttpReply> check_rate(const HttpRequest& request, const HttpRoute& route,
                                     std::int64_t requests);
  Result<void, HttpReply> identify(const HttpRequest& request, const HttpRoute& route,
                                   Credentials& credentials);
  Result<void, HttpReply> identify_staff(const HttpRoute& route, Credentials& credentials);
  HttpReply run(const HttpRequest& request, const Match& match, Credentials& credentials);
  HttpReply handle(const HttpRoute& route, Call& call);

  const WebSettings& settings_;
  // Each with the segments of its path.
  std::vector<std::pair<HttpRoute, std::vector<std::string>>> routes_;
  const Pages pages_{settings_.pages};
  RateLimiter rates_{settings_.requests_per_second};
  // Apart, so that browsing from the same address, such as a proxy's, holds up no payment.
  RateLimiter callback_rates_{settings_.requests_per_second};
  EnginePool engines_{settings_.engine, 3 * settings_.workers};
  std::atomic<std::size_t> long_calls_ = 0;
};

}  // namespace usher::web
