#pragma once

#include <cstdint>
#include <string>

#include "base/clock.hpp"
#include "base/uuid.hpp"
#include "gateway/request_counts.hpp"
#include "server/pipeline/pipeline.hpp"
#include "server/settings.hpp"

namespace usher::server {

// Reports on a running server in Prometheus's text format. docs/metrics.md lists the metrics.
class Metrics {
 public:
  // `refusals` are the gateway's counts. They, the pipeline and the clock must outlive it.
  Metrics(const Pipeline& pipeline, const gateway::RequestCounts& refusals,
          const ServerSettings& settings, const Uuid& store, const Clock& clock);

  // Any thread may call it. It waits for no stage, so it works while one is stuck.
  std::string text() const;

 private:
  const Pipeline& pipeline_;
  const gateway::RequestCounts& refusals_;
  const std::uint64_t memory_limit_bytes_;
  const std::uint64_t connection_limit_;
  const Uuid store_;
  const Clock& clock_;
  const Instant started_at_;
};

}  // namespace usher::server
