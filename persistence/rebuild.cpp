#include "persistence/rebuild.hpp"

#include <fmt/format.h>

#include "persistence/snapshots/snapshot_file.hpp"

namespace usher::persistence {

Result<engine::StatePtr> load_newest_snapshot(Disk& disk, const StoreIdentity& store,
                                              std::uint64_t hash_seed, Sequence latest,
                                              std::vector<DamagedSnapshot>& damaged) {
  auto snapshots = list_numbers(disk, FileKind::kSnapshot);
  USHER_TRY(snapshots);
  for (; !snapshots->empty(); snapshots->pop_back()) {
    if (snapshots->back() > latest) continue;
    auto loaded = load_snapshot(disk, store, snapshots->back(), hash_seed);
    if (loaded) return *std::move(loaded);
    if (!loaded.error().damaged) return loaded.error().error;
    damaged.push_back({snapshots->back(), loaded.error().error});
  }
  return engine::make_state(hash_seed);
}

Result<Rebuilt> rebuild(Disk& disk, const StoreIdentity& store, std::uint64_t hash_seed,
                        std::optional<Sequence> durable, Sequence latest_snapshot,
                        const engine::BeforeFiling& before_filing) {
  std::vector<DamagedSnapshot> damaged;
  auto loaded = load_newest_snapshot(disk, store, hash_seed, latest_snapshot, damaged);
  USHER_TRY(loaded);
  engine::StatePtr state = *std::move(loaded);
  const Sequence base = engine::summarize(*state).sequence;

  auto reader = JournalReader::open(disk, store, base + 1);
  if (!reader) {
    std::string causes;
    for (const DamagedSnapshot& snapshot : damaged) causes += snapshot.error.message + ". ";
    if (base == 0 && damaged.empty()) causes = "there is no snapshot, and ";
    return Error{causes + reader.error().message};
  }
  const auto replayed = replay_journal(disk, *reader, *state, durable, before_filing);
  USHER_TRY(replayed);
  return Rebuilt{std::move(state), *std::move(reader), base, std::move(damaged), *replayed};
}

Result<std::uint64_t> replay_journal(const Disk& disk, JournalReader& reader, engine::State& state,
                                     std::optional<Sequence> durable,
                                     const engine::BeforeFiling& before_filing) {
  const Sequence last = durable.value_or(UINT64_MAX);
  for (std::uint64_t bytes = 0;;) {
    const auto next = durable ? reader.next(*durable) : reader.next_if_valid();
    USHER_TRY(next);
    if (!*next) return bytes;
    const Append& found = **next;
    Result<void> applied = engine::replay(state, found.first, found.records, last, before_filing);
    if (applied && engine::summarize(state).sequence != std::min(found.last, last)) {
      applied = Error{"the frame holds another number of records than its header says"};
    }
    if (!applied) {
      const FramePlace& place = reader.last_frame();
      return Error{fmt::format("{} at offset {}: decisions {} to {} cannot be replayed: {}",
                               disk.path(file_name(FileKind::kSegment, place.segment)),
                               place.offset, found.first, found.last, applied.error().message)};
    }
    bytes += found.records.size();
  }
}

Result<void> check_reaches_snapshots(const Disk& disk, const Rebuilt& rebuilt) {
  const Sequence newest =
      rebuilt.damaged.empty() ? rebuilt.snapshot_sequence : rebuilt.damaged.front().sequence;
  const JournalPosition& end = rebuilt.reader.position();
  if (end.next_sequence > newest) return {};
  return damage_at(disk.path(file_name(FileKind::kSegment, end.next.segment)), end.next.offset,
                   fmt::format("the journal ends after decision {}, but {} shows that it went "
                               "further; restore the folder from a backup",
                               end.next_sequence - 1, file_name(FileKind::kSnapshot, newest)));
}

Result<ExaminedStore> examine_store(Disk& disk, std::uint64_t hash_seed) {
  const auto store = read_identity(disk);
  USHER_TRY(store);
  auto rebuilt = rebuild(disk, *store, hash_seed, std::nullopt);
  USHER_TRY(rebuilt);
  auto tail = examine_tail(disk, *store, rebuilt->reader);
  USHER_TRY(tail);
  USHER_TRY(check_reaches_snapshots(disk, *rebuilt));
  return ExaminedStore{*store, *std::move(rebuilt), *std::move(tail)};
}

}  // namespace usher::persistence
