#include "server/pipeline/journal_stage.hpp"

#include <algorithm>
#include <utility>

namespace usher::server {

JournalStage::JournalStage(Pipeline& pipeline, persistence::Log& log, Sequence durable,
                           const JournalSettings& settings, const Clock& clock)
    : pipeline_(pipeline),
      batches_(pipeline.batches, 1),
      log_(log),
      settings_(settings),
      clock_(clock) {
  pipeline_.durable_sequence = durable;
}

Result<JournalStage::Step> JournalStage::step() {
  if (committing_batches_ > 0) return poll_commit();
  const std::size_t waiting = batches_.available();

  // All that these saw is durable already.
  std::size_t reads = 0;
  while (reads < waiting && batches_[reads].records.empty()) ++reads;
  // In a shared log, a commit that is waiting confirms them at no cost.
  if (reads > 0 && (reads == waiting || !log_.is_shared())) {
    USHER_TRY(log_.confirm());
    batches_.advance(reads);
    return Step{.released = batches_.publish()};
  }
  return waiting > 0 ? begin_commit(reads, waiting) : rest();
}

Result<void> JournalStage::seal() {
  USHER_CHECK(committing_batches_ == 0);
  seal_due_.reset();
  return log_.seal();
}

Result<JournalStage::Step> JournalStage::rest() {
  if (!seal_due_) return Step{.wait = std::chrono::hours(1)};
  const std::chrono::nanoseconds left = *seal_due_ - clock_.boot();
  if (left.count() > 0) return Step{.wait = left};
  USHER_TRY(seal());
  return Step{};
}

Result<JournalStage::Step> JournalStage::begin_commit(std::size_t reads, std::size_t waiting) {
  const std::size_t limit_bytes = log_.commit_bytes();
  std::size_t count = reads + 1;
  std::size_t bytes = batches_[reads].records.size();
  while (count < waiting && bytes + batches_[count].records.size() <= limit_bytes) {
    bytes += batches_[count++].records.size();
  }

  const std::chrono::nanoseconds now = clock_.boot();
  const std::chrono::nanoseconds early =
      paced_until_ - settings_.sync_burst * settings_.sync_gap - now;
  const bool is_full = count < waiting || bytes >= limit_bytes;
  if (early.count() > 0 && !is_full) return Step{.wait = early, .pacing = true};
  if (early.count() <= 0) paced_until_ = std::max(paced_until_, now) + settings_.sync_gap;

  committing_batches_ = count;
  committing_bytes_ = bytes;
  commit_began_ = now;
  const ByteView records =
      bytes == batches_[0].records.size() ? ByteView(batches_[0].records) : join_records(count);
  USHER_TRY(log_.begin_append(batches_[0].first, batches_[count - 1].last, records));
  return poll_commit();
}

Result<JournalStage::Step> JournalStage::poll_commit() {
  USHER_TRY_LET(durable, log_.poll());
  if (!durable) return Step{};

  pipeline_.durable_sequence = batches_[committing_batches_ - 1].last;
  pipeline_.journal_bytes += committing_bytes_;
  const std::chrono::nanoseconds now = clock_.boot();
  pipeline_.meters.journal.sync_ns.add((now - commit_began_).count());
  pipeline_.meters.journal.commit_bytes.add(committing_bytes_);
  seal_due_ = now + settings_.seal_after;
  batches_.advance(std::exchange(committing_batches_, 0));
  return Step{.released = batches_.publish()};
}

ByteView JournalStage::join_records(std::size_t count) {
  joined_.clear();
  for (std::size_t at = 0; at < count; ++at) append(joined_, batches_[at].records);
  return joined_;
}

}  // namespace usher::server
