#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"
#include "persistence/disk/disk.hpp"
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

}  // namespace usher::persistence
