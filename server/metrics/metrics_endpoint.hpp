#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/result.hpp"
#include "server/machine.hpp"
#include "server/metrics/metrics.hpp"
#include "server/settings.hpp"

namespace usher::server {

// Serves /metrics and /healthz over HTTP, on a thread of its own. A connection carries one request.
class MetricsEndpoint {
 public:
  // Both are called on the endpoint's thread, until it is destroyed.
  struct Sources {
    std::function<std::string()> metrics;
    std::function<HealthCheck()> begin_check;
  };

  // Takes the port, and answers nobody until start().
  static Result<std::unique_ptr<MetricsEndpoint>> listen(const MetricsSettings& settings);

  // Drops its connections and ends its thread.
  virtual ~MetricsEndpoint() = default;

  virtual void start(Sources sources, const Cpus& cpus) = 0;

  // "HOST:PORT", as bound.
  virtual std::string address() const = 0;
  virtual std::uint16_t port() const = 0;
};

}  // namespace usher::server
