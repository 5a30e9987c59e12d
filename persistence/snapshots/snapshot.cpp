#include "persistence/snapshots/snapshot.hpp"

#include <algorithm>
#include <utility>

#include "persistence/journal/segment.hpp"
#include "persistence/recovery.hpp"
#include "persistence/snapshots/archive_file.hpp"
#include "persistence/snapshots/snapshot_file.hpp"

namespace usher::persistence {
namespace {

Result<std::uint64_t> snapshot_size(Disk& disk, Sequence sequence) {
  if (sequence == 0) return std::uint64_t{0};
  USHER_TRY_LET(file, disk.open(file_name(FileKind::kSnapshot, sequence), OpenMode::kRead));
  return file->size();
}

struct HistorySegment {
  std::uint64_t number = 0;
  std::uint64_t bytes = 0;
  Instant closed_at;
};

// The segments, oldest first, that lie wholly before the one holding `sequence`. That one stays
// even if it ends with `sequence`, since the next may not have a durable first frame yet.
Result<std::vector<HistorySegment>> segments_before(Disk& disk, const StoreIdentity& store,
                                                    Sequence sequence) {
  USHER_TRY_LET(numbers, list_numbers(disk, FileKind::kSegment));
  std::vector<HistorySegment> history;
  std::optional<HistorySegment> before;
  for (const std::uint64_t number : numbers) {
    USHER_TRY_LET(segment, Segment::open(disk, store, number, OpenMode::kRead));
    USHER_TRY_LET(first, segment.read_first_frame_header());
    if (before) {
      if (!first || first->first > sequence) break;
      before->closed_at = instant_from_ms(first->written_at_ms);
      history.push_back(*before);
    }
    USHER_TRY_LET(size, segment.file().size());
    before = HistorySegment{number, size};
  }
  return history;
}

// The segments that neither of the newest two snapshots needs, oldest first. With fewer snapshots
// the journal is the only other copy of the state, so it all stays.
Result<std::vector<HistorySegment>> list_history(Disk& disk, const StoreIdentity& store) {
  USHER_TRY_LET(snapshots, list_numbers(disk, FileKind::kSnapshot));
  if (snapshots.size() < 2) return std::vector<HistorySegment>();
  return segments_before(disk, store, snapshots[snapshots.size() - 2]);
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

Result<SnapshotReport> take_snapshot(Disk& disk, Clock& clock, Random& random, Sequence durable,
                                     const SnapshotOptions& options) {
  USHER_TRY_LET(store, read_identity(disk));
  USHER_TRY(remove_drafts(disk, "snapshot-"));
  USHER_TRY(remove_drafts(disk, "archive-"));
  // A standby replays the filing of archives that only its leader has written.
  const auto write_missing = [&](const engine::State& state, Sequence archive) -> Result<void> {
    USHER_TRY_LET(written, list_numbers(disk, FileKind::kArchive));
    if (std::ranges::binary_search(written, archive)) return {};
    return write_pending_archives(disk, clock, random, store, state, options);
  };
  USHER_TRY_LET(rebuilt, rebuild(disk, store, random.next(), durable, UINT64_MAX, write_missing));

  SnapshotReport report{.sequence = engine::summarize(*rebuilt.state).sequence,
                        .written = durable > rebuilt.snapshot_sequence};
  // Out of the way, so that the two snapshots kept are the one just loaded and the new one.
  for (const DamagedSnapshot& snapshot : rebuilt.damaged) {
    USHER_TRY(set_snapshot_aside(disk, snapshot.sequence));
    report.warnings.push_back(snapshot.error.message + "; renamed it to end in .damaged");
  }
  Result<void> written;
  if (report.written) {
    written = write_snapshot(disk, clock, random, store, *rebuilt.state, options);
  }
  // Even after a failure, since this may free the space that the next attempt needs.
  const auto removed = remove_expired_files(disk, store, clock.wall(), options);
  USHER_TRY(written);
  USHER_TRY(removed);
  report.segments_removed = *removed;

  USHER_TRY_LET(size, snapshot_size(disk, report.sequence));
  report.bytes = size;
  return report;
}

Result<std::uint64_t> remove_expired_files(Disk& disk, const StoreIdentity& store, Instant now,
                                           const SnapshotOptions& options) {
  USHER_TRY_LET(snapshots, list_numbers(disk, FileKind::kSnapshot));
  // A writer that died may have left the newest snapshot's name in the page cache only.
  if (snapshots.size() > 2) USHER_TRY(disk.sync_folder());
  for (std::size_t index = 0; index + 2 < snapshots.size(); ++index) {
    USHER_TRY(disk.remove(file_name(FileKind::kSnapshot, snapshots[index])));
  }

  USHER_TRY_LET(history, list_history(disk, store));
  std::uint64_t bytes_left = 0;
  for (const HistorySegment& segment : history) bytes_left += segment.bytes;
  return remove_oldest(disk, history, [&](const HistorySegment& segment) {
    const std::uint64_t bytes = std::exchange(bytes_left, bytes_left - segment.bytes);
    return bytes > options.history_bytes || segment.closed_at <= now - options.history;
  });
}

Result<std::uint64_t> remove_history_for_room(Disk& disk, const StoreIdentity& store,
                                              std::uint64_t wanted_bytes) {
  USHER_TRY_LET(free_bytes, disk.free_bytes());
  if (free_bytes >= wanted_bytes) return std::uint64_t{0};
  USHER_TRY_LET(history, list_history(disk, store));
  // Added up here, since some file systems are slow to report the space of a removed file.
  std::uint64_t room = free_bytes;
  return remove_oldest(disk, history, [&](const HistorySegment& segment) {
    return std::exchange(room, room + segment.bytes) < wanted_bytes;
  });
}

}  // namespace usher::persistence
