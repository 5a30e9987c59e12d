// The HTTP gateway, as a library. It runs on threads of its own from `start` until it is destroyed.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "web/route.hpp"

namespace usher::web {

class WebServer {
 public:
  // Listens before it returns. It fails if the engine refuses its token, but not if the engine is
  // away. The extra routes join the usual ones, in /openapi.json too.
  static Result<std::unique_ptr<WebServer>> start(WebSettings settings,
                                                  std::vector<HttpRoute> extra = {});

  // Answers the requests that are under way, and closes every connection.
  virtual ~WebServer() = default;

  // With the port that was taken, if 0 was asked for.
  virtual const client::Address& address() const = 0;
  // What the operator should know about these settings.
  virtual const std::vector<std::string>& warnings() const = 0;
};

}  // namespace usher::web
