// Takes a request that has a route through every check, and then to its handler. It blocks on the
// engine, so it runs on workers. Thread-safe.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "web/dispatch/engine_pool.hpp"
#include "web/dispatch/router.hpp"

namespace usher::web {

struct Served {
  HttpReply reply;
  // How many requests it counts as, against the rate of the caller's address.
  std::int64_t cost = 1;
};

class Dispatcher {
 public:
  // The settings must outlive it.
  explicit Dispatcher(const WebSettings& settings);

  Served serve(const HttpRequest& request, const Match& match);
  // Checks only that the caller may use the route, and gives an empty 200 if so. The body need not
  // have arrived.
  HttpReply admit(const HttpRequest& request, const HttpRoute& route);

 private:
  // Who is calling. For staff, finding that out has taken a connection.
  struct Visit {
    Caller caller;
    std::string_view token;
    std::optional<EnginePool::Lease> lease;
  };

  Result<void, HttpReply> identify(const HttpRequest& request, const HttpRoute& route,
                                   Visit& visit);
  Result<void, HttpReply> identify_staff(const HttpRoute& route, Visit& visit);
  HttpReply run(const HttpRequest& request, const Match& match, Visit& visit);
  HttpReply handle(const HttpRoute& route, Call& call);

  const WebSettings& settings_;
  EnginePool engines_;
  std::atomic<std::size_t> long_calls_ = 0;
};

}  // namespace usher::web
