#include "persistence/recovery.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "persistence/disk/disk.hpp"
#include "persistence/snapshots/snapshot_file.hpp"

namespace usher::persistence {
namespace {

constexpr const char* kRestoreAdvice =
    "Confirmed sales may be lost there, so nothing was changed; restore the folder from a backup";

struct BlockScan {
  // The span of the blocks that are not zeros; empty if there are none.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  // The first frame header past the starting block.
  std::optional<std::uint64_t> later_frame;
};

bool all_zeros(ByteView bytes) {
  return bytes[0] == 0 && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
}

Result<BlockScan> scan_blocks(const Segment& segment, const StoreIdentity& store,
                              std::uint64_t start) {
  BlockScan scan;
  Bytes buffer(store.frame_bytes);
  for (std::uint64_t base = start;; base += buffer.size()) {
    USHER_TRY_LET(got, segment.file().read(base, buffer));
    for (std::size_t at = 0; at < got; at += store.block_bytes) {
      const auto block =
          ByteView(buffer).subspan(at, std::min<std::size_t>(store.block_bytes, got - at));
      if (all_zeros(block)) continue;
      const std::uint64_t offset = base + at;
      if (offset != start && segment.frame_header(offset, block)) {
        scan.later_frame = offset;
        return scan;
      }
      if (scan.end == 0) scan.begin = offset;
      scan.end = offset + block.size();
    }
    if (got < buffer.size()) return scan;
  }
}

Result<Bytes> read_range(const Segment& segment, std::uint64_t offset, std::uint64_t size) {
  Bytes bytes(size);
  USHER_TRY_LET(got, segment.file().read(offset, bytes));
  if (got != size) return damage_at(segment.path(), offset, "it shrank while it was being read");
  return bytes;
}

Result<void> zero_after_end(Disk& disk, const StoreIdentity& store, const FramePlace& end,
                            const Tail& tail) {
  USHER_TRY_LET(segment, Segment::open(disk, store, end.segment, OpenMode::kWrite));
  File& file = segment.file();
  USHER_TRY_LET(size, file.size());
  // Even where it reads as zeros: those may be an earlier repair's, which never reached the disk.
  const Bytes zeros(store.frame_bytes);
  const std::uint64_t reach = std::min<std::uint64_t>(zeros.size(), size - end.offset);
  if (reach > 0) USHER_TRY(file.write(end.offset, ByteView(zeros).first(reach)));
  if (tail.torn_offset + tail.torn.size() > end.offset + reach) {
    USHER_TRY(file.write(tail.torn_offset, ByteView(zeros).first(tail.torn.size())));
  }
  return file.sync();
}

// A sync alone is not enough: after a failed one, Linux keeps the pages and counts them as clean.
Result<void> rewrite_frame(Disk& disk, const StoreIdentity& store, const FramePlace& place,
                           std::uint64_t size) {
  USHER_TRY_LET(segment, Segment::open(disk, store, place.segment, OpenMode::kWrite));
  USHER_TRY_LET(frame, read_range(segment, place.offset, size));
  USHER_TRY(segment.file().write(place.offset, frame));
  return segment.file().sync();
}

}  // namespace

Result<Tail> examine_tail(Disk& disk, const StoreIdentity& store, const JournalReader& reader) {
  const FramePlace& end = reader.position().next;
  USHER_TRY_LET(numbers, list_numbers(disk, FileKind::kSegment));
  const auto gap = std::ranges::adjacent_find(
      numbers, [](std::uint64_t number, std::uint64_t next) { return next != number + 1; });
  if (gap != numbers.end()) {
    return missing_segment(disk, *gap + 1, "there are segments before and after it");
  }

  USHER_TRY_LET(segment, Segment::open(disk, store, end.segment, OpenMode::kRead));
  const auto refuse = [&](const std::string& evidence) {
    return damage_at(segment.path(), end.offset,
                     fmt::format("there is no valid frame after decision {}, yet {}. {}",
                                 reader.position().next_sequence - 1, evidence, kRestoreAdvice));
  };
  USHER_TRY_LET(scan, scan_blocks(segment, store, end.offset));
  if (scan.later_frame) {
    return refuse(fmt::format("a later one is at offset {}", *scan.later_frame));
  }
  if (scan.end - scan.begin > store.frame_bytes) {
    return refuse(fmt::format("bytes go on to offset {}, more than one write can tear", scan.end));
  }
  USHER_TRY_LET(torn, read_range(segment, scan.begin, scan.end - scan.begin));
  Tail tail{.torn_offset = scan.begin, .torn = std::move(torn)};

  if (numbers.empty() || numbers.back() <= end.segment) return tail;
  USHER_TRY_LET(later, Segment::open(disk, store, numbers.back(), OpenMode::kRead));
  USHER_TRY_LET(later_scan, scan_blocks(later, store, 0));
  if (later_scan.later_frame || later.number() > end.segment + 1) {
    return refuse("the journal goes on to " + later.path());
  }
  tail.unused_segment = later.number();
  return tail;
}

std::string describe_tear(const Disk& disk, const JournalReader& reader, const Tail& tail) {
  return fmt::format("{} has a torn tail of {} bytes at offset {}, after decision {}",
                     disk.path(file_name(FileKind::kSegment, reader.position().next.segment)),
                     tail.torn.size(), tail.torn_offset, reader.position().next_sequence - 1);
}

std::string torn_file_name(const JournalReader& reader, const Tail& tail) {
  // The checksum keeps a second tear at the same place from replacing the first.
  return fmt::format("torn-{:010}-{}-{:016x}.bin", reader.position().next.segment, tail.torn_offset,
                     checksum(tail.torn));
}

Result<void> repair_tail(Disk& disk, const StoreIdentity& store, const JournalReader& reader,
                         const Tail& tail) {
  if (!tail.torn.empty()) USHER_TRY(publish_file(disk, torn_file_name(reader, tail), tail.torn));
  if (reader.last_frame_bytes() > 0) {
    USHER_TRY(rewrite_frame(disk, store, reader.last_frame(), reader.last_frame_bytes()));
  }
  USHER_TRY(zero_after_end(disk, store, reader.position().next, tail));
  // How much of it was filled and synced is unknown, so it is prepared afresh.
  if (tail.unused_segment) {
    USHER_TRY(disk.remove(file_name(FileKind::kSegment, *tail.unused_segment)));
  }
  return {};
}

Result<engine::StatePtr> load_newest_snapshot(Disk& disk, const StoreIdentity& store,
                                              std::uint64_t hash_seed, Sequence latest,
                                              std::vector<DamagedSnapshot>& damaged) {
  USHER_TRY_LET(snapshots, list_numbers(disk, FileKind::kSnapshot));
  for (; !snapshots.empty(); snapshots.pop_back()) {
    if (snapshots.back() > latest) continue;
    auto loaded = load_snapshot(disk, store, snapshots.back(), hash_seed);
    if (loaded) return *std::move(loaded);
    if (!loaded.error().damaged) return loaded.error().error;
    damaged.push_back({snapshots.back(), loaded.error().error});
  }
  return engine::make_state(hash_seed);
}

Result<Rebuilt> rebuild(Disk& disk, const StoreIdentity& store, std::uint64_t hash_seed,
                        std::optional<Sequence> durable, Sequence latest_snapshot,
                        const engine::BeforeFiling& before_filing) {
  std::vector<DamagedSnapshot> damaged;
  USHER_TRY_LET(loaded, load_newest_snapshot(disk, store, hash_seed, latest_snapshot, damaged));
  engine::StatePtr state = std::move(loaded);
  const Sequence base = engine::summarize(*state).sequence;

  auto reader = JournalReader::open(disk, store, base + 1);
  if (!reader) {
    std::string causes;
    for (const DamagedSnapshot& snapshot : damaged) causes += snapshot.error.message + ". ";
    if (base == 0 && damaged.empty()) causes = "there is no snapshot, and ";
    return Error{causes + reader.error().message};
  }
  USHER_TRY_LET(replayed, replay_journal(disk, *reader, *state, durable, before_filing));
  return Rebuilt{std::move(state), *std::move(reader), base, std::move(damaged), replayed};
}

Result<std::uint64_t> replay_journal(const Disk& disk, JournalReader& reader, engine::State& state,
                                     std::optional<Sequence> durable,
                                     const engine::BeforeFiling& before_filing) {
  const Sequence last = durable.value_or(UINT64_MAX);
  for (std::uint64_t bytes = 0;;) {
    USHER_TRY_LET(next, durable ? reader.next(*durable) : reader.next_if_valid());
    if (!next) return bytes;
    const Append& found = *next;
    Result<void> applied = engine::replay(state, found.first, found.records, last, before_filing);
    if (applied && engine::summarize(state).sequence != std::min(found.last, last)) {
      applied = Error{"the frame holds another number of records than its header says"};
    }
    if (!applied) {
      const FramePlace& place = reader.last_frame();
      return Error{fmt::format("{} at offset {}: decisions {} to {} cannot be replayed: {}",
                               disk.path(file_name(FileKind::kSegment, place.segment)),
                               place.offset, found.first, found.last, applied.error().message)};
    }
    bytes += found.records.size();
  }
}

Result<void> check_reaches_snapshots(const Disk& disk, const Rebuilt& rebuilt) {
  const Sequence newest =
      rebuilt.damaged.empty() ? rebuilt.snapshot_sequence : rebuilt.damaged.front().sequence;
  const JournalPosition& end = rebuilt.reader.position();
  if (end.next_sequence > newest) return {};
  return damage_at(disk.path(file_name(FileKind::kSegment, end.next.segment)), end.next.offset,
                   fmt::format("the journal ends after decision {}, but {} shows that it went "
                               "further; restore the folder from a backup",
                               end.next_sequence - 1, file_name(FileKind::kSnapshot, newest)));
}

Result<ExaminedStore> examine_store(Disk& disk, std::uint64_t hash_seed) {
  USHER_TRY_LET(store, read_identity(disk));
  USHER_TRY_LET(rebuilt, rebuild(disk, store, hash_seed, std::nullopt));
  USHER_TRY_LET(tail, examine_tail(disk, store, rebuilt.reader));
  USHER_TRY(check_reaches_snapshots(disk, rebuilt));
  return ExaminedStore{store, std::move(rebuilt), std::move(tail)};
}

}  // namespace usher::persistence
