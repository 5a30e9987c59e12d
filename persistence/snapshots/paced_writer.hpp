#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include <fmt/format.h>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "persistence/format.hpp"
#include "persistence/options.hpp"

namespace usher::persistence {

// Appends to a file, syncing and pausing after each megabyte, so that the journal's syncs never
// queue behind a long run of dirty pages. All that it is given must outlive it.
class PacedWriter {
 public:
  PacedWriter(Disk& disk, File& file, Clock& clock, const SnapshotOptions& options)
      : disk_(disk), file_(file), clock_(clock), options_(options), started_at_(clock.boot()) {}

  Result<void> write(ByteView bytes) {
    while (!bytes.empty()) {
      if (offset_ % kMiB == 0) USHER_TRY(begin_megabyte());
      const ByteView piece = bytes.first(std::min(bytes.size(), kMiB - offset_ % kMiB));
      USHER_TRY(file_.write(offset_, piece));
      offset_ += piece.size();
      bytes = bytes.subspan(piece.size());
    }
    return {};
  }

  std::uint64_t offset() const { return offset_; }

 private:
  Result<void> begin_megabyte() {
    if (offset_ > 0) {
      USHER_TRY(file_.sync());
      const auto pause =
          started_at_ + time_to_write(kMiB, options_.bytes_per_second) - clock_.boot();
      if (pause.count() > 0) clock_.sleep_for(pause);
      started_at_ = clock_.boot();
    }
    USHER_TRY_LET(free_bytes, disk_.free_bytes());
    if (free_bytes >= options_.min_free_bytes) return {};
    return Error{
        fmt::format("no room for a snapshot: {} has {} bytes free, and {} are kept for "
                    "the journal; free some disk space",
                    disk_.folder(), free_bytes, options_.min_free_bytes)};
  }

  Disk& disk_;
  File& file_;
  Clock& clock_;
  const SnapshotOptions& options_;
  std::chrono::nanoseconds started_at_;
  std::uint64_t offset_ = 0;
};

// Publishes the file that the header names: the header, and then what `fill` gives the writer.
Result<void> publish_paced(Disk& disk, Clock& clock, Random& random, const FileHeader& header,
                           const SnapshotOptions& options, auto&& fill) {
  const std::string name = file_name(header.kind, header.number);
  // A writer that outlived its server must not rename this draft in place of its own.
  const std::string draft = fmt::format("{}.{:016x}", name, random.next());
  return publish_file(disk, draft, name, [&](File& file) -> Result<void> {
    PacedWriter writer(disk, file, clock, options);
    USHER_TRY(writer.write(encode(header)));
    return fill(writer);
  });
}

}  // namespace usher::persistence
