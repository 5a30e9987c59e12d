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
  Reply reply;
  // How many requests it counts as, against the rate of the caller's address.
  std::int64_t cost = 1;
};

class Dispatcher {
 public:
  // The settings must outlive it.
  explicit Dispatcher(const Settings& settings);

  Served serve(const Request& request, const Match& match);
  // Checks only that the caller may use the route, and gives an empty 200 if so. The body need not
  // have arrived.
  Reply admit(const Request& request, const Route& route);

 private:
  // Who is calling. For staff, finding that out has taken a connection.
  struct Visit {
    Caller caller;
    std::string_view token;
    std::optional<EnginePool::Lease> lease;
  };

  Result<void, Reply> identify(const Request& request, const Route& route, Visit& visit);
  Result<void, Reply> identify_staff(const Route& route, Visit& visit);
  Reply run(const Request& request, const Match& match, Visit& visit);
  Reply handle(const Route& route, Call& call);

  const Settings& settings_;
  EnginePool engines_;
  std::atomic<std::size_t> long_calls_ = 0;
};

}  // namespace usher::web
