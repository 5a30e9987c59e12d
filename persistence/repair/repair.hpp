// Replaces a damaged store with a new one, in the same folder. The caller must own the folder.
//
//   1. The new store is written and checked under names that begin with kRepairPrefix.
//   2. The old store file is renamed. From here on the repair can only be finished.
//   3. The other old files are renamed, and the new ones take their names, the store file last.
//
// No server starts on the folder between 2 and the end, and no old file is changed or deleted.
#pragma once

#include <string>
#include <string_view>

#include "base/clock.hpp"
#include "persistence/repair/repair_plan.hpp"

namespace usher::persistence {

inline constexpr std::string_view kRepairPrefix = "repair-";

struct Repaired {
  Uuid store_id;
  // What was added to the name of each old file.
  std::string saved_suffix;
  // The file that lists the plan's dropped sales.
  std::string dropped_file;
};

// The plan must have a problem. After an error or a crash, run the repair again.
Result<Repaired> apply_repair(Disk& disk, Clock& clock, Random& random, RepairPlan& plan);

// Whether a repair was interrupted after step 2. Then it needs finish_repair(), not a new plan.
Result<bool> is_repair_unfinished(Disk& disk);
Result<Repaired> finish_repair(Disk& disk);

}  // namespace usher::persistence
