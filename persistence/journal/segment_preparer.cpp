#include "persistence/journal/segment_preparer.hpp"

#include <algorithm>

#include "persistence/journal/segment.hpp"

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
  const auto free_bytes = disk_.free_bytes();
  USHER_TRY(free_bytes);
  low_space_ = *free_bytes < std::max<std::uint64_t>(options_.min_free_bytes, zeros_.size());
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
  const auto file = disk_.open(file_name(FileKind::kSegment, number), OpenMode::kWrite);
  USHER_TRY(file);
  const std::uint64_t bytes = std::min(zeros_.size(), options_.segment_bytes - filled_bytes_);
  USHER_TRY((*file)->write(filled_bytes_, ByteView(zeros_).first(bytes)));
  filled_bytes_ += bytes;

  lock.unlock();
  USHER_TRY((*file)->sync());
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

}  // namespace usher::persistence
