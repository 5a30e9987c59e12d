// Looks at a store's past, changing nothing.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/random.hpp"
#include "persistence/repair/audit.hpp"

namespace usher::persistence {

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
