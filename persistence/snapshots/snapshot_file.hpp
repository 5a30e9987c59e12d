// One snapshot: a header, the state's chunks under chained checksums, and an end mark.
#pragma once

#include <cstdint>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"
#include "engine/records/state_io.hpp"
#include "persistence/format.hpp"
#include "persistence/options.hpp"

namespace usher::persistence {

// Writes the state at the given pace, makes it durable under its name, and reads it back.
// Before that it writes the archives that the state waits for: so a snapshot, once it exists,
// proves that every showing frozen in it has its file.
Result<void> write_snapshot(Disk& disk, Clock& clock, Random& random, const StoreIdentity& store,
                            const engine::State& state, const SnapshotOptions& options);

// It uses the disk from a second thread too, which has ended when it returns.
Result<engine::StatePtr, FileFault> load_snapshot(Disk& disk, const StoreIdentity& store,
                                                  Sequence sequence, std::uint64_t hash_seed);

// Checks every byte as it is on the device, without building a state.
Result<void, FileFault> verify_snapshot(Disk& disk, const StoreIdentity& store, Sequence sequence);

// Renames a damaged snapshot, so that it is neither used nor deleted.
Result<void> set_snapshot_aside(Disk& disk, Sequence sequence);

}  // namespace usher::persistence
