#include "persistence/journal/journal.hpp"

#include <algorithm>
#include <utility>

namespace usher::persistence {

Journal::Journal(Disk& disk, const Clock& clock, const StoreIdentity& store,
                 const StoreOptions& options, const JournalPosition& end,
                 std::shared_ptr<SegmentPreparer> preparer)
    : disk_(disk),
      clock_(clock),
      store_(store),
      segment_bytes_(options.segment_bytes),
      preparer_(std::move(preparer)),
      position_(end) {
  frame_.reserve(store.frame_bytes);
}

Result<std::unique_ptr<Log>> Journal::open(Disk& disk, const Clock& clock,
                                           const StoreIdentity& store, const StoreOptions& options,
                                           const JournalPosition& end,
                                           std::shared_ptr<SegmentPreparer> preparer) {
  std::unique_ptr<Journal> journal(
      new Journal(disk, clock, store, options, end, std::move(preparer)));
  USHER_TRY(journal->enter_segment(end.next.segment));
  return std::unique_ptr<Log>(std::move(journal));
}

Result<void> Journal::begin_append(Sequence first, Sequence last, ByteView records) {
  USHER_TRY(health_);
  USHER_CHECK(!in_flight() && !records.empty());
  USHER_CHECK(first == position_.next_sequence && last >= first && last - first < UINT32_MAX);
  next_part_ = {
      .kind = FrameKind::kRecords,
      .count = static_cast<std::uint32_t>(last - first + 1),
      .parts = static_cast<std::uint32_t>((records.size() + commit_bytes() - 1) / commit_bytes())};
  unwritten_ = records;
  return remember_failure(should_leave_segment() ? close_segment() : write_next_part());
}

Result<bool> Journal::poll() {
  USHER_TRY(health_);
  if (in_flight()) USHER_TRY(remember_failure(unsynced_ ? sync() : write_next_part()));
  return !in_flight();
}

Result<void> Journal::seal() {
  USHER_TRY(health_);
  USHER_CHECK(!in_flight());
  if (position_.sealed) return {};
  USHER_TRY(remember_failure(write_frame({.kind = FrameKind::kSeal}, {})));
  return remember_failure(sync());
}

bool Journal::should_leave_segment() const {
  if (position_.next.offset == store_.block_bytes) return false;
  const std::uint64_t full_frames = next_part_.parts - 1;
  const std::uint64_t seal_and_close = 2 * frame_size(store_, 0);
  const std::uint64_t end = position_.next.offset + full_frames * store_.frame_bytes +
                            frame_size(store_, unwritten_.size() - full_frames * commit_bytes()) +
                            seal_and_close;
  // Past the zeros every sync is slower, so leave early if a filled segment is waiting.
  return end > segment_bytes_ || (end > filled_bytes_ && preparer_->ready());
}

Result<void> Journal::enter_segment(std::uint64_t number) {
  auto segment = Segment::open(disk_, store_, number, OpenMode::kWrite);
  USHER_TRY(segment);
  const auto size = segment->file().size();
  USHER_TRY(size);
  filled_bytes_ = *size;
  segment_ = *std::move(segment);
  return {};
}

Result<void> Journal::close_segment() {
  const auto number = preparer_->take();
  USHER_TRY(number);
  USHER_CHECK(*number == segment_->number() + 1);
  next_segment_ = *number;
  return write_frame({.kind = FrameKind::kClose}, {});
}

Result<void> Journal::write_next_part() {
  if (const auto number = std::exchange(next_segment_, std::nullopt)) {
    preparer_->resume();
    USHER_TRY(enter_segment(*number));
    position_.next = {*number, store_.block_bytes};
  }
  const ByteView part = unwritten_.first(std::min(unwritten_.size(), commit_bytes()));
  USHER_TRY(write_frame(next_part_, part));
  unwritten_ = unwritten_.subspan(part.size());
  if (++next_part_.part == next_part_.parts) position_.next_sequence += next_part_.count;
  return {};
}

Result<void> Journal::write_frame(FrameHeader header, ByteView records) {
  header.first = position_.next_sequence;
  header.previous = position_.previous_checksum;
  header.written_at_ms = to_ms(clock_.wall());
  segment_->encode_frame(position_.next.offset, header, records, frame_);
  USHER_TRY(segment_->file().write(position_.next.offset, frame_));
  position_.next.offset += frame_.size();
  position_.previous_checksum = header.checksum;
  position_.sealed = header.kind == FrameKind::kSeal;
  unsynced_ = true;
  return {};
}

Result<void> Journal::sync() {
  USHER_TRY(segment_->file().sync());
  unsynced_ = false;
  return {};
}

Result<void> Journal::remember_failure(Result<void> result) {
  health_ = std::move(result);
  return health_;
}

}  // namespace usher::persistence
