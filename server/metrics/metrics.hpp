// What a running server tells its operator: its figures, and whether its stages still move.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "gateway/request_counts.hpp"
#include "server/pipeline/pipeline.hpp"

namespace usher::server {

// Reports the figures that docs/reference/metrics.md lists. Any thread may use it. It waits for no
// stage, so it works while one is stuck. What it refers to must outlive it.
struct MetricsReporter {
  // The answer to GetMetrics.
  msg::Metrics message() const;
  // In Prometheus's text format.
  std::string text() const;

  const Pipeline& pipeline;
  // Of the requests that the gateway answers itself.
  const gateway::RequestCounts& gateway_counts;
  const Clock& clock;
  Uuid store;
  std::uint64_t connection_limit = 0;
  std::uint16_t endpoint_port = 0;
  // Null on a single server.
  const Replica* replica = nullptr;
  Instant started_at = clock.wall();
};

// One health check. It has the engine stage make a batch, and follows that batch through the
// journal and reply stages, where it waits behind every commit as a client's reply would. The
// batch need have no records, so an idle server writes nothing.
//
// Any thread may run checks, and several may be under way at once.
class HealthCheck {
 public:
  // Begins the check: wake the engine stage after it. What it is given must outlive it. With a
  // replica, it also fails while etcd keeps the shard from selling.
  HealthCheck(Pipeline& pipeline, const Clock& clock, Duration patience,
              const Replica* replica = nullptr);

  // The verdict, once there is one. An error names the stage that is stuck. It does not block.
  std::optional<Result<void>> poll();

 private:
  const Pipeline& pipeline_;
  const Clock& clock_;
  const Replica* replica_;
  Duration patience_;
  std::chrono::nanoseconds deadline_;
  std::uint64_t number_;
  // How many batches must have passed: those before the check's own until that one is made.
  std::uint64_t batches_;
  bool made_ = false;
};

}  // namespace usher::server
