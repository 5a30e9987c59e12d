#include "server/pipeline/maintenance_stage.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "persistence/snapshots/snapshot.hpp"
#include "server/logging.hpp"

namespace usher::server {

MaintenanceStage::MaintenanceStage(Pipeline& pipeline, const persistence::Store& store,
                                   const persistence::StoreOptions& options,
                                   SnapshotScheduler& snapshots, MemoryProbe resident_bytes,
                                   const Clock& clock)
    : pipeline_(pipeline),
      store_(store),
      wanted_free_bytes_(options.min_free_bytes + 2 * options.segment_bytes),
      snapshots_(snapshots),
      resident_bytes_(std::move(resident_bytes)),
      clock_(clock) {}

Result<MaintenanceStage::Step> MaintenanceStage::step() {
  constexpr std::chrono::nanoseconds kBusyWait = std::chrono::milliseconds(10);
  if (clock_.boot() >= prepare_due_) {
    make_room_on_disk();
    const auto wait = store_.preparer->step();
    USHER_TRY(wait);
    prepare_due_ = clock_.boot() + *wait;
    const bool low = store_.preparer->low_space();
    if (pipeline_.disk_low.exchange(low) != low) {
      log_warning(low ? "the disk is nearly full: new orders are refused until space is freed"
                      : "the disk has room again");
    }
    sample_memory();
  }
  const bool answered = snapshots_.step();
  const auto wait = std::max(prepare_due_ - clock_.boot(), std::chrono::nanoseconds(0));
  return Step{answered, snapshots_.is_busy() ? std::min(wait, kBusyWait) : wait};
}

// A failure loses nothing, and the next step tries again.
void MaintenanceStage::make_room_on_disk() {
  const auto removed =
      persistence::remove_history_for_room(*store_.disk, store_.identity, wanted_free_bytes_);
  const bool failed_before = std::exchange(history_failed_, !removed);
  if (removed && *removed > 0) {
    log_warning(fmt::format("the disk is getting full: removed the oldest history, {} segment{}",
                            *removed, *removed == 1 ? "" : "s"));
  } else if (!removed && !failed_before) {
    log_warning("history could not be removed to make room: " + removed.error().message);
  }
}

void MaintenanceStage::sample_memory() {
  pipeline_.resident_bytes = resident_bytes_();
  const std::uint64_t promised = pipeline_.meters.engine.promised_bytes.get();
  const MemoryLevel level = memory_level(pipeline_, promised);
  if (level == MemoryLevel::ample) warned_of_ = level;
  if (level <= warned_of_) return;
  warned_of_ = level;
  log_warning(fmt::format(
      "{} MiB of memory are in use or promised, {} MiB are resident, and --memory-limit is {} "
      "MiB: {}",
      promised >> 20, pipeline_.resident_bytes >> 20, pipeline_.memory_limit_bytes >> 20,
      level == MemoryLevel::low    ? "ended orders may be forgotten sooner"
      : level == MemoryLevel::full ? "new orders are refused"
                                   : "new orders are refused, and so are payments without a lock"));
}

}  // namespace usher::server
