#include <algorithm>
#include <bit>

#include "persistence/journal/segment.hpp"
#include "persistence/repair/repair.hpp"
#include "persistence/snapshots/snapshot_file.hpp"
#include "persistence/store.hpp"
#include "tests/fuzz/format1_seeds.hpp"
#include "tests/fuzz/story.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/fake_clock.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::fuzz {
namespace {

using persistence::FileKind;

constexpr std::uint32_t kBlockBytes = persistence::kSectorBytes;
constexpr persistence::StoreIdentity kStore{Uuid{{7}}, kBlockBytes, 2 * kBlockBytes};

// A store whose first two segments are empty.
struct Folder {
  Folder() {
    disk.put(file_name(FileKind::kStore),
             persistence::encode({.kind = FileKind::kStore, .store = kStore}));
    for (const std::uint64_t number : {1, 2}) {
      USHER_CHECK(create_segment(disk, kStore, number, number).ok());
    }
  }
  Result<persistence::Store> start() { return persistence::open_store(disk, clock, random); }

  testing::MemoryDisk disk;
  testing::FakeClock clock;
  SeededRandom random{1};
};

// Fixes the checksums and the chain of all that looks like a frame, so that a changed field is
// met by the rules behind them.
void sign_frames(Folder& folder, Bytes& bytes) {
  const auto segment = persistence::Segment::open(folder.disk, kStore, 1, {});
  std::uint64_t previous = 0;
  Bytes frame;
  for (std::size_t offset = kBlockBytes; offset < bytes.size(); offset += frame.size()) {
    const ByteView rest = ByteView(bytes).subspan(offset);
    auto header = persistence::from_raw_bytes<persistence::FrameHeader>(rest);
    if (!header || frame_size(kStore, header->length) > rest.size()) return;
    header->previous = previous;
    frame.resize(frame_size(kStore, header->length));
    segment->encode_frame(offset, *header, rest.subspan(sizeof *header, header->length), frame);
    previous = header->checksum;
    std::ranges::copy(frame, &bytes[offset]);
  }
}

// The first byte says whether to sign the rest, which is a segment without its header block. A
// folder that starts must start again in the same state, and a repaired one where it was promised.
bool run_journal(ByteView input) {
  if (input.empty()) return false;
  Folder folder;
  Bytes segment = folder.disk.contents(file_name(FileKind::kSegment, 1));
  append(segment, input.subspan(1));
  if (input[0] % 2 == 1) sign_frames(folder, segment);
  folder.disk.put(file_name(FileKind::kSegment, 1), segment);

  if (const auto store = folder.start()) {
    const auto again = folder.start();
    USHER_CHECK(again && engine::state_hash(*again->state) == engine::state_hash(*store->state));
    return store->report.warnings.empty();
  }
  auto plan = plan_repair(folder.disk, folder.random);
  if (!plan || !engine::check_invariants(*plan->state)) return false;
  USHER_CHECK(apply_repair(folder.disk, folder.clock, folder.random, *plan).ok());
  USHER_CHECK(folder.start()->report.sequence == plan->sequence);
  return false;
}

std::vector<Bytes> journal_seeds() {
  std::vector<Bytes> seeds;
  for (const std::size_t moments_per_commit : {4, 12, 40}) {
    Folder folder;
    auto store = folder.start();
    Sequence first = 1;
    Bytes records;
    for (std::size_t at = 0; at < 4 * moments_per_commit; ++at) {
      append(records, story()[at].records);
      if ((at + 1) % moments_per_commit != 0 || records.empty()) continue;
      USHER_CHECK(store->log->begin_append(first, story()[at].sequence, records).ok());
      while (!*store->log->poll()) {
      }
      first = story()[at].sequence + 1;
      records.clear();
    }
    USHER_CHECK(store->log->seal().ok());
    const Bytes segment = folder.disk.contents(file_name(FileKind::kSegment, 1));
    for (const std::uint8_t sign : {0, 1}) {
      append(seeds.emplace_back(1, sign), ByteView(segment).subspan(kBlockBytes));
    }
  }
  return seeds;
}

// The first byte says whether the records go on from midway or are a store's first.
bool run_records(ByteView input) {
  if (input.empty()) return false;
  const engine::StatePtr state = input[0] % 2 == 1 ? midway_state() : engine::make_state(1);
  const Sequence first = engine::summarize(*state).sequence + 1;
  const auto printed = engine::print_records(first, input.subspan(1), [](auto, const auto&) {});
  if (!engine::replay(*state, first, input.subspan(1))) return false;
  USHER_CHECK(printed.ok());
  return exercise(*state);
}

std::vector<Bytes> record_seeds() {
  std::vector<Bytes> seeds;
  for (const std::size_t start : {std::size_t{0}, kMidway}) {
    Bytes seed{static_cast<std::uint8_t>(start == kMidway)};
    for (std::size_t count = 1; count <= kMidway; ++count) {
      append(seed, story()[start + count - 1].records);
      if (std::has_single_bit(count) || count == kMidway) seeds.push_back(seed);
    }
  }
  Bytes& format1 = seeds.emplace_back(1, 0);
  for (const Bytes& commit : format1_commits()) append(format1, commit);
  return seeds;
}

// The input is a whole file. Whatever loads must also pass the check that builds no state.
bool run_snapshot(ByteView input) {
  const auto header = persistence::from_raw_bytes<persistence::FileHeader>(input);
  const Sequence sequence = header ? header->number : 1;
  testing::MemoryDisk disk;
  disk.put(file_name(FileKind::kSnapshot, sequence), {input.begin(), input.end()});
  const bool whole = verify_snapshot(disk, kStore, sequence).ok();
  const auto state = load_snapshot(disk, kStore, sequence, 1);
  USHER_CHECK(whole || !state);
  return state && exercise(**state);
}

std::vector<Bytes> seeds_from_states(Bytes (*save)(const engine::State&)) {
  std::vector<Bytes> seeds{save(*state_after_script())};
  for (std::size_t moment = 10; moment <= story().size(); moment += moment / 2) {
    seeds.push_back(save(*state_before(moment)));
  }
  return seeds;
}

Bytes snapshot_file_of(const engine::State& state) {
  Folder folder;
  USHER_CHECK(write_snapshot(folder.disk, folder.clock, folder.random, kStore, state, {}).ok());
  return folder.disk.contents(file_name(FileKind::kSnapshot, engine::summarize(state).sequence));
}

// A mark, and not a length, ends each chunk, so that the fuzzer can insert and remove bytes.
constexpr std::string_view kChunkEnd = "<end of chunk>";

bool run_chunks(ByteView input) {
  const engine::StatePtr state = engine::make_state(1);
  for (std::string_view rest = text_of(input); !rest.empty();) {
    const ByteView chunk = bytes_of(rest.substr(0, rest.find(kChunkEnd)));
    if (!engine::load_state_chunk(*state, Bytes(chunk.begin(), chunk.end()))) return false;
    rest.remove_prefix(std::min(rest.size(), chunk.size() + kChunkEnd.size()));
  }
  return exercise(*state);
}

Bytes join_chunks(const std::vector<Bytes>& chunks) {
  Bytes joined;
  for (const Bytes& chunk : chunks) {
    append(joined, chunk);
    append(joined, bytes_of(kChunkEnd));
  }
  return joined;
}

std::vector<Bytes> chunk_seeds() {
  std::vector<Bytes> seeds =
      seeds_from_states([](const engine::State& state) { return join_chunks(chunks_of(state)); });
  for (const auto& chunks : format1_snapshots()) seeds.push_back(join_chunks(chunks));
  return seeds;
}

}  // namespace

Target journal_target() { return {"journal", run_journal, journal_seeds}; }
Target records_target() { return {"records", run_records, record_seeds}; }
Target snapshot_target() {
  return {"snapshot", run_snapshot, [] { return seeds_from_states(snapshot_file_of); }};
}
Target chunks_target() { return {"chunks", run_chunks, chunk_seeds}; }

}  // namespace usher::fuzz
