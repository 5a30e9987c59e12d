// Builds a state from the files, and judges what lies after the journal's last valid frame. Starts,
// snapshots, audits and repairs all begin here. Only repair_tail() changes a file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"
#include "engine/records/state_io.hpp"
#include "persistence/journal/journal_reader.hpp"

namespace usher::persistence {

// What lies after the journal's last valid frame: nothing, or a torn write.
struct Tail {
  // The blocks that are not zeros; at most a frame's worth.
  std::uint64_t torn_offset = 0;
  Bytes torn;
  // A later segment that was prepared and never used.
  std::optional<std::uint64_t> unused_segment;
};

// Takes a reader that has come to its end, and changes nothing. It is an error if the journal
// cannot have ended there: a later frame exists, more than a frame is garbled, or a segment is
// missing.
Result<Tail> examine_tail(Disk& disk, const StoreIdentity& store, const JournalReader& reader);

std::string describe_tear(const Disk& disk, const JournalReader& reader, const Tail& tail);

// The name under which the torn bytes are saved aside.
std::string torn_file_name(const JournalReader& reader, const Tail& tail);

// Saves and zeroes what is torn, and makes sure that the last frame is on the disk and not only in
// the page cache.
Result<void> repair_tail(Disk& disk, const StoreIdentity& store, const JournalReader& reader,
                         const Tail& tail);

struct DamagedSnapshot {
  Sequence sequence = 0;
  Error error;
};

struct Rebuilt {
  engine::StatePtr state;
  // It stands where the replay stopped.
  JournalReader reader;
  // The snapshot that was loaded; 0 if the journal was replayed from its first decision.
  Sequence snapshot_sequence = 0;
  // The newer snapshots that were skipped, newest first.
  std::vector<DamagedSnapshot> damaged;
  std::uint64_t replayed_bytes = 0;
};

// The newest good snapshot that is no later than `latest`, or else an empty state. Those that it
// skips are added to `damaged`.
Result<engine::StatePtr> load_newest_snapshot(Disk& disk, const StoreIdentity& store,
                                              std::uint64_t hash_seed, Sequence latest,
                                              std::vector<DamagedSnapshot>& damaged);

// Loads the newest good snapshot, and replays the journal up to `durable`, or with none for as
// long as the frames are valid. Without a good snapshot the journal must reach back to decision 1.
Result<Rebuilt> rebuild(Disk& disk, const StoreIdentity& store, std::uint64_t hash_seed,
                        std::optional<Sequence> durable, Sequence latest_snapshot = UINT64_MAX,
                        const engine::BeforeFiling& before_filing = {});

// The replay alone. Returns how many record bytes it read.
Result<std::uint64_t> replay_journal(const Disk& disk, JournalReader& reader, engine::State& state,
                                     std::optional<Sequence> durable,
                                     const engine::BeforeFiling& before_filing = {});

// A snapshot, even a damaged one, proves that the journal once reached its sequence. It is an
// error if the valid frames end before that.
Result<void> check_reaches_snapshots(const Disk& disk, const Rebuilt& rebuilt);

struct ExaminedStore {
  StoreIdentity store;
  Rebuilt rebuilt;
  Tail tail;
};

// Makes every check that a start makes. An error is the reason why a server refuses the folder.
Result<ExaminedStore> examine_store(Disk& disk, std::uint64_t hash_seed);

}  // namespace usher::persistence
