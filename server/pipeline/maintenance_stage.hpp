#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "persistence/store.hpp"
#include "server/pipeline/pipeline.hpp"
#include "server/pipeline/pressure.hpp"
#include "server/snapshots/snapshot_scheduler.hpp"

namespace usher::server {

// Does the slow work that must stay off the path of a request: it prepares the journal's next
// segment, watches disk space and memory, and drives the snapshots. It has a thread of its own.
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
  // The highest since memory was last ample.
  MemoryLevel warned_of_ = MemoryLevel::ample;
  bool history_failed_ = false;
};

}  // namespace usher::server
