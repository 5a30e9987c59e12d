// Takes a snapshot, and removes the files that snapshots make needless. Each call blocks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"
#include "base/time.hpp"
#include "persistence/disk/disk.hpp"
#include "persistence/format.hpp"
#include "persistence/options.hpp"

namespace usher::persistence {

struct SnapshotReport {
  Sequence sequence = 0;
  // False if there was nothing new to save.
  bool written = false;
  // The size of the snapshot at `sequence`; 0 for a store without decisions.
  std::uint64_t bytes = 0;
  std::uint64_t segments_removed = 0;
  std::vector<std::string> warnings;
};

// Loads the newest good snapshot, replays the journal up to `durable`, and writes the next
// snapshot. Then it removes all but two snapshots, and the segments that are past keeping.
//
// It is safe beside a running server, given a sequence that the server has published as durable.
// Run one at a time. It builds a whole state of its own, and blocks for as long as its pace
// demands. A crash or an error at any point loses nothing.
Result<SnapshotReport> take_snapshot(Disk& disk, Clock& clock, Random& random, Sequence durable,
                                     const SnapshotOptions& options = {});

// Removes all but the newest two snapshots, then the segments that neither of them needs and that
// are past the history settings. With fewer than two snapshots the whole journal stays. Returns
// how many segments it removed. It is safe beside a running server.
Result<std::uint64_t> remove_expired_files(Disk& disk, const StoreIdentity& store, Instant now,
                                           const SnapshotOptions& options);

// Removes such segments whatever the settings, oldest first, until so many bytes are free or none
// is left. Returns how many. It is safe beside a snapshot, though either may then fail on a file
// that the other has removed.
Result<std::uint64_t> remove_history_for_room(Disk& disk, const StoreIdentity& store,
                                              std::uint64_t wanted_bytes);

}  // namespace usher::persistence
