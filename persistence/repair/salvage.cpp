#include "persistence/repair/salvage.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace usher::persistence {
namespace {

class Salvager {
 public:
  Salvager(Disk& disk, const StoreIdentity& store, const std::function<void(const Salvaged&)>& use)
      : disk_(disk), store_(store), use_(use), zeros_(store.block_bytes) {}

  Result<void> scan_segment(std::uint64_t number) {
    const std::string name = file_name(FileKind::kSegment, number);
    const auto file = disk_.open(name, OpenMode::kRead);
    USHER_TRY(file);
    const auto size = (*file)->size();
    USHER_TRY(size);
    const auto file_header = read_header(disk_, **file, FileKind::kSegment, number, &store_);
    if (!file_header && !file_header.error().damaged) return file_header.error().error;
    salt_ = file_header ? std::optional(file_header->salt) : std::nullopt;
    if (last_number_ != 0 && number != last_number_ + 1) {
      lose_thread();
      end_.is_clean = false;
    }
    last_number_ = number;

    for (std::uint64_t offset = store_.block_bytes; offset < *size;) {
      const bool readable = read(**file, offset, store_.block_bytes);
      const auto header = readable ? frame_header(offset) : std::nullopt;
      if (header && (!is_known_version(header->version) || header->kind > FrameKind::kClose)) {
        return Error{fmt::format("{} at offset {} was written by a later release; run that one",
                                 disk_.path(name), offset)};
      }
      if (header && salt_) reach(header->first - 1);
      if (header && read_body(**file, offset, *header)) {
        take(*header);
        offset += bytes_.size();
        continue;
      }
      lose_thread();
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

  void lose_thread() {
    previous_.reset();
    next_part_ = 0;
  }

  void reach(Sequence sequence) { end_.reached = std::max(end_.reached, sequence); }

  Disk& disk_;
  const StoreIdentity& store_;
  const std::function<void(const Salvaged&)>& use_;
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

}  // namespace

Result<SalvageEnd> salvage_journal(Disk& disk, const StoreIdentity& store,
                                   const std::function<void(const Salvaged&)>& use) {
  const auto numbers = list_numbers(disk, FileKind::kSegment);
  USHER_TRY(numbers);
  Salvager salvager(disk, store, use);
  for (const std::uint64_t number : *numbers) USHER_TRY(salvager.scan_segment(number));
  return salvager.end();
}

}  // namespace usher::persistence
