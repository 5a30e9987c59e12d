#include "persistence/journal/segment.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace usher::persistence {
namespace {

Bytes header_block(const FileHeader& header) {
  Bytes block = encode(header);
  block.resize(header.store.block_bytes);
  return block;
}

}  // namespace

std::uint64_t frame_size(const StoreIdentity& store, std::uint64_t length) {
  return (sizeof(FrameHeader) + length + store.block_bytes - 1) / store.block_bytes *
         store.block_bytes;
}

Result<void> create_segment(Disk& disk, const StoreIdentity& store, std::uint64_t number,
                            std::uint64_t salt) {
  return publish_file(
      disk, file_name(FileKind::kSegment, number),
      header_block({.kind = FileKind::kSegment, .store = store, .number = number, .salt = salt}));
}

Error missing_segment(const Disk& disk, std::uint64_t number, std::string_view evidence) {
  return {fmt::format("{} is missing: {}; put it back, or restore the folder from a backup",
                      disk.path(file_name(FileKind::kSegment, number)), evidence)};
}

Result<Segment> Segment::open(Disk& disk, const StoreIdentity& store, std::uint64_t number,
                              OpenMode mode) {
  const std::string name = file_name(FileKind::kSegment, number);
  USHER_TRY_LET(file, disk.open(name, mode));
  const auto header = read_header(disk, *file, FileKind::kSegment, number, &store);
  if (!header) return header.error().error;
  Bytes block(store.block_bytes);
  USHER_TRY_LET(got, file->read(0, block));
  if (got != block.size() || block != header_block(*header)) {
    return damage_at(disk.path(name), 0, "the header block is cut short or holds stray bytes");
  }
  return Segment(*header, std::move(file), disk.path(name));
}

ByteView Segment::encode_frame(std::uint64_t offset, FrameHeader& header, ByteView records,
                               std::span<std::uint8_t> room) const {
  const std::uint64_t size = frame_size(header_.store, records.size());
  USHER_CHECK(size <= room.size());
  const std::span<std::uint8_t> body = room.first(size).subspan(sizeof header);
  std::fill(std::copy(records.begin(), records.end(), body.begin()), body.end(), std::uint8_t{0});
  header.store_id = header_.store.id;
  header.length = static_cast<std::uint32_t>(records.size());
  header.body_checksum = checksum(body);
  header.checksum = header_checksum(header, header_.salt + offset);
  std::ranges::copy(raw_bytes(header), room.begin());
  return room.first(size);
}

std::optional<FrameHeader> Segment::frame_header(std::uint64_t offset, ByteView bytes) const {
  const auto header = from_raw_bytes<FrameHeader>(bytes);
  if (!header || header->magic != FrameHeader::kMagic ||
      header->checksum != header_checksum(*header, header_.salt + offset)) {
    return std::nullopt;
  }
  return header;
}

Result<std::optional<FrameHeader>> Segment::read_first_frame_header() const {
  std::array<std::uint8_t, sizeof(FrameHeader)> bytes{};
  USHER_TRY_LET(got, file_->read(header_.store.block_bytes, bytes));
  return frame_header(header_.store.block_bytes, ByteView(bytes).first(got));
}

}  // namespace usher::persistence
