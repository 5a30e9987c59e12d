// One file of the journal: a header block, then frames that each fill whole blocks.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"
#include "persistence/disk/disk.hpp"
#include "persistence/format.hpp"

namespace usher::persistence {

enum class FrameKind : std::uint16_t {
  kRecords = 1,
  // Holds nothing. It proves that the frames before it were synced.
  kSeal = 2,
  // The last of its segment. It proves that the next segment exists.
  kClose = 3,
};

struct FrameHeader {
  static constexpr std::uint32_t kMagic = 0x4d524655;  // "UFRM"

  std::uint32_t magic = kMagic;
  std::uint16_t version = kFormatVersion;
  FrameKind kind{};
  Uuid store_id;
  Sequence first = 0;        // of the append, or the next to come if the frame holds no records
  std::uint32_t count = 0;   // the records in the whole append
  std::uint32_t length = 0;  // the record bytes in this frame
  std::uint32_t part = 0;    // from 0
  std::uint32_t parts = 1;
  std::int64_t written_at_ms = 0;
  std::uint64_t previous = 0;       // the `checksum` of the frame before; 0 for the store's first
  std::uint64_t body_checksum = 0;  // padding included
  // Seeded with the segment's salt and the frame's offset. No client knows the salt, so record
  // bytes cannot pass for a frame; nor can a frame that was copied from elsewhere.
  std::uint64_t checksum = 0;
};
static_assert(sizeof(FrameHeader) == 80);

// The size on disk of a frame with that many record bytes.
std::uint64_t frame_size(const StoreIdentity& store, std::uint64_t length);

Result<void> create_segment(Disk& disk, const StoreIdentity& store, std::uint64_t number,
                            std::uint64_t salt);

Error missing_segment(const Disk& disk, std::uint64_t number, std::string_view evidence);

// It holds the file open, so it is for one thread and must not outlive the disk.
class Segment {
 public:
  // Checks the header block.
  static Result<Segment> open(Disk& disk, const StoreIdentity& store, std::uint64_t number,
                              OpenMode mode);

  std::uint64_t number() const { return header_.number; }
  const std::string& path() const { return path_; }
  File& file() const { return *file_; }

  // Completes `header` and puts the whole frame for that offset at the start of `room`, which must
  // have frame_size() bytes or more. Returns the frame.
  ByteView encode_frame(std::uint64_t offset, FrameHeader& header, ByteView records,
                        std::span<std::uint8_t> room) const;

  // The header with which `bytes` begin, if the journal wrote it at that offset.
  std::optional<FrameHeader> frame_header(std::uint64_t offset, ByteView bytes) const;
  Result<std::optional<FrameHeader>> read_first_frame_header() const;

 private:
  Segment(FileHeader header, std::unique_ptr<File> file, std::string path)
      : header_(header), file_(std::move(file)), path_(std::move(path)) {}

  FileHeader header_;
  std::unique_ptr<File> file_;
  std::string path_;
};

}  // namespace usher::persistence
