// The HTTP gateway, as a library. It runs on threads of its own from `start` until it is destroyed.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "web/route.hpp"

namespace usher::web {

class Gateway {
 public:
  // Listens before it returns. It fails if the engine refuses its token, but not if the engine is
  // away. The extra routes join the usual ones, in /openapi.json too.
  static Result<std::unique_ptr<Gateway>> start(Settings settings, std::vector<Route> extra = {});

  // Answers the requests that have reached a worker's queue, and closes every connection.
  virtual ~Gateway() = default;

  // With the port that was taken, if 0 was asked for.
  virtual const client::Address& address() const = 0;
  // What the operator should know about these settings.
  virtual const std::vector<std::string>& warnings() const = 0;
};

}  // namespace usher::web
