#include "persistence/journal/retention.hpp"

#include <utility>
#include <vector>

#include "persistence/journal/segment.hpp"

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

// The segments that neither of the newest two snapshots needs, oldest first. With fewer snapshots
// the journal is the only other copy of the state, so it all stays.
Result<std::vector<HistorySegment>> list_history(Disk& disk, const StoreIdentity& store) {
  const auto snapshots = list_numbers(disk, FileKind::kSnapshot);
  USHER_TRY(snapshots);
  if (snapshots->size() < 2) return std::vector<HistorySegment>();
  return segments_before(disk, store, (*snapshots)[snapshots->size() - 2]);
}

// Removes the oldest for as long as `must_go` says so. Returns how many.
Result<std::uint64_t> remove_oldest(Disk& disk, const std::vector<HistorySegment>& history,
                                    auto&& must_go) {
  std::uint64_t removed = 0;
  for (const HistorySegment& segment : history) {
    if (!must_go(segment)) break;
    // Another process may have left a snapshot's name, or a removal, in the page cache only.
    if (removed == 0) USHER_TRY(disk.sync_folder());
    USHER_TRY(disk.remove(file_name(FileKind::kSegment, segment.number)));
    // One at a time, or a power cut could leave a gap that looks like a lost segment.
    USHER_TRY(disk.sync_folder());
    ++removed;
  }
  return removed;
}

}  // namespace

Result<std::uint64_t> remove_expired_files(Disk& disk, const StoreIdentity& store, Instant now,
                                           const SnapshotOptions& options) {
  const auto snapshots = list_numbers(disk, FileKind::kSnapshot);
  USHER_TRY(snapshots);
  // A writer that died may have left the newest snapshot's name in the page cache only.
  if (snapshots->size() > 2) USHER_TRY(disk.sync_folder());
  for (std::size_t index = 0; index + 2 < snapshots->size(); ++index) {
    USHER_TRY(disk.remove(file_name(FileKind::kSnapshot, (*snapshots)[index])));
  }

  const auto history = list_history(disk, store);
  USHER_TRY(history);
  std::uint64_t bytes_left = 0;
  for (const HistorySegment& segment : *history) bytes_left += segment.bytes;
  return remove_oldest(disk, *history, [&](const HistorySegment& segment) {
    const std::uint64_t bytes = std::exchange(bytes_left, bytes_left - segment.bytes);
    return bytes > options.history_bytes || segment.closed_at <= now - options.history;
  });
}

Result<std::uint64_t> remove_history_for_room(Disk& disk, const StoreIdentity& store,
                                              std::uint64_t wanted_bytes) {
  const auto free_bytes = disk.free_bytes();
  USHER_TRY(free_bytes);
  if (*free_bytes >= wanted_bytes) return std::uint64_t{0};
  const auto history = list_history(disk, store);
  USHER_TRY(history);
  // Added up here, since some file systems are slow to report the space of a removed file.
  std::uint64_t room = *free_bytes;
  return remove_oldest(disk, *history, [&](const HistorySegment& segment) {
    return std::exchange(room, room + segment.bytes) < wanted_bytes;
  });
}

}  // namespace usher::persistence
