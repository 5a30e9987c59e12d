// Writes the journal: the log itself, and the preparing of its next segment.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>

#include "base/bytes.hpp"
#include "base/clock.hpp"
#include "base/result.hpp"
#include "persistence/disk/disk.hpp"
#include "persistence/disk/page_buffer.hpp"
#include "persistence/format.hpp"
#include "persistence/journal/journal_reader.hpp"
#include "persistence/journal/log.hpp"
#include "persistence/journal/segment.hpp"
#include "persistence/options.hpp"

namespace usher::persistence {

// Creates the journal's next segment and fills it with zeros, away from the commit path: a sync
// that need not grow the file is about twice as fast. It also watches the free space.
//
// The maintenance thread calls step(), and the journal's thread calls take(). The journal is
// correct, only slower, if step() is never called.
class SegmentPreparer {
 public:
  // The salts of segments are derived from `secret`.
  SegmentPreparer(Disk& disk, const StoreIdentity& store, const StoreOptions& options,
                  std::uint64_t next_number, std::uint64_t secret);

  // Checks the free space, then creates the file or writes and syncs at most a megabyte. Returns
  // how long to wait before the next call, at most a quarter of a second. Once the segment is
  // ready it writes nothing until the journal has taken it.
  //
  // A full disk is no error: it sets low_space(). An error means that the disk is failing, and
  // the process should end.
  Result<std::chrono::nanoseconds> step();

  // Whether the last step() found too little free space, so that the server should refuse
  // whatever adds to the state. Any thread may ask, and it costs one atomic load.
  bool low_space() const { return low_space_.load(std::memory_order_relaxed); }

  // Whether the next segment is wholly filled. Any thread may ask.
  bool ready() const { return ready_.load(std::memory_order_relaxed); }

  // Gives up the next segment, however little of it is filled, and returns its number. Its name
  // and header are durable. It waits for a sync only if the file has yet to be created.
  Result<std::uint64_t> take();

  // Call it once the segment before the one taken is durably closed. Until then no further one is
  // made, because recovery takes two segments after an open one as a sign of loss.
  void resume();

 private:
  Result<std::uint64_t> fill();
  Result<void> create_next();

  Disk& disk_;
  const StoreIdentity store_;
  const StoreOptions options_;
  const std::uint64_t secret_;
  const PageBuffer zeros_;

  std::mutex mutex_;  // guards the next three, and is held for every write to the next segment
  bool switching_ = false;
  std::uint64_t next_number_;
  std::uint64_t filled_bytes_ = 0;  // 0 until the file exists

  std::atomic<bool> ready_ = false;
  std::atomic<bool> low_space_ = false;
};

// The log on the local disk. It syncs each frame before it writes the next, so a crash can tear
// only the last, and any valid frame proves that all before it reached the disk.
//
// It goes on from `end`, before which all must be durable and after which all must be zeros. The
// disk and the clock must outlive it.
Result<std::unique_ptr<Log>> open_journal(Disk& disk, const Clock& clock,
                                          const StoreIdentity& store, const StoreOptions& options,
                                          const JournalPosition& end,
                                          std::shared_ptr<SegmentPreparer> preparer);

}  // namespace usher::persistence
