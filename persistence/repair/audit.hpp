#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"
#include "base/uuid.hpp"
#include "engine/records/state_io.hpp"
#include "persistence/format.hpp"

namespace usher::persistence {

struct AuditReport {
  Uuid store_id;
  // The state that a server would start with.
  engine::StateSummary summary;
  std::uint64_t state_hash = 0;
  // The snapshot that it came from; 0 if none.
  Sequence snapshot_sequence = 0;
  // The decision from which a longer replay gave the same state, if one was possible.
  std::optional<Sequence> compared_from;
  // The numbers of the archives that alone hold orders, payments or plans of the state.
  std::vector<Sequence> archives;
  // The checks that failed.
  std::vector<std::string> problems;
  // What a crash leaves in the ordinary course, and the next start repairs.
  std::vector<std::string> warnings;
};

// Rebuilds the state as a start would, and checks its invariants. It also checks what a start has
// no need to read: the older snapshot and segments, the archives, and that a replay from as far
// back as the journal reaches gives the same state. An error means that a server would refuse to
// start.
//
// It changes nothing, and holds one state at a time. It is meant for a stopped store; beside a
// running server it stops where the journal ended when it got there.
Result<AuditReport> audit_store(Disk& disk, Random& random);
// The same for a store that has no store file yet, and without its archives.
Result<AuditReport> audit_store(Disk& disk, const StoreIdentity& store, Random& random);

// The part of an audit that concerns one state.
struct Rebuilt;
AuditReport audit_state(const StoreIdentity& store, const Rebuilt& rebuilt);

}  // namespace usher::persistence
