// The sizes and paces of a store, as plain values.
#pragma once

#include <chrono>
#include <cstdint>

#include "base/time.hpp"

namespace usher::persistence {

inline constexpr std::uint32_t kKiB = 1024;
inline constexpr std::uint64_t kMiB = std::uint64_t{1024} * kKiB;

inline constexpr std::uint32_t kSectorBytes = 512;
inline constexpr std::uint32_t kMaxFrameBytes = 256 * kKiB;

// How long that many bytes take at a pace; no time at all if the pace is 0.
constexpr std::chrono::nanoseconds time_to_write(std::uint64_t bytes,
                                                 std::uint64_t bytes_per_second) {
  if (bytes_per_second == 0) return {};
  return std::chrono::nanoseconds(bytes * std::nano::den / bytes_per_second);
}

struct StoreOptions {
  // These two are fixed when the store is created, and ignored after that.
  // Frames are padded to whole blocks, so that no write shares a page with an acknowledged frame.
  // A multiple of kSectorBytes.
  std::uint32_t block_bytes = 4 * kKiB;
  // The largest frame: a multiple of block_bytes, up to kMaxFrameBytes.
  std::uint32_t frame_bytes = kMaxFrameBytes;

  // At least four blocks. An append never spans segments, so a huge one makes its segment larger.
  std::uint64_t segment_bytes = 32 * kMiB;
  // The pace at which the next segment is filled with zeros. 0 means no pauses.
  std::uint64_t fill_bytes_per_second = 20 * kMiB;
  // With less free space than this, SegmentPreparer::low_space() is true.
  std::uint64_t min_free_bytes = 256 * kMiB;
};

struct SnapshotOptions {
  // 0 means no pauses.
  std::uint64_t bytes_per_second = 20 * kMiB;
  // A snapshot gives up rather than leave the journal less free space than this.
  std::uint64_t min_free_bytes = 64 * kMiB;
  // Segments that neither snapshot needs are kept for this long...
  Duration history = std::chrono::days(7);
  // ...while they take no more than this.
  std::uint64_t history_bytes = 4096 * kMiB;
};

}  // namespace usher::persistence
