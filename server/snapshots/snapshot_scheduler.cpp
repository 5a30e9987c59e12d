#include "server/snapshots/snapshot_scheduler.hpp"

#include <utility>

#include <fmt/format.h>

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

}  // namespace usher::server
