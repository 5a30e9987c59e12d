// The slow work that must stay off the path of a request, on a thread of its own.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "persistence/store.hpp"
#include "server/maintenance/snapshotter.hpp"
#include "server/pipeline/pipeline.hpp"
#include "server/pipeline/pressure.hpp"

namespace usher::server {

// Starts a snapshot when a client has asked for one or one is due, and answers those requests.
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

// Prepares the journal's next segment, watches disk space and memory, and drives the snapshots.
class MaintenanceStage {
 public:
  struct Step {
    // There are new outcomes of snapshots for the engine stage.
    bool answered = false;
    // The next step is due after this, or as soon as a snapshot is requested.
    std::chrono::nanoseconds wait{0};
  };
  using MemoryProbe = std::function<std::uint64_t()>;

  // All that it is given by reference must outlive it, but the options.
  MaintenanceStage(Pipeline& pipeline, const persistence::Store& store,
                   const persistence::StoreOptions& options, SnapshotScheduler& snapshots,
                   MemoryProbe resident_bytes, const Clock& clock);

  // May block for a write and a sync. After an error the process must end.
  Result<Step> step();

 private:
  void make_room_on_disk();
  void sample_memory();

  Pipeline& pipeline_;
  const persistence::Store& store_;
  // History gives way below this, which is before sales would stop.
  const std::uint64_t wanted_free_bytes_;
  SnapshotScheduler& snapshots_;
  const MemoryProbe resident_bytes_;
  const Clock& clock_;
  std::chrono::nanoseconds prepare_due_{0};
  std::chrono::nanoseconds sample_due_{0};
  // The highest since memory was last ample.
  MemoryLevel warned_of_ = MemoryLevel::ample;
  bool history_failed_ = false;
};

}  // namespace usher::server
