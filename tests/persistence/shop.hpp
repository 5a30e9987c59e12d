// The fixture of the persistence tests: a short sale, decided once by the real engine, and a shop
// that commits it to a store step by step.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "persistence/journal/journal_reader.hpp"
#include "persistence/snapshots/snapshot.hpp"
#include "persistence/store.hpp"
#include "tests/support/fake_clock.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::persistence {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::MemoryDisk;
using ::testing::SizeIs;

struct Commit {
  Sequence first = 0;
  Sequence last = 0;
  Bytes records;
  std::uint64_t state_hash = 0;  // after it
};

// A plan that spans several tiny frames, a showing, then bookings, of which some share a commit.
const std::vector<Commit>& sale();

inline constexpr std::uint64_t kBlock = kSectorBytes;
inline constexpr StoreOptions kTiny{.block_bytes = kBlock,
                                    .frame_bytes = 2 * kBlock,
                                    .segment_bytes = 12 * kBlock,
                                    .fill_bytes_per_second = 0,
                                    .min_free_bytes = 0};
inline constexpr SnapshotOptions kNoHistory{.min_free_bytes = 0, .history = {}};

template <class T>
::testing::AssertionResult succeeds(const Result<T>& result) {
  if (result) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << result.error().message;
}

template <class T>
std::string error_of(const Result<T>& result) {
  return result ? "(no error)" : result.error().message;
}

class Shop {
 public:
  explicit Shop(Disk& folder, StoreOptions sizes = kTiny) : disk(folder), options(sizes) {}

  // Opens the store. It is an error too if a confirmed commit is gone, or the state is not the
  // engine's at that point. What it finds counts as confirmed, as it would be to a resend.
  Result<void> start();
  // Writes the next commit without waiting for it.
  Result<void> begin_commit();
  Result<void> commit(std::size_t count = 1);
  // Starts, commits and seals.
  Result<void> serve(std::size_t count);
  Result<SnapshotReport> snapshot(const SnapshotOptions& settings = kNoHistory);

  Sequence sequence() const { return confirmed == 0 ? 0 : sale()[confirmed - 1].last; }
  const std::vector<std::string>& warnings() const { return store->report.warnings; }
  // Where the next frame will go.
  FramePlace end() const;
  std::vector<std::uint64_t> numbers(FileKind kind) const { return *list_numbers(disk, kind); }

  Disk& disk;
  StoreOptions options;
  testing::FakeClock clock;
  SeededRandom random{7};
  std::optional<Store> store;
  std::size_t confirmed = 0;  // commits
};

class ShopOnDisk : public ::testing::Test {
 protected:
  void flip(const std::string& name, std::uint64_t offset);
  // The message with which a start is refused. It expects that no file changes.
  std::string refusal();

  MemoryDisk disk;
  Shop shop{disk};
};

inline std::string segment_name(std::uint64_t number) {
  return file_name(FileKind::kSegment, number);
}
inline std::string snapshot_name(Sequence sequence) {
  return file_name(FileKind::kSnapshot, sequence);
}

}  // namespace usher::persistence
