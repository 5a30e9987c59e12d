#include "persistence/store_draft.hpp"

#include <fmt/format.h>

#include "persistence/journal/journal.hpp"
#include "persistence/snapshots/snapshot_file.hpp"

namespace usher::persistence {
namespace {

Result<void> drop_caches(Disk& disk) {
  USHER_TRY_LET(names, disk.list());
  for (const std::string& name : names) {
    if (const auto file = disk.open(name, OpenMode::kRead)) (*file)->drop_cache();
  }
  return {};
}

}  // namespace

StoreDraft::StoreDraft(Disk& disk, Clock& clock, Random& random, const StoreIdentity& original,
                       StoreId id)
    : disk_(disk),
      clock_(clock),
      random_(random),
      store_{id == StoreId::kSame ? original.id : random.uuid(), original.block_bytes,
             original.frame_bytes} {}

Result<void> StoreDraft::begin_with(const engine::State& state) {
  USHER_CHECK(sequence_ == 0);
  sequence_ = engine::summarize(state).sequence;
  if (sequence_ == 0) return {};
  return write_snapshot(disk_, clock_, random_, store_, state,
                        {.bytes_per_second = 0, .min_free_bytes = 0});
}

Result<void> StoreDraft::append(const Append& decisions) {
  const Sequence next = sequence_ + 1;
  const bool follows =
      log_ ? decisions.first == next : decisions.first != 0 && decisions.first <= next;
  if (!follows || decisions.last < next || decisions.last - decisions.first >= UINT32_MAX ||
      decisions.records.empty()) {
    return Error{fmt::format("decisions {} to {} do not follow decision {}", decisions.first,
                             decisions.last, sequence_)};
  }
  if (!log_) USHER_TRY(begin_journal(decisions.first));
  USHER_TRY(log_->begin_append(decisions.first, decisions.last, decisions.records));
  for (Result<bool> durable = false; !*durable;) {
    durable = log_->poll();
    USHER_TRY(durable);
  }
  sequence_ = decisions.last;
  return {};
}

Result<AuditReport> StoreDraft::finish(const AddArchive& add_archive) {
  if (!log_) USHER_TRY(begin_journal(sequence_ + 1));
  USHER_TRY(log_->seal());
  USHER_TRY(drop_caches(disk_));
  auto report = audit_store(disk_, store_, random_);
  if (report && report->summary.sequence != sequence_) {
    report->problems.push_back(
        fmt::format("it ends at decision {} and not at {}", report->summary.sequence, sequence_));
  }
  if (!report || !report->problems.empty()) {
    return Error{"the new store failed its checks: " +
                 (report ? report->problems.front() : report.error().message)};
  }
  for (const Sequence number : report->archives) {
    if (add_archive) USHER_TRY(add_archive(store_, number));
  }
  USHER_TRY(write_store_file(disk_, store_));
  return report;
}

Result<void> StoreDraft::begin_journal(Sequence first) {
  // Segment 1 always begins with decision 1. Any other looks as if its elders had expired.
  const std::uint64_t number = first == 1 ? 1 : 2;
  USHER_TRY(create_segment(disk_, store_, number, random_.next()));
  const StoreOptions options;
  USHER_TRY_LET(log,
                open_journal(disk_, clock_, store_, options, {{number, store_.block_bytes}, first},
                             std::make_shared<SegmentPreparer>(disk_, store_, options, number + 1,
                                                               random_.next())));
  log_ = std::move(log);
  return {};
}

}  // namespace usher::persistence
