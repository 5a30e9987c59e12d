// Builds a state from the files, changing none. Recovery, snapshots and audits all start here.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/result.hpp"
#include "base/sequence.hpp"
#include "engine/records/state_io.hpp"
#include "persistence/journal/journal_reader.hpp"
#include "persistence/journal/tail.hpp"

namespace usher::persistence {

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
  // The newer snapshots that were passed over, newest first.
  std::vector<DamagedSnapshot> damaged;
  std::uint64_t replayed_bytes = 0;
};

// The newest good snapshot that is no later than `latest`, or else an empty state. Those that it
// passes over are added to `damaged`.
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
