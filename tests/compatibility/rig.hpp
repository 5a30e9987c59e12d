#pragma once

#include <memory>

#include "persistence/store.hpp"
#include "server/stages.hpp"
#include "tests/support/fake_client.hpp"
#include "tests/support/fake_clock.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::compatibility {

inline constexpr persistence::StoreOptions kSmallFiles{
    .block_bytes = 512, .segment_bytes = 16 << 10, .fill_bytes_per_second = 0};
inline constexpr persistence::SnapshotOptions kKeepHistory{.bytes_per_second = 0,
                                                           .history = std::chrono::days(1000)};

// The whole server on one thread, with one client. The same requests always get the same replies.
class Rig final : private server::Snapshotter {
 public:
  // Throws if the disk holds a store that does not open.
  explicit Rig(testing::MemoryDisk& disk, Instant now = testing::kTestEpoch);

  // Moves the clock on or back to `at`, and finishes what falls due before it sends the frame.
  msg::Reply ask(Instant at, ByteView frame);

  Instant now() const { return clock_.wall(); }
  const persistence::RecoveryReport& recovery() const { return store_.report; }
  server::EngineStage& engine() { return stages_.engine; }

 private:
  persistence::Store open_store(Instant now);
  void settle();

  Result<void> start(Sequence durable) override;
  std::optional<Result<msg::Snapshot>> poll() override;
  void cancel() override {}

  testing::MemoryDisk& disk_;
  testing::FakeClock clock_;
  SeededRandom disk_random_{1};
  SeededRandom engine_random_{2};
  server::ServerSettings settings_;
  persistence::Store store_;
  Sequence snapshot_up_to_ = 0;
  server::Stages stages_;
  std::shared_ptr<testing::FakeClient> client_;
};

}  // namespace usher::compatibility
