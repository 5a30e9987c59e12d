#include "server/maintenance/maintenance_stage.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "persistence/snapshots/snapshot.hpp"
#include "server/logging.hpp"

namespace usher::server {

SnapshotScheduler::SnapshotScheduler(Pipeline& pipeline, Sequence sequence,
                                     std::uint64_t uncovered_bytes,
                                     const SnapshotSchedule& schedule, Snapshotter& snapshotter,
                                     const Clock& clock)
    : pipeline_(pipeline),
      requests_(pipeline.snapshot_orders, 1),
      replayed_bytes_(uncovered_bytes),
      schedule_(schedule),
      snapshotter_(snapshotter),
      clock_(clock),
      last_{.sequence = sequence, .started = clock.boot()} {
  pipeline_.snapshot_sequence = sequence;
  pipeline_.meters.snapshots.last_began.set(last_.started);
}

bool SnapshotScheduler::step() {
  if (stopped_) {
    answer_requests(UINT64_MAX, msg::Status::internal_error,
                    msg::Refusal{.message = "the server stopped before the snapshot was taken"});
    return requests_.publish();
  }
  if (running_) {
    const auto outcome = snapshotter_.poll();
    if (!outcome) return false;
    finish(*std::exchange(running_, std::nullopt), *outcome);
  }

  const Run run{pipeline_.durable_sequence, replayed_bytes_ + pipeline_.journal_bytes,
                clock_.boot()};
  if (requests_.available() > 0 ? requests_[0].sequence <= run.sequence : is_due(run)) {
    if (const Result<void> started = snapshotter_.start(run.sequence)) {
      running_ = run;
    } else {
      finish(run, started.error());
    }
  }
  return requests_.publish();
}

void SnapshotScheduler::stop() {
  stopped_ = true;
  if (std::exchange(running_, std::nullopt)) snapshotter_.cancel();
}

bool SnapshotScheduler::is_due(const Run& run) const {
  if (run.sequence == last_.sequence || run.started < not_before_) return false;
  const Sequence wanted = pipeline_.snapshot_wanted_at;
  if (last_.sequence < wanted && wanted <= run.sequence) return true;
  return (schedule_.every > Duration(0) && run.started - last_.started >= schedule_.every) ||
         (schedule_.journal_bytes > 0 &&
          run.journal_bytes - last_.journal_bytes >= schedule_.journal_bytes);
}

void SnapshotScheduler::finish(const Run& run, const Result<msg::Snapshot>& outcome) {
  if (!outcome) {
    const std::string message = "the snapshot failed: " + outcome.error().message;
    log_warning(message);
    pipeline_.meters.snapshots.failures.add();
    not_before_ = clock_.boot() + schedule_.retry_after;
    answer_requests(run.sequence, msg::Status::internal_error, msg::Refusal{.message = message});
    return;
  }
  log_info(fmt::format("snapshot at sequence {}: {} bytes in {:.1f} s", outcome->sequence,
                       outcome->bytes,
                       std::chrono::duration<double>(clock_.boot() - run.started).count()));
  last_ = run;
  pipeline_.meters.snapshots.last_began.set(run.started);
  pipeline_.snapshot_sequence = outcome->sequence;
  answer_requests(run.sequence, msg::Status::ok, *outcome);
}

void SnapshotScheduler::answer_requests(Sequence up_to, msg::Status status,
                                        const msg::Answer& answer) {
  for (; requests_.available() > 0 && requests_[0].sequence <= up_to; requests_.advance()) {
    requests_[0].answer(encoder_, status, answer);
  }
}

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
  constexpr std::chrono::nanoseconds kSampleEvery = std::chrono::milliseconds(250);
  if (clock_.boot() >= prepare_due_) {
    make_room_on_disk();
    USHER_TRY_LET(wait, store_.preparer->step());
    prepare_due_ = clock_.boot() + wait;
    const bool low = store_.preparer->low_space();
    if (pipeline_.disk_low.exchange(low) != low) {
      log_warning(low ? "the disk is nearly full: new orders are refused until space is freed"
                      : "the disk has room again");
    }
  }
  if (clock_.boot() >= sample_due_) {
    sample_memory();
    sample_due_ = clock_.boot() + kSampleEvery;
  }
  const bool answered = snapshots_.step();
  const auto wait =
      std::max(std::min(prepare_due_, sample_due_) - clock_.boot(), std::chrono::nanoseconds(0));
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
