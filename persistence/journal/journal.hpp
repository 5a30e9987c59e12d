#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/clock.hpp"
#include "persistence/journal/journal_reader.hpp"
#include "persistence/journal/log.hpp"
#include "persistence/journal/segment.hpp"
#include "persistence/journal/segment_preparer.hpp"
#include "persistence/options.hpp"

namespace usher::persistence {

// The log on the local disk. It syncs each frame before it writes the next, so a crash can tear
// only the last, and any valid frame proves that all before it reached the disk.
//
// begin_append() writes a frame; each poll() then syncs one or writes the next.
class Journal final : public Log {
 public:
  // Goes on from `end`, before which all must be durable and after which all must be zeros.
  static Result<std::unique_ptr<Log>> open(Disk& disk, const Clock& clock,
                                           const StoreIdentity& store, const StoreOptions& options,
                                           const JournalPosition& end,
                                           std::shared_ptr<SegmentPreparer> preparer);

  std::size_t commit_bytes() const override { return store_.frame_bytes - sizeof(FrameHeader); }
  Result<void> begin_append(Sequence first, Sequence last, ByteView records) override;
  Result<bool> poll() override;
  Result<void> seal() override;

 private:
  Journal(Disk& disk, const Clock& clock, const StoreIdentity& store, const StoreOptions& options,
          const JournalPosition& end, std::shared_ptr<SegmentPreparer> preparer);

  bool in_flight() const { return unsynced_ || next_part_.part < next_part_.parts; }
  bool should_leave_segment() const;
  Result<void> enter_segment(std::uint64_t number);
  Result<void> close_segment();
  Result<void> write_next_part();
  Result<void> write_frame(FrameHeader header, ByteView records);
  Result<void> sync();
  Result<void> remember_failure(Result<void> result);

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
  Bytes frame_;
  Result<void> health_;  // the first failure, which every later call repeats
};

}  // namespace usher::persistence
