#include "persistence/repair/audit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/closing/archive_pages.hpp"
#include "persistence/recovery.hpp"
#include "persistence/snapshots/archive_file.hpp"
#include "persistence/snapshots/snapshot_file.hpp"

namespace usher::persistence {
namespace {

// The part of an audit that concerns one state.
AuditReport audit_state(const StoreIdentity& store, const Rebuilt& rebuilt) {
  AuditReport report{.store_id = store.id,
                     .summary = engine::summarize(*rebuilt.state),
                     .state_hash = engine::state_hash(*rebuilt.state),
                     .snapshot_sequence = rebuilt.snapshot_sequence};
  for (const DamagedSnapshot& snapshot : rebuilt.damaged) {
    report.problems.push_back(snapshot.error.message);
  }
  report.archives = engine::written_filings(*rebuilt.state);
  for (const engine::FrozenShowing& showing : engine::frozen_showings(*rebuilt.state)) {
    if (showing.filed) report.archives.push_back(showing.archive);
  }
  if (const auto sound = engine::check_invariants(*rebuilt.state); !sound) {
    report.problems.push_back("an invariant is broken: " + sound.error().message);
  }
  return report;
}

Result<void> audit_tail(Disk& disk, const StoreIdentity& store, Rebuilt& rebuilt,
                        AuditReport& report) {
  JournalReader& reader = rebuilt.reader;
  const auto tail = examine_tail(disk, store, reader);
  if (tail) {
    if (!tail->torn.empty()) {
      report.warnings.push_back(describe_tear(disk, reader, *tail) + "; the next start repairs it");
    }
    return check_reaches_snapshots(disk, rebuilt);
  }
  // Damage stays where it is. If the reader can go on, the frames were written a moment ago.
  const std::uint64_t checksum_before = reader.position().previous_checksum;
  USHER_TRY(reader.next_if_valid());
  if (reader.position().previous_checksum == checksum_before) return tail.error();
  report.warnings.emplace_back("a server is writing to this folder; later decisions were left out");
  return {};
}

Result<AuditReport> audit_newest_state(Disk& disk, const StoreIdentity& store, Random& random) {
  USHER_TRY_LET(rebuilt, rebuild(disk, store, random.next(), std::nullopt));
  AuditReport report = audit_state(store, rebuilt);
  USHER_TRY(audit_tail(disk, store, rebuilt, report));
  return report;
}

// Reads the journal from its oldest frame, replaying it if there is a state to start from.
Result<void> audit_history(Disk& disk, const StoreIdentity& store, Random& random,
                           AuditReport& report) {
  auto reader = JournalReader::open(disk, store, 0);
  USHER_TRY(reader);
  const Sequence oldest = reader->position().next_sequence;
  USHER_TRY_LET(snapshots, list_numbers(disk, FileKind::kSnapshot));
  std::optional<Sequence> base;
  if (oldest == 1 && report.snapshot_sequence > 0) base = 0;
  for (const Sequence sequence : snapshots) {
    if (sequence >= report.snapshot_sequence) break;
    if (const auto whole = verify_snapshot(disk, store, sequence); !whole) {
      report.problems.push_back(whole.error().error.message);
    } else if (!base && sequence + 1 >= oldest) {
      base = sequence;
    }
  }

  const Sequence skipped = base.value_or(report.summary.sequence);
  while (reader->position().next_sequence <= skipped) USHER_TRY(reader->next(skipped));
  if (!base) return {};

  engine::StatePtr state = engine::make_state(random.next());
  if (*base > 0) {
    auto loaded = load_snapshot(disk, store, *base, random.next());
    if (!loaded) return loaded.error().error;
    state = *std::move(loaded);
    // The last append read may hold decisions on both sides of the snapshot.
    reader = JournalReader::open(disk, store, *base + 1);
    USHER_TRY(reader);
  }
  USHER_TRY(replay_journal(disk, *reader, *state, report.summary.sequence));
  if (engine::state_hash(*state) != report.state_hash) {
    return Error{fmt::format(
        "{} plus the journal after it gives another state than a replay from decision {}",
        disk.path(file_name(FileKind::kSnapshot, report.snapshot_sequence)), *base + 1)};
  }
  report.compared_from = *base + 1;
  return {};
}

HistoryFault out_of_reach(std::string message) { return {Error{std::move(message)}, false}; }

// Gives `use` each append up to the one that holds `until` or, with none, to the journal's end.
Result<void, HistoryFault> read_until(Disk& disk, const StoreIdentity& store, JournalReader& reader,
                                      std::optional<Sequence> until,
                                      const std::function<Result<void>(const Append&)>& use) {
  while (reader.position().next_sequence <= until.value_or(UINT64_MAX)) {
    auto next = reader.next_if_valid();
    USHER_TRY(next);
    if (!*next) {
      const auto tail = examine_tail(disk, store, reader);
      if (tail) break;
      // Damage stays where it is. If the reader can go on, a server is writing.
      const std::uint64_t checksum_before = reader.position().previous_checksum;
      next = reader.next_if_valid();
      USHER_TRY(next);
      if (reader.position().previous_checksum == checksum_before) return HistoryFault(tail.error());
    }
    if (*next) USHER_TRY(use(**next));
  }
  const Sequence last = reader.position().next_sequence - 1;
  if (last >= until.value_or(0)) return {};
  return out_of_reach(fmt::format("there is no decision {}: the last is {}", *until, last));
}

Result<void, HistoryFault> check_reaches_back(Disk& disk, const StoreIdentity& store,
                                              Sequence until) {
  USHER_TRY_LET(oldest, oldest_decision(disk, store));
  if (oldest == 1) return {};
  USHER_TRY_LET(snapshots, list_numbers(disk, FileKind::kSnapshot));
  const auto earliest = std::ranges::lower_bound(snapshots, oldest - 1);
  if (earliest == snapshots.end() || *earliest <= until) return {};
  return out_of_reach(fmt::format(
      "the state after decision {} cannot be rebuilt: the journal before decision {} is no longer "
      "kept, and the earliest state is the snapshot at {}; use an older backup",
      until, oldest, *earliest));
}

}  // namespace

Result<AuditReport> audit_store(Disk& disk, Random& random) {
  USHER_TRY_LET(store, read_identity(disk));
  auto report = audit_store(disk, store, random);
  USHER_TRY(report);
  for (const Sequence number : report->archives) {
    const auto whole = verify_archive(disk, number);
    if (!whole) report->problems.push_back(whole.error().message);
  }
  return report;
}

Result<AuditReport> audit_store(Disk& disk, const StoreIdentity& store, Random& random) {
  auto report = audit_newest_state(disk, store, random);
  USHER_TRY(report);
  if (const auto checked = audit_history(disk, store, random, *report); !checked) {
    report->problems.push_back(checked.error().message);
  }
  return report;
}

Result<AuditReport, HistoryFault> audit_until(Disk& disk, const StoreIdentity& store,
                                              Random& random, Sequence until) {
  USHER_TRY(check_reaches_back(disk, store, until));
  USHER_TRY_LET(rebuilt, rebuild(disk, store, random.next(), 0, until));
  engine::State& state = *rebuilt.state;
  if (rebuilt.snapshot_sequence < until) {
    USHER_TRY(read_until(disk, store, rebuilt.reader, until, [&](const Append& found) {
      return engine::replay(state, found.first, found.records, until);
    }));
  }
  return audit_state(store, rebuilt);
}

Result<void, HistoryFault> print_history(Disk& disk, const StoreIdentity& store,
                                         std::optional<Sequence> from,
                                         std::optional<Sequence> until,
                                         const std::function<void(const std::string&)>& print) {
  USHER_TRY_LET(oldest, oldest_decision(disk, store));
  const Sequence first = from.value_or(oldest);
  if (const Sequence earliest = std::min(first, until.value_or(first)); earliest < oldest) {
    return out_of_reach(
        fmt::format("decision {} is not kept: the journal begins at {}", earliest, oldest));
  }
  USHER_TRY_LET(reader, JournalReader::open(disk, store, first));
  USHER_TRY(read_until(disk, store, reader, until, [&](const Append& found) {
    return engine::print_records(found.first, found.records,
                                 [&](Sequence sequence, const std::string& line) {
                                   if (sequence >= first && sequence <= until.value_or(sequence))
                                     print(line);
                                 });
  }));
  const Sequence next = reader.position().next_sequence;
  if (first <= next) return {};
  return out_of_reach(fmt::format("there is no decision {}: the last is {}", first, next - 1));
}

}  // namespace usher::persistence
