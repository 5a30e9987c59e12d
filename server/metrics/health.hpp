#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "server/pipeline/pipeline.hpp"

namespace usher::server {

// One health check. It has the engine stage make a batch, and follows that batch through the
// journal and reply stages, where it waits behind every commit as a client's reply would. The
// batch need have no records, so an idle server writes nothing.
//
// Any thread may run checks, and several may be under way at once.
class HealthCheck {
 public:
  // Begins the check: wake the engine stage after it. The pipeline and the clock must outlive it.
  HealthCheck(Pipeline& pipeline, const Clock& clock, Duration patience);

  // The verdict, once there is one. An error names the stage that is stuck. It does not block.
  std::optional<Result<void>> poll();

 private:
  const Pipeline& pipeline_;
  const Clock& clock_;
  Duration patience_;
  std::chrono::nanoseconds deadline_;
  std::uint64_t number_;
  // How many batches must have passed: those before the check's own until that one is made.
  std::uint64_t batches_;
  bool made_ = false;
};

}  // namespace usher::server
