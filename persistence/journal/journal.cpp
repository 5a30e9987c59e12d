#include "persistence/journal/journal.hpp"

#include <algorithm>
#include <utility>

namespace usher::persistence {
namespace {

constexpr std::chrono::nanoseconds kLongestPause = std::chrono::milliseconds(250);

// A commit may have to wait behind one step's sync, so the steps are many and small.
std::uint64_t fill_step_bytes(const StoreIdentity& store, const StoreOptions& options) {
  constexpr std::uint64_t kStepsPerSecond = 80;
  const std::uint64_t paced =
      options.fill_bytes_per_second == 0 ? kMiB : options.fill_bytes_per_second / kStepsPerSecond;
  const std::uint64_t blocks = std::min({paced, kMiB, options.segment_bytes}) / store.block_bytes;
  return std::max<std::uint64_t>(blocks, 1) * store.block_bytes;
}

// begin_append() writes a frame; each poll() then syncs one or writes the next.
class Journal final : public Log {
 public:
  Journal(Disk& disk, const Clock& clock, const StoreIdentity& store, const StoreOptions& options,
          const JournalPosition& end, std::shared_ptr<SegmentPreparer> preparer)
      : disk_(disk),
        clock_(clock),
        store_(store),
        segment_bytes_(options.segment_bytes),
        preparer_(std::move(preparer)),
        position_(end),
        frame_(store.frame_bytes) {}

  std::size_t commit_bytes() const override { return store_.frame_bytes - sizeof(FrameHeader); }

  Result<void> begin_append(Sequence first, Sequence last, ByteView records) override {
    USHER_TRY(health_);
    USHER_CHECK(!in_flight() && !records.empty());
    USHER_CHECK(first == position_.next_sequence && last >= first && last - first < UINT32_MAX);
    next_part_ = {.kind = FrameKind::kRecords,
                  .count = static_cast<std::uint32_t>(last - first + 1),
                  .parts = static_cast<std::uint32_t>((records.size() + commit_bytes() - 1) /
                                                      commit_bytes())};
    unwritten_ = records;
    return remember_failure(should_leave_segment() ? close_segment() : write_next_part());
  }

  Result<bool> poll() override {
    USHER_TRY(health_);
    if (in_flight()) USHER_TRY(remember_failure(unsynced_ ? sync() : write_next_part()));
    return !in_flight();
  }

  Result<void> seal() override {
    USHER_TRY(health_);
    USHER_CHECK(!in_flight());
    if (position_.sealed) return {};
    USHER_TRY(remember_failure(write_frame({.kind = FrameKind::kSeal}, {})));
    return remember_failure(sync());
  }

  Result<void> enter_segment(std::uint64_t number) {
    USHER_TRY_LET(segment, Segment::open(disk_, store_, number, OpenMode::kWrite));
    USHER_TRY_LET(size, segment.file().size());
    filled_bytes_ = size;
    segment_ = std::move(segment);
    return {};
  }

 private:
  bool in_flight() const { return unsynced_ || next_part_.part < next_part_.parts; }

  bool should_leave_segment() const {
    if (position_.next.offset == store_.block_bytes) return false;
    const std::uint64_t full_frames = next_part_.parts - 1;
    const std::uint64_t seal_and_close = 2 * frame_size(store_, 0);
    const std::uint64_t end = position_.next.offset + full_frames * store_.frame_bytes +
                              frame_size(store_, unwritten_.size() - full_frames * commit_bytes()) +
                              seal_and_close;
    // Past the zeros every sync is slower, so leave early if a filled segment is waiting.
    return end > segment_bytes_ || (end > filled_bytes_ && preparer_->ready());
  }

  Result<void> close_segment() {
    USHER_TRY_LET(number, preparer_->take());
    USHER_CHECK(number == segment_->number() + 1);
    next_segment_ = number;
    return write_frame({.kind = FrameKind::kClose}, {});
  }

  Result<void> write_next_part() {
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

  Result<void> write_frame(FrameHeader header, ByteView records) {
    header.first = position_.next_sequence;
    header.previous = position_.previous_checksum;
    header.written_at_ms = to_ms(clock_.wall());
    const ByteView frame =
        segment_->encode_frame(position_.next.offset, header, records, frame_.bytes());
    USHER_TRY(segment_->file().write(position_.next.offset, frame));
    position_.next.offset += frame.size();
    position_.previous_checksum = header.checksum;
    position_.sealed = header.kind == FrameKind::kSeal;
    unsynced_ = true;
    return {};
  }

  Result<void> sync() {
    USHER_TRY(segment_->file().sync());
    unsynced_ = false;
    return {};
  }

  Result<void> remember_failure(Result<void> result) {
    health_ = std::move(result);
    return health_;
  }

  Disk& disk_;
  const Clock& clock_;
  const StoreIdentity store_;
  const std::uint64_t segment_bytes_;
  const std::shared_ptr<SegmentPreparer> preparer_;

  std::optional<Segment> segment_;
  std::uint64_t filled_bytes_ = 0;  // the size of the segment when it was entered
  JournalPosition position_;
  std::optional<std::uint64_t> next_segment_;  // set once the closing frame is written

  FrameHeader next_part_{.parts = 0};
  ByteView unwritten_;
  bool unsynced_ = false;
  PageBuffer frame_;
  Result<void> health_;  // the first failure, which every later call repeats
};

}  // namespace

SegmentPreparer::SegmentPreparer(Disk& disk, const StoreIdentity& store,
                                 const StoreOptions& options, std::uint64_t next_number,
                                 std::uint64_t secret)
    : disk_(disk),
      store_(store),
      options_(options),
      secret_(secret),
      zeros_(fill_step_bytes(store, options)),
      next_number_(next_number) {}

Result<std::chrono::nanoseconds> SegmentPreparer::step() {
  USHER_TRY_LET(free_bytes, disk_.free_bytes());
  low_space_ = free_bytes < std::max<std::uint64_t>(options_.min_free_bytes, zeros_.size());
  // What space is left is for the sales and releases that the journal must still take.
  if (low_space_ || ready_) return kLongestPause;

  const auto written = fill();
  if (written) {
    return std::min(kLongestPause, time_to_write(*written, options_.fill_bytes_per_second));
  }
  // Someone else may have filled the disk since we looked.
  const auto left = disk_.free_bytes();
  if (!left || *left >= zeros_.size()) return written.error();
  low_space_ = true;
  return kLongestPause;
}

Result<std::uint64_t> SegmentPreparer::fill() {
  std::unique_lock lock(mutex_);
  if (switching_) return zeros_.size();  // as a pause
  if (filled_bytes_ == 0) {
    USHER_TRY(create_next());
    return filled_bytes_;
  }
  const std::uint64_t number = next_number_;
  // A descriptor of its own: Linux reports a failed write-back once to each, and the journal's
  // report must not be used up here.
  USHER_TRY_LET(file, disk_.open(file_name(FileKind::kSegment, number), OpenMode::kWrite));
  const std::uint64_t bytes = std::min(zeros_.size(), options_.segment_bytes - filled_bytes_);
  USHER_TRY(file->write(filled_bytes_, zeros_.bytes().first(bytes)));
  filled_bytes_ += bytes;

  lock.unlock();
  USHER_TRY(file->sync());
  lock.lock();
  ready_ = number == next_number_ && filled_bytes_ == options_.segment_bytes;
  return bytes;
}

Result<void> SegmentPreparer::create_next() {
  USHER_TRY(
      create_segment(disk_, store_, next_number_, checksum(raw_bytes(next_number_), secret_)));
  filled_bytes_ = store_.block_bytes;
  return {};
}

Result<std::uint64_t> SegmentPreparer::take() {
  const std::scoped_lock lock(mutex_);
  if (filled_bytes_ == 0) USHER_TRY(create_next());
  filled_bytes_ = 0;
  ready_ = false;
  switching_ = true;
  return next_number_++;
}

void SegmentPreparer::resume() {
  const std::scoped_lock lock(mutex_);
  switching_ = false;
}

Result<std::unique_ptr<Log>> open_journal(Disk& disk, const Clock& clock,
                                          const StoreIdentity& store, const StoreOptions& options,
                                          const JournalPosition& end,
                                          std::shared_ptr<SegmentPreparer> preparer) {
  auto journal = std::make_unique<Journal>(disk, clock, store, options, end, std::move(preparer));
  USHER_TRY(journal->enter_segment(end.next.segment));
  return std::unique_ptr<Log>(std::move(journal));
}

}  // namespace usher::persistence
