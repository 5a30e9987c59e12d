#include "persistence/journal/journal_reader.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace usher::persistence {
namespace {

constexpr std::size_t kFramesPerRead = 4;

}  // namespace

JournalReader::JournalReader(Disk& disk, const StoreIdentity& store, Segment segment, Sequence from,
                             const FrameHeader& first)
    : disk_(&disk),
      store_(store),
      segment_(std::move(segment)),
      from_(from),
      position_{{segment_.number(), store.block_bytes}, first.first, first.previous},
      buffer_(kFramesPerRead * store.frame_bytes),
      buffer_offset_(store.block_bytes) {}

Result<JournalReader> JournalReader::open(Disk& disk, const StoreIdentity& store, Sequence from) {
  USHER_TRY_LET(numbers, list_numbers(disk, FileKind::kSegment));
  if (numbers.empty()) {
    return Error{fmt::format(
        "every journal segment is missing from {}; put them back, or restore it from a backup",
        disk.folder())};
  }
  if (from == 0) numbers.resize(1);

  // From the newest back. One without a valid first frame is unused or damaged, and reading on
  // from an older one shows which. One that begins with `from` is entered from the segment before,
  // if that is kept, so that the link between them is checked.
  for (std::size_t index = numbers.size(); index-- > 0;) {
    const std::uint64_t number = numbers[index];
    USHER_TRY_LET(segment, Segment::open(disk, store, number, OpenMode::kRead));
    USHER_TRY_LET(read, segment.read_first_frame_header());
    const std::optional<FrameHeader> first = number == 1 ? FrameHeader{.first = 1} : read;
    if (first && (from == 0 || first->first < from || (first->first == from && index == 0))) {
      return JournalReader(disk, store, std::move(segment), from, *first);
    }
    if (index == 0 && !first) {
      return damage_at(segment.path(), store.block_bytes,
                       "it is the oldest segment and has no valid first frame, so either that "
                       "frame is lost or the segment before is missing");
    }
  }
  return missing_segment(disk, numbers.front() - 1,
                         fmt::format("decision {} is older than every segment here", from));
}

Result<JournalReader> JournalReader::resume(Disk& disk, const StoreIdentity& store,
                                            const JournalPosition& position, Sequence from) {
  USHER_TRY_LET(segment, Segment::open(disk, store, position.next.segment, OpenMode::kRead));
  JournalReader reader(disk, store, std::move(segment), from, {});
  reader.position_ = position;
  reader.buffer_offset_ = position.next.offset;
  return reader;
}

Result<std::optional<Append>> JournalReader::next(Sequence durable) {
  if (std::max(from_, position_.next_sequence) > durable) return std::optional<Append>();
  auto found = next_if_valid();
  if (found && !found->has_value()) {
    // The frame was written around the page cache, which may still hold what was there before.
    segment_.file().drop_cache();
    found = next_if_valid();
  }
  if (!found || found->has_value()) return found;
  return damage_at(segment_.path(), position_.next.offset,
                   fmt::format("there is no valid frame for decision {}, although all up to {} "
                               "were durable",
                               position_.next_sequence, durable));
}

Result<std::optional<Append>> JournalReader::next_if_valid() {
  // Each turn moves on by a frame, so the size of the journal bounds the loop.
  while (true) {
    const JournalPosition before = position_;
    USHER_TRY_LET(frame, read_frame());
    if (!frame) return std::optional<Append>();
    const FrameHeader& header = frame->header;
    ByteView records = frame->records;

    // A first part drops any parts before it: a crash cut that append short, and it never counted.
    if (header.part == 0) {
      parts_.clear();
      before_append_ = before;
    }
    parts_read_ = header.part + 1 == header.parts ? 0 : header.part + 1;
    if (header.kind == FrameKind::kClose) USHER_TRY(enter_next_segment());
    if (header.kind != FrameKind::kRecords) continue;
    if (header.parts > 1) {
      append(parts_, records);
      if (inside_append()) continue;
      records = parts_;
    }
    position_.next_sequence += header.count;
    if (position_.next_sequence > from_) {
      return std::optional(Append{header.first, position_.next_sequence - 1, records});
    }
  }
}

Result<std::optional<JournalReader::Frame>> JournalReader::read_frame() {
  std::optional<Frame> frame = buffered_frame();
  if (!frame) {
    // The buffer ends inside the frame, or was filled before the server wrote it.
    USHER_TRY_LET(got, segment_.file().read(position_.next.offset, buffer_));
    buffer_offset_ = position_.next.offset;
    buffered_bytes_ = got;
    frame = buffered_frame();
    if (!frame) return frame;
  }
  USHER_TRY(check_follows(frame->header));
  last_frame_ = position_.next;
  last_frame_bytes_ = frame_size(store_, frame->header.length);
  position_.next.offset += last_frame_bytes_;
  position_.previous_checksum = frame->header.checksum;
  position_.sealed = frame->header.kind == FrameKind::kSeal;
  return frame;
}

std::optional<JournalReader::Frame> JournalReader::buffered_frame() const {
  const ByteView bytes =
      ByteView(buffer_).first(buffered_bytes_).subspan(position_.next.offset - buffer_offset_);
  const auto header = segment_.frame_header(position_.next.offset, bytes);
  if (!header) return std::nullopt;
  // Another version may lay its body out differently. It must be refused, not taken for a tear.
  if (!is_known_version(header->version)) return Frame{*header, {}};
  const std::uint64_t size = frame_size(store_, header->length);
  if (size > bytes.size()) return std::nullopt;
  const ByteView body = bytes.first(size).subspan(sizeof(FrameHeader));
  if (checksum(body) != header->body_checksum) return std::nullopt;
  return Frame{*header, body.first(header->length)};
}

Result<void> JournalReader::check_follows(const FrameHeader& header) const {
  if (!is_known_version(header.version) || header.kind < FrameKind::kRecords ||
      header.kind > FrameKind::kClose) {
    return Error{fmt::format(
        "{} at offset {} has a frame of version {} and kind {}, which this "
        "usher does not know; run the release that wrote it, or a later one",
        segment_.path(), position_.next.offset, header.version, static_cast<int>(header.kind))};
  }
  if (header.store_id != store_.id || header.previous != position_.previous_checksum ||
      header.first != position_.next_sequence || header.part >= header.parts ||
      (header.part != 0 && header.part != parts_read_) ||
      (header.count != 0) != (header.kind == FrameKind::kRecords)) {
    return damage_at(segment_.path(), position_.next.offset,
                     fmt::format("the frame is whole but does not follow decision {}; files from "
                                 "different copies of the store may have been mixed",
                                 position_.next_sequence - 1));
  }
  return {};
}

Result<void> JournalReader::enter_next_segment() {
  const std::uint64_t number = segment_.number() + 1;
  auto segment = Segment::open(*disk_, store_, number, OpenMode::kRead);
  if (!segment) {
    const auto numbers = list_numbers(*disk_, FileKind::kSegment);
    if (!numbers || std::ranges::binary_search(*numbers, number)) return segment.error();
    return missing_segment(*disk_, number,
                           fmt::format("{} at offset {} says that the journal goes on in it",
                                       segment_.path(), last_frame_.offset));
  }
  segment_ = *std::move(segment);
  position_.next = {number, store_.block_bytes};
  buffer_offset_ = store_.block_bytes;
  buffered_bytes_ = 0;
  return {};
}

Result<Sequence> oldest_decision(Disk& disk, const StoreIdentity& store) {
  USHER_TRY_LET(reader, JournalReader::open(disk, store, 0));
  return reader.position().next_sequence;
}

}  // namespace usher::persistence
