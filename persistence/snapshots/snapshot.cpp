#include "persistence/snapshots/snapshot.hpp"

#include <algorithm>

#include "persistence/disk/new_file.hpp"
#include "persistence/journal/retention.hpp"
#include "persistence/rebuild.hpp"
#include "persistence/snapshots/archive_file.hpp"
#include "persistence/snapshots/snapshot_file.hpp"

namespace usher::persistence {
namespace {

Result<std::uint64_t> snapshot_size(Disk& disk, Sequence sequence) {
  if (sequence == 0) return std::uint64_t{0};
  const auto file = disk.open(file_name(FileKind::kSnapshot, sequence), OpenMode::kRead);
  USHER_TRY(file);
  return (*file)->size();
}

}  // namespace

Result<SnapshotReport> take_snapshot(Disk& disk, Clock& clock, Random& random, Sequence durable,
                                     const SnapshotOptions& options) {
  const auto store = read_identity(disk);
  USHER_TRY(store);
  USHER_TRY(remove_drafts(disk, "snapshot-"));
  USHER_TRY(remove_drafts(disk, "archive-"));
  // A standby replays the filing of archives that only its leader has written.
  const auto write_missing = [&](const engine::State& state, Sequence archive) -> Result<void> {
    const auto written = list_numbers(disk, FileKind::kArchive);
    USHER_TRY(written);
    if (std::ranges::binary_search(*written, archive)) return {};
    return write_pending_archives(disk, clock, random, *store, state, options);
  };
  const auto rebuilt = rebuild(disk, *store, random.next(), durable, UINT64_MAX, write_missing);
  USHER_TRY(rebuilt);

  SnapshotReport report{.sequence = engine::summarize(*rebuilt->state).sequence,
                        .written = durable > rebuilt->snapshot_sequence};
  // Out of the way, so that the two snapshots kept are the one just loaded and the new one.
  for (const DamagedSnapshot& snapshot : rebuilt->damaged) {
    USHER_TRY(set_snapshot_aside(disk, snapshot.sequence));
    report.warnings.push_back(snapshot.error.message + "; renamed it to end in .damaged");
  }
  Result<void> written;
  if (report.written) {
    written = write_snapshot(disk, clock, random, *store, *rebuilt->state, options);
  }
  // Even after a failure, since this may free the space that the next attempt needs.
  const auto removed = remove_expired_files(disk, *store, clock.wall(), options);
  USHER_TRY(written);
  USHER_TRY(removed);
  report.segments_removed = *removed;

  const auto size = snapshot_size(disk, report.sequence);
  USHER_TRY(size);
  report.bytes = *size;
  return report;
}

}  // namespace usher::persistence
