#include "persistence/repair/repair_plan.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <ranges>
#include <tuple>

#include <fmt/format.h>

#include "engine/records/later_release.hpp"
#include "persistence/journal/journal_reader.hpp"
#include "persistence/recovery.hpp"
#include "persistence/snapshots/snapshot_file.hpp"
#include "persistence/store_draft.hpp"

namespace usher::persistence {
namespace {

struct Salvaged {
  Append decisions;
  // A frame since the last append did not chain to its neighbour: the files come from different
  // copies of the store.
  bool diverges = false;
};

struct SalvageEnd {
  // The journal certainly went this far.
  Sequence reached = 0;
  // Only zeros follow the last good frame, and nothing says that there were more.
  bool is_clean = false;
};

// Gives `use` every whole append of a damaged journal. Unlike JournalReader it steps over damage
// and missing segments, so what it finds may have gaps. A block that the device cannot read counts
// as damage. It is an error if a file cannot be opened, or is sound but of another store or
// version.
class Salvager {
 public:
  Salvager(Disk& disk, const StoreIdentity& store, std::function<void(const Salvaged&)> use)
      : disk_(disk), store_(store), use_(std::move(use)), zeros_(store.block_bytes) {}

  Result<void> scan_segment(std::uint64_t number) {
    const std::string name = file_name(FileKind::kSegment, number);
    USHER_TRY_LET(file, disk_.open(name, OpenMode::kRead));
    USHER_TRY_LET(size, file->size());
    const auto file_header = read_header(disk_, *file, FileKind::kSegment, number, &store_);
    if (!file_header && !file_header.error().damaged) return file_header.error().error;
    salt_ = file_header ? std::optional(file_header->salt) : std::nullopt;
    if (last_number_ != 0 && number != last_number_ + 1) {
      note_gap();
      end_.is_clean = false;
    }
    last_number_ = number;

    for (std::uint64_t offset = store_.block_bytes; offset < size;) {
      const bool readable = read(*file, offset, store_.block_bytes);
      const auto header = readable ? frame_header(offset) : std::nullopt;
      if (header && (!is_known_version(header->version) || header->kind > FrameKind::kClose)) {
        return Error{fmt::format("{} at offset {} was written by a later release; run that one",
                                 disk_.path(name), offset)};
      }
      if (header && salt_) reach(header->first - 1);
      if (header && read_body(*file, offset, *header)) {
        take(*header);
        offset += bytes_.size();
        continue;
      }
      note_gap();
      if (!readable || bytes_ != zeros_) end_.is_clean = false;
      offset += store_.block_bytes;
    }
    return {};
  }

  const SalvageEnd& end() const { return end_; }

 private:
  bool read(File& file, std::uint64_t offset, std::uint64_t size) {
    bytes_.resize(size);
    const auto got = file.read(offset, bytes_);
    return got && *got == size;
  }

  // With the file's header goes the salt. Frames that lie end to end from the first are then taken
  // on the strength of their other checks. Past a gap, the bytes could be a client's.
  std::optional<FrameHeader> frame_header(std::uint64_t offset) const {
    const auto header = from_raw_bytes<FrameHeader>(bytes_);
    if (header->magic != FrameHeader::kMagic || header->store_id != store_.id ||
        header->first == 0) {
      return std::nullopt;
    }
    const bool trusted = salt_ ? header->checksum == header_checksum(*header, *salt_ + offset)
                               : offset == store_.block_bytes || header->previous == previous_;
    return trusted ? header : std::nullopt;
  }

  bool read_body(File& file, std::uint64_t offset, const FrameHeader& header) {
    const std::uint64_t size = frame_size(store_, header.length);
    return size <= store_.frame_bytes && read(file, offset, size) &&
           checksum(ByteView(bytes_).subspan(sizeof header)) == header.body_checksum;
  }

  void take(const FrameHeader& header) {
    diverges_ |= previous_ && *previous_ != header.previous;
    previous_ = header.checksum;
    end_.is_clean = header.kind != FrameKind::kClose;
    if (header.part == 0) {
      records_.clear();
      next_part_ = 0;
    }
    if (header.kind != FrameKind::kRecords || header.count == 0 || header.part != next_part_)
      return;
    append(records_, ByteView(bytes_).subspan(sizeof header, header.length));
    if (++next_part_ != header.parts) return;
    const Sequence last = header.first + header.count - 1;
    reach(last);
    use_({{header.first, last, records_}, std::exchange(diverges_, false)});
  }

  void note_gap() {
    previous_.reset();
    next_part_ = 0;
  }

  void reach(Sequence sequence) { end_.reached = std::max(end_.reached, sequence); }

  Disk& disk_;
  const StoreIdentity& store_;
  const std::function<void(const Salvaged&)> use_;
  const Bytes zeros_;

  std::uint64_t last_number_ = 0;
  std::optional<std::uint64_t> salt_;
  // The checksum of the frame just before, unless there was damage since.
  std::optional<std::uint64_t> previous_;
  bool diverges_ = false;
  Bytes bytes_;
  Bytes records_;
  std::uint32_t next_part_ = 0;
  SalvageEnd end_;
};

// A kind that is not here is listed in full, so that a new one is never missed.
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
  USHER_TRY_LET(names, disk.list());
  if (std::ranges::binary_search(names, kUnfinishedBackup)) {
    return Error{disk.folder() + " is a backup that was never finished; take another"};
  }
  for (const FileKind kind : {FileKind::kStore, FileKind::kSegment, FileKind::kSnapshot}) {
    USHER_TRY_LET(numbers, list_numbers(disk, kind));
    if (kind == FileKind::kStore && std::ranges::binary_search(names, file_name(kind))) {
      numbers = {0};
    }
    for (const std::uint64_t number : std::views::reverse(numbers)) {
      USHER_TRY_LET(file, disk.open(file_name(kind, number), OpenMode::kRead));
      const auto header = read_header(disk, *file, kind, number, nullptr);
      if (header) return header->store;
      if (!header.error().damaged) return header.error().error;
    }
  }
  return Error{disk.folder() + " holds no readable file of an Usher store"};
}

// Applies the journal to the plan's state until the first gap, and accounts for all after it.
class PlanBuilder {
 public:
  // It applies no decision past `limit`.
  PlanBuilder(RepairPlan& plan, Sequence limit)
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
Result<bool> build_plan(Disk& disk, Random& random, Sequence limit, RepairPlan& plan) {
  plan.state.reset();
  std::vector<DamagedSnapshot> damaged;
  USHER_TRY_LET(state, load_newest_snapshot(disk, plan.store, random.next(), UINT64_MAX, damaged));
  plan.state = std::move(state);
  plan.sequence = engine::summarize(*plan.state).sequence;
  const Sequence newest_snapshot = damaged.empty() ? plan.sequence : damaged.front().sequence;

  PlanBuilder builder(plan, limit);
  Salvager salvager(disk, plan.store, [&](const Salvaged& found) { builder.take(found); });
  USHER_TRY_LET(segments, list_numbers(disk, FileKind::kSegment));
  for (const std::uint64_t number : segments) USHER_TRY(salvager.scan_segment(number));
  const SalvageEnd& end = salvager.end();
  if (builder.spoiled()) return false;
  builder.account_for(std::max(end.reached, newest_snapshot));
  plan.end_is_unknown = !end.is_clean || end.reached < newest_snapshot;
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
  USHER_TRY_LET(store, find_identity(disk));
  plan.store = store;

  auto whole = build_plan(disk, random, UINT64_MAX, plan);
  if (whole && !*whole) whole = build_plan(disk, random, plan.sequence, plan);
  USHER_TRY(whole);
  if (!*whole)
    return Error{disk.folder() + " gave other bytes on a second reading; check the disk"};
  return plan;
}

}  // namespace usher::persistence
