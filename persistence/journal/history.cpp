#include "persistence/journal/history.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "persistence/journal/tail.hpp"
#include "persistence/rebuild.hpp"

namespace usher::persistence {
namespace {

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
  const auto oldest = oldest_decision(disk, store);
  USHER_TRY(oldest);
  if (*oldest == 1) return {};
  const auto snapshots = list_numbers(disk, FileKind::kSnapshot);
  USHER_TRY(snapshots);
  const auto earliest = std::ranges::lower_bound(*snapshots, *oldest - 1);
  if (earliest == snapshots->end() || *earliest <= until) return {};
  return out_of_reach(fmt::format(
      "the state after decision {} cannot be rebuilt: the journal before decision {} is no longer "
      "kept, and the earliest state is the snapshot at {}; use an older backup",
      until, *oldest, *earliest));
}

}  // namespace

Result<AuditReport, HistoryFault> audit_until(Disk& disk, const StoreIdentity& store,
                                              Random& random, Sequence until) {
  USHER_TRY(check_reaches_back(disk, store, until));
  auto rebuilt = rebuild(disk, store, random.next(), 0, until);
  USHER_TRY(rebuilt);
  engine::State& state = *rebuilt->state;
  if (rebuilt->snapshot_sequence < until) {
    USHER_TRY(read_until(disk, store, rebuilt->reader, until, [&](const Append& found) {
      return engine::replay(state, found.first, found.records, until);
    }));
  }
  return audit_state(store, *rebuilt);
}

Result<void, HistoryFault> print_history(Disk& disk, const StoreIdentity& store,
                                         std::optional<Sequence> from,
                                         std::optional<Sequence> until,
                                         const std::function<void(const std::string&)>& print) {
  const auto oldest = oldest_decision(disk, store);
  USHER_TRY(oldest);
  const Sequence first = from.value_or(*oldest);
  if (const Sequence earliest = std::min(first, until.value_or(first)); earliest < *oldest) {
    return out_of_reach(
        fmt::format("decision {} is not kept: the journal begins at {}", earliest, *oldest));
  }
  auto reader = JournalReader::open(disk, store, first);
  USHER_TRY(reader);
  USHER_TRY(read_until(disk, store, *reader, until, [&](const Append& found) {
    return engine::print_records(found.first, found.records,
                                 [&](Sequence sequence, const std::string& line) {
                                   if (sequence >= first && sequence <= until.value_or(sequence))
                                     print(line);
                                 });
  }));
  const Sequence next = reader->position().next_sequence;
  if (first <= next) return {};
  return out_of_reach(fmt::format("there is no decision {}: the last is {}", first, next - 1));
}

}  // namespace usher::persistence
