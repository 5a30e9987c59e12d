// Opens a data folder for serving. docs/internals/formats.md describes the files and the rules.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"
#include "base/uuid.hpp"
#include "engine/records/state_io.hpp"
#include "persistence/disk/disk.hpp"
#include "persistence/journal/journal.hpp"
#include "persistence/journal/log.hpp"
#include "persistence/options.hpp"

namespace usher::persistence {

// A folder with this file belongs to a shard, and must not be served alone.
inline constexpr const char* kShardFile = "usher.shard";

struct RecoveryReport {
  Uuid store_id;
  // Whether the folder held no store before.
  bool created = false;
  // The snapshot that was loaded; 0 if none.
  Sequence snapshot_sequence = 0;
  // The last decision. All up to it are durable, and the next append starts right after it.
  Sequence sequence = 0;
  // The record bytes replayed on top of the snapshot.
  std::uint64_t replayed_bytes = 0;
  // What an operator should hear of, such as a torn tail or a damaged snapshot.
  std::vector<std::string> warnings;
};

// The parts may be moved out, each to its own thread.
struct Store {
  engine::StatePtr state;
  std::shared_ptr<SegmentPreparer> preparer;
  // Destroying it does not seal it.
  std::unique_ptr<Log> log;
  RecoveryReport report;
  // For reading the files beside the log.
  Disk* disk = nullptr;
  StoreIdentity identity;
};

// Creates a store in an empty folder, or recovers the one that is there: the newest good snapshot
// plus the journal after it. It repairs a torn tail. Any other damage is an error that names the
// file and offset, and then nothing has been changed. A crash at any point in it is safe.
//
// The caller must own the folder. `disk` and `clock` must outlive the result; `random` is used
// only during the call.
Result<Store> open_store(Disk& disk, const Clock& clock, Random& random,
                         const StoreOptions& options = {});

}  // namespace usher::persistence
