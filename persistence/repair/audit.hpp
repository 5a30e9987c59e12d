// Checks a store, and looks at its past. It changes nothing, and takes no lock.
#pragma once

#include <cstdint>
#include <functional>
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

struct HistoryFault {
  HistoryFault(Error cause, bool is_damage = true)
      : message(std::move(cause.message)), damaged(is_damage) {}

  std::string message;
  // Otherwise the files are sound, but do not reach the sequence asked for.
  bool damaged;
};

// Rebuilds the state after decision `until` and checks its invariants. What comes later is not
// read, so this works on a folder that is damaged further on.
Result<AuditReport, HistoryFault> audit_until(Disk& disk, const StoreIdentity& store,
                                              Random& random, Sequence until);

// Gives `print` each decision in the range as a line of JSON. The range defaults to all that is
// kept. A `from` just past the last decision prints nothing.
Result<void, HistoryFault> print_history(Disk& disk, const StoreIdentity& store,
                                         std::optional<Sequence> from,
                                         std::optional<Sequence> until,
                                         const std::function<void(const std::string&)>& print);

}  // namespace usher::persistence
