#include "persistence/snapshots/snapshot_file.hpp"

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <tuple>

#include <fmt/format.h>

#include "engine/records/chunk_loader.hpp"
#include "persistence/snapshots/archive_file.hpp"
#include "persistence/snapshots/paced_writer.hpp"

namespace usher::persistence {
namespace {

struct ChunkHeader {
  std::uint64_t length = 0;  // 0 marks the end
  std::uint64_t checksum = 0;
};

// Each checksum seeds the next, so that no chunk can be dropped, repeated or moved.
ChunkHeader chunk_header(ByteView chunk, std::uint64_t previous_checksum) {
  return {chunk.size(), checksum(chunk, previous_checksum + chunk.size())};
}

Result<void> write_chunks(PacedWriter& writer, const FileHeader& file_header,
                          const engine::State& state) {
  ChunkHeader header{.checksum = header_checksum(file_header)};
  const auto write_chunk = [&](ByteView chunk) -> Result<void> {
    header = chunk_header(chunk, header.checksum);
    USHER_TRY(writer.write(raw_bytes(header)));
    return writer.write(chunk);
  };
  USHER_TRY(engine::save_state(
      state, [&](ByteView chunk) { return chunk.empty() ? Result<void>() : write_chunk(chunk); }));
  return write_chunk({});
}

// Gives a snapshot's chunks one by one, each checked.
class ChunkReader {
 public:
  enum class Source { kCacheOrDevice, kDevice };

  static Result<ChunkReader, FileFault> open(Disk& disk, const StoreIdentity& store,
                                             Sequence sequence, Source source) {
    const std::string name = file_name(FileKind::kSnapshot, sequence);
    auto opened = disk.open(name, OpenMode::kRead);
    if (!opened) return FileFault{opened.error(), false};
    ChunkReader reader;
    reader.path_ = disk.path(name);
    reader.file_ = *std::move(opened);
    File& file = *reader.file_;
    if (source == Source::kDevice) file.drop_cache();
    USHER_TRY_LET(header, read_header(disk, file, FileKind::kSnapshot, sequence, &store));
    reader.previous_checksum_ = header.checksum;
    const auto size = file.size();
    if (!size) return FileFault{size.error()};
    reader.size_ = *size;
    return reader;
  }

  // An empty chunk is the end.
  Result<void, FileFault> read(Bytes& chunk) {
    const auto damaged = [&](const char* what) {
      return FileFault{damage_at(path_, offset_, what)};
    };
    std::array<std::uint8_t, sizeof(ChunkHeader)> bytes{};
    if (const auto got = file_->read(offset_, bytes); !got) return FileFault{got.error()};
    const ChunkHeader header = *from_raw_bytes<ChunkHeader>(bytes);
    const std::uint64_t body = offset_ + sizeof header;
    if (body > size_ || header.length > size_ - body) return damaged("the file ends too soon");
    chunk.resize(header.length);
    if (const auto got = file_->read(body, chunk); !got) return FileFault{got.error()};
    if (chunk_header(chunk, previous_checksum_).checksum != header.checksum) {
      return damaged("a chunk fails its checksum");
    }
    if (chunk.empty() && body != size_) return damaged("bytes follow the end mark");
    previous_checksum_ = header.checksum;
    offset_ = body + header.length;
    return {};
  }

  const std::string& path() const { return path_; }
  // Of the next chunk.
  std::uint64_t offset() const { return offset_; }

 private:
  std::string path_;
  std::unique_ptr<File> file_;
  std::uint64_t size_ = 0;
  std::uint64_t offset_ = sizeof(FileHeader);
  std::uint64_t previous_checksum_ = 0;
};

// Two threads each read a chunk, prepare it, and add it to the state when its turn has come. Faults
// wait for their turn too, so neither the state nor the fault depends on how the two are timed.
class SnapshotLoader {
 public:
  explicit SnapshotLoader(ChunkReader reader) : reader_(std::move(reader)) {}

  Result<void, FileFault> load_into(engine::State& state) {
    std::array loaders{engine::ChunkLoader(state), engine::ChunkLoader(state)};
    std::thread second([&] { work(loaders[1]); });
    work(loaders[0]);
    second.join();
    USHER_TRY(outcome_);
    for (engine::ChunkLoader& loader : loaders) USHER_TRY(located(loader.finish(), 0));
    return {};
  }

 private:
  struct ChunkTurn {
    std::uint64_t number = 0;
    // The chunks before the one of this number must be added before this one is prepared.
    std::uint64_t needs = 0;
    std::uint64_t offset = 0;
    Result<void, FileFault> outcome;
  };

  void work(engine::ChunkLoader& loader) {
    Bytes chunk;
    while (std::optional<ChunkTurn> turn = take_turn(chunk)) {
      const auto step = [&](auto&& run) {
        if (turn->outcome && !chunk.empty()) turn->outcome = located(run(), turn->offset);
      };
      if (!await_added(turn->needs)) return;
      step([&] { return loader.prepare(chunk); });
      if (!await_added(turn->number)) return;
      step([&] { return loader.add(); });
      if (!end_turn(*turn)) return;
    }
  }

  // None once there is nothing more to read.
  std::optional<ChunkTurn> take_turn(Bytes& chunk) {
    const std::scoped_lock lock(reading_);
    if (is_read_) return std::nullopt;
    ChunkTurn turn{.number = taken_++, .offset = reader_.offset()};
    turn.outcome = reader_.read(chunk);
    is_read_ = !turn.outcome || chunk.empty();
    if (engine::holds_orders(chunk)) {
      turn.needs = orders_begin_;
    } else {
      orders_begin_ = taken_;
    }
    return turn;
  }

  // These two are false once a chunk has failed.
  bool await_added(std::uint64_t count) {
    // Most waits are shorter than it takes to wake a thread.
    constexpr int kMostYields = 2000;
    for (int at = 0; at < kMostYields && added_ < count; ++at) std::this_thread::yield();
    std::unique_lock lock(adding_);
    turn_ended_.wait(lock, [&] { return added_ >= count || !outcome_; });
    return outcome_.ok();
  }
  bool end_turn(const ChunkTurn& turn) {
    {
      const std::scoped_lock lock(adding_);
      outcome_ = turn.outcome;
      ++added_;
    }
    turn_ended_.notify_all();
    return turn.outcome.ok();
  }

  Result<void, FileFault> located(const Result<void>& result, std::uint64_t offset) const {
    if (result) return {};
    return FileFault{{fmt::format("{} at offset {} cannot be loaded: {}", reader_.path(), offset,
                                  result.error().message)},
                     false};
  }

  std::mutex reading_;
  ChunkReader reader_;
  std::uint64_t taken_ = 0;
  std::uint64_t orders_begin_ = 0;  // one past the last chunk taken that holds no orders
  bool is_read_ = false;

  std::mutex adding_;
  std::condition_variable turn_ended_;
  std::atomic<std::uint64_t> added_ = 0;
  Result<void, FileFault> outcome_;
};

}  // namespace

Result<void> write_snapshot(Disk& disk, Clock& clock, Random& random, const StoreIdentity& store,
                            const engine::State& state, const SnapshotOptions& options) {
  USHER_TRY(write_pending_archives(disk, clock, random, store, state, options));
  const Sequence sequence = engine::summarize(state).sequence;
  const FileHeader header{.kind = FileKind::kSnapshot, .store = store, .number = sequence};
  USHER_TRY(publish_paced(disk, clock, random, header, options, [&](PacedWriter& writer) {
    return write_chunks(writer, header, state);
  }));
  const auto verified = verify_snapshot(disk, store, sequence);
  if (verified) return {};
  std::ignore = set_snapshot_aside(disk, sequence);
  return Error{"the new snapshot did not read back: " + verified.error().error.message};
}

Result<engine::StatePtr, FileFault> load_snapshot(Disk& disk, const StoreIdentity& store,
                                                  Sequence sequence, std::uint64_t hash_seed) {
  engine::StatePtr state = engine::make_state(hash_seed);
  USHER_TRY_LET(reader,
                ChunkReader::open(disk, store, sequence, ChunkReader::Source::kCacheOrDevice));
  USHER_TRY(SnapshotLoader(std::move(reader)).load_into(*state));
  const Sequence held = engine::summarize(*state).sequence;
  if (held == sequence) return state;
  return FileFault{damage_at(disk.path(file_name(FileKind::kSnapshot, sequence)), 0,
                             fmt::format("it holds the state after decision {}", held))};
}

Result<void, FileFault> verify_snapshot(Disk& disk, const StoreIdentity& store, Sequence sequence) {
  USHER_TRY_LET(reader, ChunkReader::open(disk, store, sequence, ChunkReader::Source::kDevice));
  Bytes chunk;
  do {
    USHER_TRY(reader.read(chunk));
  } while (!chunk.empty());
  return {};
}

Result<void> set_snapshot_aside(Disk& disk, Sequence sequence) {
  const std::string name = file_name(FileKind::kSnapshot, sequence);
  return disk.rename(name, name + ".damaged");
}

}  // namespace usher::persistence
