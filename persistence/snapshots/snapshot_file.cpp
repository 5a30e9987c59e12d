#include "persistence/snapshots/snapshot_file.hpp"

#include <array>
#include <atomic>
#include <thread>
#include <tuple>

#include <fmt/format.h>

#include "base/doorbell.hpp"
#include "base/ring.hpp"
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

FileFault cannot_load(const Disk& disk, Sequence sequence, std::uint64_t offset, const Error& why) {
  return {{fmt::format("{} at offset {} cannot be loaded: {}",
                       disk.path(file_name(FileKind::kSnapshot, sequence)), offset, why.message)},
          false};
}

using UseChunk = std::function<Result<void>(std::uint64_t offset, ByteView chunk)>;

// Checks the chunks and gives them to `use`. Without one, it reads from the device.
Result<void, FileFault> read_chunks(Disk& disk, const StoreIdentity& store, Sequence sequence,
                                    const UseChunk& use) {
  const std::string name = file_name(FileKind::kSnapshot, sequence);
  const auto opened = disk.open(name, OpenMode::kRead);
  if (!opened) return FileFault{opened.error(), false};
  File& file = **opened;
  if (!use) file.drop_cache();
  USHER_TRY_LET(file_header, read_header(disk, file, FileKind::kSnapshot, sequence, &store));
  const auto size = file.size();
  if (!size) return FileFault{size.error()};

  std::uint64_t previous_checksum = file_header.checksum;
  Bytes chunk;
  for (std::uint64_t offset = sizeof(FileHeader);;) {
    const auto damaged = [&](const char* what) {
      return FileFault{damage_at(disk.path(name), offset, what)};
    };
    std::array<std::uint8_t, sizeof(ChunkHeader)> bytes{};
    if (const auto got = file.read(offset, bytes); !got) return FileFault{got.error()};
    const ChunkHeader header = *from_raw_bytes<ChunkHeader>(bytes);
    const std::uint64_t body = offset + sizeof header;
    if (body > *size || header.length > *size - body) return damaged("the file ends too soon");
    chunk.resize(header.length);
    if (const auto got = file.read(body, chunk); !got) return FileFault{got.error()};
    if (chunk_header(chunk, previous_checksum).checksum != header.checksum) {
      return damaged("a chunk fails its checksum");
    }
    if (chunk.empty()) {
      if (body != *size) return damaged("bytes follow the end mark");
      return {};
    }
    if (const auto used = use ? use(offset, chunk) : Result<void>(); !used) {
      return cannot_load(disk, sequence, offset, used.error());
    }
    previous_checksum = header.checksum;
    offset = body + header.length;
  }
}

// A second thread reads, checks and decodes a snapshot while the caller's restores it. Entries keep
// their order, so neither the state nor the fault depends on how the two are timed.
class SnapshotLoader {
 public:
  SnapshotLoader(Disk& disk, const StoreIdentity& store, Sequence sequence)
      : disk_(disk), store_(store), sequence_(sequence) {}

  Result<void, FileFault> load_into(engine::State& state) {
    Result<void, FileFault> decoded;
    std::thread decoder([&] {
      decoded = decode();
      is_decoded_ = true;
      restorer_bell_.ring();
    });
    const Result<void, FileFault> restored = restore(state);
    is_restored_ = true;
    decoder_bell_.ring();
    decoder.join();
    return restored ? decoded : restored;
  }

 private:
  struct Parcel {
    std::uint64_t chunk_offset = 0;
    engine::DecodedEntriesPtr entries;
  };
  static constexpr std::size_t kParcels = 16;
  static constexpr std::chrono::seconds kLongestSleep{1};

  Result<void, FileFault> decode() {
    Ring<Parcel>::Cursor parcels(ring_, 0);
    return read_chunks(disk_, store_, sequence_, [&](std::uint64_t offset, ByteView chunk) {
      return engine::decode_state_chunk(chunk, [&](auto& entries) -> Result<void> {
        while (parcels.available() == 0) {
          if (is_restored_) return Error{"an earlier entry has failed"};
          decoder_bell_.wait(kLongestSleep);
        }
        parcels[0].chunk_offset = offset;
        parcels[0].entries.swap(entries);
        parcels.advance();
        parcels.publish();
        restorer_bell_.ring();
        return {};
      });
    });
  }

  Result<void, FileFault> restore(engine::State& state) {
    Ring<Parcel>::Cursor parcels(ring_, 1);
    while (!is_decoded_ || parcels.available() > 0) {
      if (parcels.available() == 0) {
        restorer_bell_.wait(kLongestSleep);
        continue;
      }
      if (const auto moved = parcels[0].entries->move_into(state); !moved) {
        return cannot_load(disk_, sequence_, parcels[0].chunk_offset, moved.error());
      }
      parcels.advance();
      parcels.publish();
      // This thread is the slower, so it pays for waking the other only now and then.
      if (parcels.available() <= kParcels / 2) decoder_bell_.ring();
    }
    return {};
  }

  Ring<Parcel> ring_{kParcels};
  Doorbell decoder_bell_;
  Doorbell restorer_bell_;
  Disk& disk_;
  const StoreIdentity& store_;
  const Sequence sequence_;
  // Each is set when its thread has ended, well or badly.
  std::atomic<bool> is_decoded_ = false;
  std::atomic<bool> is_restored_ = false;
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
  USHER_TRY(SnapshotLoader(disk, store, sequence).load_into(*state));
  const Sequence held = engine::summarize(*state).sequence;
  if (held == sequence) return state;
  return FileFault{damage_at(disk.path(file_name(FileKind::kSnapshot, sequence)), 0,
                             fmt::format("it holds the state after decision {}", held))};
}

Result<void, FileFault> verify_snapshot(Disk& disk, const StoreIdentity& store, Sequence sequence) {
  return read_chunks(disk, store, sequence, nullptr);
}

Result<void> set_snapshot_aside(Disk& disk, Sequence sequence) {
  const std::string name = file_name(FileKind::kSnapshot, sequence);
  return disk.rename(name, name + ".damaged");
}

}  // namespace usher::persistence
