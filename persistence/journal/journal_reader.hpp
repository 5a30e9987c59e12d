#pragma once

#include <cstdint>
#include <optional>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"
#include "persistence/disk/disk.hpp"
#include "persistence/format.hpp"
#include "persistence/journal/segment.hpp"

namespace usher::persistence {

// The records of one append, as engine::replay takes them.
struct Append {
  Sequence first = 0;
  Sequence last = 0;
  ByteView records;
};

struct FramePlace {
  std::uint64_t segment = 0;
  std::uint64_t offset = 0;
};

// The point after some frame: all that is needed to read or write the next one.
struct JournalPosition {
  FramePlace next;
  Sequence next_sequence = 1;
  std::uint64_t previous_checksum = 0;
  // Whether the frame before is a seal.
  bool sealed = false;
};

// Reads whole appends in order, checking every byte. It changes nothing and takes no lock. It
// holds a megabyte, plus the largest append. After an error it must be thrown away. It is for one
// thread, and the disk must outlive it.
class JournalReader {
 public:
  // The first append given is the one that holds `from`. With 0, it is the oldest that is kept.
  static Result<JournalReader> open(Disk& disk, const StoreIdentity& store, Sequence from);
  // The same without any search. The position is one that before_append() gave, at or before
  // `from`.
  static Result<JournalReader> resume(Disk& disk, const StoreIdentity& store,
                                      const JournalPosition& position, Sequence from);

  // The next append, or nothing once `durable` has been given; call again when more is durable.
  // It is safe beside a running server, and an error if the journal ends before `durable`. The
  // append may reach past `durable`, and its bytes last until the next call.
  Result<std::optional<Append>> next(Sequence durable);

  // The same, but gives nothing at the first place that holds no valid frame. Whether that is the
  // end or damage is for examine_tail() to say.
  Result<std::optional<Append>> next_if_valid();

  const JournalPosition& position() const { return position_; }
  // Where the append that was last given begins.
  const JournalPosition& before_append() const { return before_append_; }
  // The last valid frame that was read, and its size; 0 if there was none.
  const FramePlace& last_frame() const { return last_frame_; }
  std::uint64_t last_frame_bytes() const { return last_frame_bytes_; }
  // Whether the last frames read are the first parts of an append.
  bool inside_append() const { return parts_read_ > 0; }

 private:
  struct Frame {
    FrameHeader header;
    ByteView records;
  };

  JournalReader(Disk& disk, const StoreIdentity& store, Segment segment, Sequence from,
                const FrameHeader& first);

  Result<std::optional<Frame>> read_frame();
  std::optional<Frame> buffered_frame() const;
  Result<void> check_follows(const FrameHeader& header) const;
  Result<void> enter_next_segment();

  Disk* disk_;
  StoreIdentity store_;
  Segment segment_;
  Sequence from_;
  JournalPosition position_;
  JournalPosition before_append_;
  FramePlace last_frame_;
  std::uint64_t last_frame_bytes_ = 0;

  Bytes buffer_;
  std::uint64_t buffer_offset_;
  std::size_t buffered_bytes_ = 0;

  Bytes parts_;
  std::uint32_t parts_read_ = 0;
};

// The sequence with which the kept journal begins.
Result<Sequence> oldest_decision(Disk& disk, const StoreIdentity& store);

}  // namespace usher::persistence
