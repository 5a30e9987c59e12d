#include "persistence/retention.hpp"

#include <vector>

#include "persistence/segment.hpp"

namespace usher::persistence {
namespace {

struct HistorySegment {
  std::uint64_t number = 0;
  std::uint64_t bytes = 0;
  Instant closed_at;
};

// The segments, oldest first, that lie wholly before the one holding `sequence`. That one stays
// even if it ends with `sequence`, since the next may not have a durable first frame yet.
Result<std::vector<HistorySegment>> segments_before(Disk& disk, const StoreIdentity& store,
                                                    Sequence sequence) {
  const auto numbers = list_numbers(disk, FileKind::kSegment);
  USHER_TRY(numbers);
  std::vector<HistorySegment> history;
  std::optional<HistorySegment> before;
  for (const std::uint64_t number : *numbers) {
    const auto segment = Segment::open(disk, store, number, OpenMode::kRead);
    USHER_TRY(segment);
    const auto first = segment->read_first_frame_header();
    USHER_TRY(first);
    if (before) {
      if (!*first || (*first)->first > sequence) break;
      before->closed_at = instant_from_ms((*first)->written_at_ms);
      history.push_back(*before);
    }
    const auto size = segment->file().size();
    USHER_TRY(size);
    before = HistorySegment{number, *size};
  }
  return history;
}

}  // namespace

Result<std::uint64_t> remove_expired_files(Disk& disk, const StoreIdentity& store, Instant now,
                                           const SnapshotOptions& options) {
  const auto snapshots = list_numbers(disk, FileKind::kSnapshot);
  USHER_TRY(snapshots);
  std::uint64_t removed = 0;
  if (snapshots->size() < 2) return removed;
  const std::size_t older = snapshots->size() - 2;
  // A writer that died may have left the newest snapshot's name in the page cache only.
  USHER_TRY(disk.sync_folder());
  for (std::size_t index = 0; index < older; ++index) {
    USHER_TRY(disk.remove(file_name(FileKind::kSnapshot, (*snapshots)[index])));
  }

  const auto history = segments_before(disk, store, (*snapshots)[older]);
  USHER_TRY(history);
  std::uint64_t kept_bytes = 0;
  for (const HistorySegment& segment : *history) kept_bytes += segment.bytes;
  for (const HistorySegment& segment : *history) {
    if (kept_bytes <= options.history_bytes && segment.closed_at > now - options.history) break;
    USHER_TRY(disk.remove(file_name(FileKind::kSegment, segment.number)));
    // One at a time, or a power cut could leave a gap that looks like a lost segment.
    USHER_TRY(disk.sync_folder());
    kept_bytes -= segment.bytes;
    ++removed;
  }
  return removed;
}

}  // namespace usher::persistence
