#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

#include "base/clock.hpp"
#include "base/result.hpp"
#include "persistence/journal/log.hpp"
#include "server/pipeline/pipeline.hpp"

namespace usher::server {

// Every reply passes it, on the journal's thread. It commits the records of the waiting batches
// together, one commit at a time, and passes each batch on once it and all before it are durable.
//
// After an error it must not be called again, and no other reply may leave.
class JournalStage {
 public:
  struct Step {
    // There are new batches for the reply stage.
    bool released = false;
    // The next step is due after this, or as soon as a batch arrives...
    std::chrono::nanoseconds wait{0};
    // ...unless it is keeping the gap between syncs, which is not worth interrupting.
    bool pacing = false;
  };

  // `durable` is the log's last sequence. The pipeline, the log and the clock must outlive it.
  JournalStage(Pipeline& pipeline, persistence::Log& log, Sequence durable,
               const JournalSettings& settings, const Clock& clock);

  // Blocks for as long as one call of the log does.
  Result<Step> step();

  // Whether every batch published so far has been passed on.
  bool is_idle() const { return batches_.available() == 0; }

  // Call it last at shutdown, when idle.
  Result<void> seal();

 private:
  Result<Step> rest();
  Result<Step> begin_commit(std::size_t reads, std::size_t waiting);
  Result<Step> poll_commit();
  ByteView join_records(std::size_t count);

  Pipeline& pipeline_;
  BatchRing::Cursor batches_;
  persistence::Log& log_;
  const JournalSettings settings_;
  const Clock& clock_;

  // The commit in flight, if any.
  std::size_t committing_batches_ = 0;
  std::size_t committing_bytes_ = 0;
  std::chrono::nanoseconds commit_began_{0};
  Bytes joined_;

  // By the boot clock: when the next commit would start if all so far had kept the gap.
  std::chrono::nanoseconds paced_until_{0};
  std::optional<std::chrono::nanoseconds> seal_due_;
};

}  // namespace usher::server
