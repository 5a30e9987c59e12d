#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "base/clock.hpp"
#include "server/pipeline/pipeline.hpp"
#include "server/snapshots/snapshotter.hpp"

namespace usher::server {

// Starts a snapshot when a client has asked for one or one is due, and answers those requests. Only
// the maintenance stage's thread uses it.
class SnapshotScheduler {
 public:
  // The first two numbers tell of the newest snapshot at the start: its sequence, and the bytes
  // of records after it. The pipeline, the snapshotter and the clock must outlive it.
  SnapshotScheduler(Pipeline& pipeline, Sequence sequence, std::uint64_t uncovered_bytes,
                    const SnapshotSchedule& schedule, Snapshotter& snapshotter, const Clock& clock);

  // True if there are new outcomes for the engine stage.
  bool step();

  // Abandons any snapshot under way. From now on, step() refuses every request.
  void stop();

  // Whether a snapshot is under way or requested, so that step() should be called often.
  bool is_busy() const { return running_ || requests_.available() > 0; }

 private:
  struct Run {
    Sequence sequence = 0;
    std::uint64_t journal_bytes = 0;
    std::chrono::nanoseconds started{0};
  };

  bool is_due(const Run& run) const;
  void finish(const Run& run, const Result<msg::Snapshot>& outcome);
  void answer_requests(Sequence up_to, msg::Status status, const msg::Answer& answer);

  Pipeline& pipeline_;
  WorkRing::Cursor requests_;
  msg::Encoder encoder_;
  const std::uint64_t replayed_bytes_;
  const SnapshotSchedule schedule_;
  Snapshotter& snapshotter_;
  const Clock& clock_;

  // The last that succeeded.
  Run last_;
  std::optional<Run> running_;
  std::chrono::nanoseconds not_before_{0};
  bool stopped_ = false;
};

}  // namespace usher::server
