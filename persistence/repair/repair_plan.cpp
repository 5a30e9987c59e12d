#include "persistence/repair/repair_plan.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <tuple>

#include <fmt/format.h>

#include "engine/records/later_release.hpp"
#include "persistence/rebuild.hpp"
#include "persistence/repair/salvage.hpp"
#include "persistence/snapshots/snapshot_file.hpp"
#include "persistence/store_draft.hpp"

namespace usher::persistence {
namespace {

// A kind that is not here is listed in full, so that a new one is never passed over.
constexpr std::array<std::string_view, 11> kOnlyCounted{
    "plan_imported",     "showing_added",  "order_locked",  "order_renewed",
    "order_checked_out", "order_released", "order_expired", "order_forgotten",
    "payment_forgotten", "order_archived", "filing_made"};

std::string kind_of(const std::string& line) {
  constexpr std::string_view kKey = R"("type":")";
  const std::size_t start = line.find(kKey) + kKey.size();
  return line.substr(start, line.find('"', start) - start);
}

// From the store file or, if that is lost, from the newest file with a good header.
Result<StoreIdentity> find_identity(Disk& disk) {
  const auto names = disk.list();
  USHER_TRY(names);
  if (std::ranges::binary_search(*names, kUnfinishedBackup)) {
    return Error{disk.folder() + " is a backup that was never finished; take another"};
  }
  for (const FileKind kind : {FileKind::kStore, FileKind::kSegment, FileKind::kSnapshot}) {
    auto numbers = list_numbers(disk, kind);
    USHER_TRY(numbers);
    if (kind == FileKind::kStore && std::ranges::binary_search(*names, file_name(kind))) {
      *numbers = {0};
    }
    for (const std::uint64_t number : std::views::reverse(*numbers)) {
      const auto file = disk.open(file_name(kind, number), OpenMode::kRead);
      USHER_TRY(file);
      const auto header = read_header(disk, **file, kind, number, nullptr);
      if (header) return header->store;
      if (!header.error().damaged) return header.error().error;
    }
  }
  return Error{disk.folder() + " holds no readable file of an Usher store"};
}

// Applies the journal to the plan's state until the first gap, and accounts for all after it.
class Reckoner {
 public:
  // It applies no decision past `limit`.
  Reckoner(RepairPlan& plan, Sequence limit)
      : plan_(plan), base_(plan.sequence), limit_(limit), accounted_(plan.sequence) {}

  void take(const Salvaged& found) {
    const Append& decisions = found.decisions;
    if (decisions.last <= base_ || spoiled_) return;
    stopped_ |= decisions.first > plan_.sequence + 1 || decisions.last > limit_ ||
                (decisions.first <= plan_.sequence && plan_.sequence > base_) || found.diverges;
    if (stopped_) return drop(decisions);
    spoiled_ = !engine::replay(*plan_.state, decisions.first, decisions.records) ||
               engine::summarize(*plan_.state).sequence != decisions.last;
    if (!spoiled_) plan_.sequence = accounted_ = decisions.last;
  }

  // Notes that all up to `sequence` existed.
  void account_for(Sequence sequence) {
    if (sequence > accounted_) plan_.unreadable.push_back({accounted_ + 1, sequence});
    accounted_ = std::max(accounted_, sequence);
  }

  // A commit failed half way, so the state is of no use.
  bool spoiled() const { return spoiled_; }

 private:
  void drop(const Append& decisions) {
    // Records that do not decode stay unaccounted for, and so count as unreadable.
    std::ignore = engine::print_records(decisions.first, decisions.records,
                                        [&](Sequence sequence, const std::string& line) {
                                          if (sequence <= base_) return;
                                          account_for(sequence - 1);
                                          accounted_ = std::max(accounted_, sequence);
                                          const std::string kind = kind_of(line);
                                          ++plan_.dropped[kind];
                                          if (std::ranges::count(kOnlyCounted, kind) == 0)
                                            plan_.dropped_sales.push_back(line);
                                        });
  }

  RepairPlan& plan_;
  const Sequence base_;
  const Sequence limit_;
  Sequence accounted_;
  bool stopped_ = false;
  bool spoiled_ = false;
};

// Fills in the plan. False if it must be done again, with plan.sequence as the limit.
Result<bool> reckon(Disk& disk, Random& random, Sequence limit, RepairPlan& plan) {
  plan.state.reset();
  std::vector<DamagedSnapshot> damaged;
  auto state = load_newest_snapshot(disk, plan.store, random.next(), UINT64_MAX, damaged);
  USHER_TRY(state);
  plan.state = *std::move(state);
  plan.sequence = engine::summarize(*plan.state).sequence;
  const Sequence newest_snapshot = damaged.empty() ? plan.sequence : damaged.front().sequence;

  Reckoner reckoner(plan, limit);
  const auto end =
      salvage_journal(disk, plan.store, [&](const Salvaged& found) { reckoner.take(found); });
  USHER_TRY(end);
  if (reckoner.spoiled()) return false;
  reckoner.account_for(std::max(end->reached, newest_snapshot));
  plan.end_is_unknown = !end->is_clean || end->reached < newest_snapshot;
  return true;
}

}  // namespace

Result<RepairPlan> plan_repair(Disk& disk, Random& random) {
  RepairPlan plan;
  {
    const auto examined = examine_store(disk, random.next());
    if (examined) return plan;
    // It is no damage, and a repair would drop decisions that another release can read.
    if (engine::is_from_later_release(examined.error())) return examined.error();
    plan.problem = examined.error().message;
  }
  const auto store = find_identity(disk);
  USHER_TRY(store);
  plan.store = *store;

  auto whole = reckon(disk, random, UINT64_MAX, plan);
  if (whole && !*whole) whole = reckon(disk, random, plan.sequence, plan);
  USHER_TRY(whole);
  if (!*whole)
    return Error{disk.folder() + " gave other bytes on a second reading; check the disk"};
  return plan;
}

}  // namespace usher::persistence
