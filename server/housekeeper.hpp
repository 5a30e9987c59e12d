#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "persistence/segment_preparer.hpp"
#include "server/pipeline.hpp"
#include "server/snapshot_scheduler.hpp"

namespace usher::server {

// Does the slow chores that must stay off the path of a request: it prepares the journal's next
// segment, watches disk space and memory, and drives the snapshots.
class Housekeeper {
 public:
  struct Step {
    // There are new outcomes of snapshots for the engine stage.
    bool answered = false;
    // The next step is due after this, or as soon as a snapshot is ordered.
    std::chrono::nanoseconds wait{0};
  };
  using MemoryProbe = std::function<std::uint64_t()>;

  // A limit of 0 is none. All that it is given by reference must outlive it.
  Housekeeper(Pipeline& pipeline, persistence::SegmentPreparer& preparer,
              SnapshotScheduler& snapshots, MemoryProbe resident_bytes,
              std::uint64_t memory_limit_bytes, const Clock& clock);

  // May block for a write and a sync. After an error the process must end.
  Result<Step> step();

 private:
  void sample_memory();

  Pipeline& pipeline_;
  persistence::SegmentPreparer& preparer_;
  SnapshotScheduler& snapshots_;
  const MemoryProbe resident_bytes_;
  const std::uint64_t memory_limit_bytes_;
  const Clock& clock_;
  std::chrono::nanoseconds prepare_due_{0};
  // The first sample at or above the limit, for as long as memory stays there.
  std::uint64_t bytes_when_full_ = 0;
};

}  // namespace usher::server
