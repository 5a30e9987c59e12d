#include "persistence/rebuild.hpp"

#include <fmt/format.h>

#include "persistence/snapshot_file.hpp"

namespace usher::persistence {

Result<Rebuilt> rebuild(Disk& disk, const StoreIdentity& store, std::uint64_t hash_seed,
                        std::optional<Sequence> durable) {
  auto snapshots = list_numbers(disk, FileKind::kSnapshot);
  USHER_TRY(snapshots);
  engine::StatePtr state;
  std::vector<DamagedSnapshot> damaged;
  for (; !state && !snapshots->empty(); snapshots->pop_back()) {
    auto loaded = load_snapshot(disk, store, snapshots->back(), hash_seed);
    if (loaded) {
      state = *std::move(loaded);
    } else if (loaded.error().damaged) {
      damaged.push_back({snapshots->back(), loaded.error().error});
    } else {
      return loaded.error().error;
    }
  }
  if (!state) state = engine::make_state(hash_seed);
  const Sequence base = engine::summarize(*state).sequence;

  auto reader = JournalReader::open(disk, store, base + 1);
  if (!reader) {
    std::string causes;
    for (const DamagedSnapshot& snapshot : damaged) causes += snapshot.error.message + ". ";
    if (base == 0 && damaged.empty()) causes = "there is no snapshot, and ";
    return Error{causes + reader.error().message};
  }
  const auto replayed = replay_journal(disk, *reader, *state, durable);
  USHER_TRY(replayed);
  return Rebuilt{std::move(state), *std::move(reader), base, std::move(damaged), *replayed};
}

Result<std::uint64_t> replay_journal(const Disk& disk, JournalReader& reader, engine::State& state,
                                     std::optional<Sequence> durable) {
  const Sequence last = durable.value_or(UINT64_MAX);
  for (std::uint64_t bytes = 0;;) {
    const auto next = durable ? reader.next(*durable) : reader.next_if_valid();
    USHER_TRY(next);
    if (!*next) return bytes;
    const Append& found = **next;
    Result<void> applied = engine::replay(state, found.first, found.records, last);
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

}  // namespace usher::persistence
