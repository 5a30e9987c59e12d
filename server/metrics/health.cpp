#include "server/metrics/health.hpp"

#include <fmt/format.h>

namespace usher::server {

HealthCheck::HealthCheck(Pipeline& pipeline, const Clock& clock, Duration patience)
    : pipeline_(pipeline),
      clock_(clock),
      patience_(patience),
      deadline_(clock.boot() + patience),
      number_(++pipeline.checks_asked),
      batches_(pipeline.batches.published(0)) {}

std::optional<Result<void>> HealthCheck::poll() {
  const bool late = clock_.boot() >= deadline_;
  if (!made_ && pipeline_.checks_made >= number_) {
    made_ = true;
    batches_ = pipeline_.check_batches;
  }
  const bool replied = pipeline_.batches.published(2) >= batches_;
  if (made_ && replied) return Result<void>();
  if (!late) return std::nullopt;

  // The engine is the last suspect, since it has to wait when a later stage keeps its batches.
  const char* cause = "the engine is stuck: it has taken no work";
  if (pipeline_.batches.published(1) < batches_) {
    cause = "the journal is stuck: the disk has not finished its writes";
  } else if (!replied) {
    cause = "the gateway is stuck: it has not sent the replies that are ready";
  }
  return Error{fmt::format("{} within {}", cause, format_duration(patience_))};
}

}  // namespace usher::server
