// Takes a request to its route, through every check, and then to its handler. Thread-safe. `serve`
// and `admit` suspend, so they run on fibers, and are given the engines of that fiber's thread.
// What the access log should say of the route and the caller goes in `entry`.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "web/access_log.hpp"
#include "web/auth/token_cache.hpp"
#include "web/dispatch/arguments.hpp"
#include "web/engine/shared_engine.hpp"
#include "web/limits/rate_limiter.hpp"
#include "web/limits/unsent_bytes.hpp"
#include "web/pages.hpp"

namespace usher::web {

class Dispatcher {
 public:
  // The settings and `unsent` must outlive it.
  Dispatcher(const WebSettings& settings, std::vector<HttpRoute> routes, UnsentBytes& unsent);

  // From the header alone: the request's route, or else its whole reply, which is a page, a
  // preflight or a refusal.
  Result<Match, HttpReply> match(const HttpRequest& request, AccessEntry& entry);
  // Serves a request that was matched, and counts what it cost against its address's rate.
  HttpReply serve(const HttpRequest& request, const Match& match, SharedEngines& engines,
                  const api::JsonText::Drain& send_part, AccessEntry& entry);
  // Checks only that the caller may use the route, and gives an empty 200 if so. The body need not
  // have arrived.
  HttpReply admit(const HttpRequest& request, const HttpRoute& route, SharedEngines& engines,
                  AccessEntry& entry);

 private:
  struct Credentials {
    Caller caller;
    std::string_view token;
    // With the token of a caller who is staff, and otherwise the gateway's own.
    std::shared_ptr<SharedEngine> engine;
  };

  HttpReply page_for(const HttpRequest& request, const std::vector<std::string>& segments,
                     AccessEntry& entry) const;
  RateLimiter& rates_for(const HttpRoute& route) {
    return route.audience == Audience::signer ? callback_rates_ : rates_;
  }
  Result<void, HttpReply> check_rate(const HttpRequest& request, const HttpRoute& route,
                                     std::int64_t requests, std::int64_t on_credit = 0);
  Result<void, HttpReply> identify(const HttpRequest& request, const HttpRoute& route,
                                   SharedEngines& engines, Credentials& credentials);
  static Result<void, HttpReply> identify_staff(const HttpRoute& route, SharedEngines& engines,
                                                Credentials& credentials);
  HttpReply run(const HttpRequest& request, const Match& match, const Credentials& credentials,
                const api::JsonText::Drain& send_part);
  HttpReply check_and_handle(const HttpRoute& route, std::string_view token, Call call);
  HttpReply handle(const HttpRoute& route, Call& call);
  HttpReply finish(const HttpRoute& route, const Call& call, HttpReply reply);

  const WebSettings& settings_;
  UnsentBytes& unsent_;
  // Each with the segments of its path.
  std::vector<std::pair<HttpRoute, std::vector<std::string>>> routes_;
  const Pages pages_{settings_};
  TokenCache buyer_tokens_{settings_};
  RateLimiter rates_{settings_.requests_per_second};
  // For bad signatures. Apart, so that a sender with a wrong secret is told so, and not slowed by
  // the browsing of its address.
  RateLimiter callback_rates_{settings_.requests_per_second};
  std::atomic<std::size_t> long_calls_ = 0;
};

}  // namespace usher::web
