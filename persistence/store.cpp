#include "persistence/store.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/records/later_release.hpp"
#include "persistence/recovery.hpp"
#include "persistence/repair/repair.hpp"
#include "persistence/store_draft.hpp"

namespace usher::persistence {
namespace {

Result<void> check_sizes(const StoreIdentity& store, const StoreOptions& options) {
  if (!has_valid_sizes(store)) {
    return Error{
        fmt::format("a journal block must be a multiple of {} bytes, and a frame a "
                    "multiple of the block up to {} bytes; they are {} and {}",
                    kSectorBytes, kMaxFrameBytes, store.block_bytes, store.frame_bytes)};
  }
  const std::uint64_t least = std::uint64_t{4} * store.block_bytes;
  if (options.segment_bytes >= least) return {};
  return Error{fmt::format("a journal segment of {} bytes is too small; the least is {}",
                           options.segment_bytes, least)};
}

// What an interrupted creation leaves: the first segment, with nothing after its header.
bool is_unused_first_segment(Disk& disk, const std::string& name) {
  if (name != file_name(FileKind::kSegment, 1)) return false;
  const auto file = disk.open(name, OpenMode::kRead);
  if (!file) return false;
  const auto header = read_header(disk, **file, FileKind::kSegment, 1, nullptr);
  const auto size = (*file)->size();
  return header && size && *size == header->store.block_bytes;
}

Error with_repair_advice(const Disk& disk, const std::string& problem) {
  return {
      fmt::format("{}. `usher repair --data {}` shows what can be saved", problem, disk.folder())};
}

Result<void> check_holds_nothing(Disk& disk, const std::vector<std::string>& names) {
  if (std::ranges::binary_search(names, kUnfinishedBackup)) {
    return Error{disk.folder() + " is a backup that was never finished; use another"};
  }
  if (const auto unfinished = is_repair_unfinished(disk); unfinished && *unfinished) {
    return Error{
        fmt::format("a repair was interrupted; finish it with `usher repair --data {} --apply`",
                    disk.folder())};
  }
  for (const std::string& name : names) {
    // A fresh volume has lost+found, and tools leave files such as .keep.
    if (name == "lost+found" || name.starts_with('.')) continue;
    if (is_draft(name) || is_unused_first_segment(disk, name)) continue;
    const Error error{
        fmt::format("{} holds {} but no {}, so it is neither empty nor an Usher data "
                    "folder; choose an empty folder, or put that file back",
                    disk.folder(), name, file_name(FileKind::kStore))};
    return has_own_prefix(name) ? with_repair_advice(disk, error.message) : error;
  }
  return {};
}

// The store file comes last, so that a folder which has it must also have a journal.
Result<void> create_store(Disk& disk, Random& random, const StoreOptions& options) {
  const StoreIdentity store{random.uuid(), options.block_bytes, options.frame_bytes};
  USHER_TRY(check_sizes(store, options));
  USHER_TRY(remove_drafts(disk));
  USHER_TRY(create_segment(disk, store, 1, random.next()));
  return write_store_file(disk, store);
}

std::vector<std::string> recovery_warnings(const Disk& disk, const Rebuilt& rebuilt,
                                           const Tail& tail) {
  std::vector<std::string> warnings;
  warnings.reserve(rebuilt.damaged.size() + 2);
  for (const DamagedSnapshot& snapshot : rebuilt.damaged) {
    warnings.push_back(fmt::format("{}; replayed the journal from decision {} instead",
                                   snapshot.error.message, rebuilt.snapshot_sequence + 1));
  }
  if (rebuilt.reader.inside_append()) {
    warnings.emplace_back("dropped a large commit that a crash cut short before it was confirmed");
  }
  if (!tail.torn.empty()) {
    warnings.push_back(fmt::format("{}; saved it as {} and zeroed it",
                                   describe_tear(disk, rebuilt.reader, tail),
                                   torn_file_name(rebuilt.reader, tail)));
  }
  return warnings;
}

}  // namespace

Result<Store> open_store(Disk& disk, const Clock& clock, Random& random,
                         const StoreOptions& options) {
  USHER_TRY_LET(names, disk.list());
  const bool create = !std::ranges::binary_search(names, file_name(FileKind::kStore));
  if (create) {
    USHER_TRY(check_holds_nothing(disk, names));
    USHER_TRY(create_store(disk, random, options));
  }
  auto examined = examine_store(disk, random.next());
  if (!examined && engine::is_from_later_release(examined.error())) return examined.error();
  if (!examined) return with_repair_advice(disk, examined.error().message);
  auto& [store, rebuilt, tail] = *examined;
  USHER_TRY(check_sizes(store, options));

  // Only now that the store is known to be sound does anything change.
  USHER_TRY(remove_drafts(disk));
  USHER_TRY(repair_tail(disk, store, rebuilt.reader, tail));
  // Before anything that an earlier release cannot read is written.
  USHER_TRY(update_store_file(disk));
  // The last process may have died between giving a file its name and syncing the folder.
  USHER_TRY(disk.sync_folder());

  const JournalPosition& end = rebuilt.reader.position();
  auto preparer =
      std::make_shared<SegmentPreparer>(disk, store, options, end.next.segment + 1, random.next());
  USHER_TRY_LET(log, open_journal(disk, clock, store, options, end, preparer));
  // A resend may now be confirmed from the last frame, which must then never pass for a tear.
  USHER_TRY(log->seal());

  RecoveryReport report{.store_id = store.id,
                        .created = create,
                        .snapshot_sequence = rebuilt.snapshot_sequence,
                        .sequence = end.next_sequence - 1,
                        .replayed_bytes = rebuilt.replayed_bytes,
                        .warnings = recovery_warnings(disk, rebuilt, tail)};
  return Store{std::move(rebuilt.state),
               std::move(preparer),
               std::move(log),
               std::move(report),
               &disk,
               store};
}

}  // namespace usher::persistence
