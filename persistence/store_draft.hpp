#pragma once

#include <functional>
#include <memory>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "persistence/journal/journal_reader.hpp"
#include "persistence/journal/log.hpp"
#include "persistence/repair/audit.hpp"

namespace usher::persistence {

// While a folder has this file and no store file, it is a backup that was never finished.
inline constexpr const char* kUnfinishedBackup = "backup-is-unfinished";

enum class StoreId : std::uint8_t { kNew, kSame };

// Writes a store that carries on another's history, as a backup or a repair does. That history may
// go on differently from here, so the store gets an id of its own: clients then know that the plans
// and sequences they remember may mean something else. Only a standby's copy keeps the id.
//
// No server starts on the folder until finish() has succeeded. After an error, throw it away.
class StoreDraft {
 public:
  // It takes its sizes from `original`. The disk, the clock and the random source must outlive it.
  StoreDraft(Disk& disk, Clock& clock, Random& random, const StoreIdentity& original,
             StoreId id = StoreId::kNew);

  // Call it at most once, and first. It replaces any snapshot of that sequence.
  Result<void> begin_with(const engine::State& state);

  // It must hold the next decision. Only the first may also hold earlier ones.
  Result<void> append(const Append& decisions);

  // Reads everything back from the device, audits it, and only then writes the store file. In
  // between, `add_archive` may put in each archive that the state needs.
  using AddArchive = std::function<Result<void>(const StoreIdentity&, Sequence number)>;
  Result<AuditReport> finish(const AddArchive& add_archive = {});

  // The last decision so far.
  Sequence sequence() const { return sequence_; }

 private:
  Result<void> begin_journal(Sequence first);

  Disk& disk_;
  Clock& clock_;
  Random& random_;
  const StoreIdentity store_;
  Sequence sequence_ = 0;
  std::unique_ptr<Log> log_;
};

}  // namespace usher::persistence
