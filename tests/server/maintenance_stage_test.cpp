#include <gtest/gtest.h>

#include "persistence/snapshots/snapshot.hpp"
#include "server/stages.hpp"
#include "tests/server/fakes.hpp"
#include "tests/support/fake_client.hpp"
#include "tests/support/fake_clock.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::server {
namespace {

TEST(MaintenanceStage, HistoryGivesWayBeforeALowDiskStopsSales) {
  constexpr std::uint64_t kSegmentBytes = 16 << 10;
  const ServerSettings settings{.journal = {.sync_gap = {}},
                                .snapshots = {.every = {}},
                                .store = {.segment_bytes = kSegmentBytes,
                                          .fill_bytes_per_second = 0,
                                          .min_free_bytes = 4 * kSegmentBytes}};
  testing::MemoryDisk disk;
  testing::FakeClock clock;
  SeededRandom random(1);
  FakeSnapshotter snapshotter;
  persistence::Store store = *persistence::open_store(disk, clock, random, settings.store);
  Stages stages(settings, store, *store.log, clock, random, snapshotter);
  const auto client = testing::FakeClient::connect(stages.gateway);
  const auto ask = [&](msg::Operation request) {
    client->send(2, std::move(request));
    for (int round = 0; round < 8; ++round) {
      clock.advance(std::chrono::milliseconds(250));
      USHER_CHECK(stages.maintenance.step().ok());
      client->pump();
      stages.replies.take_requests();
      stages.engine.step();
      USHER_CHECK(stages.journal.step().ok());
      stages.replies.step();
      stages.gateway.flush();
    }
    return client->take_replies().back().status;
  };
  client->say_hello();
  ask(hall_of(100));
  ask(gala_after(clock.wall()));
  for (std::uint32_t seat = 0; seat < 40; ++seat) {
    ASSERT_EQ(ask(lock_of(seat)), msg::Status::ok);
    if (seat < 38) continue;
    ASSERT_TRUE(persistence::take_snapshot(disk, clock, random, stages.pipeline.durable_sequence));
  }

  disk.set_capacity(disk.used_bytes() + kSegmentBytes);
  EXPECT_EQ(ask(lock_of(40)), msg::Status::ok);

  msg::Status status = msg::Status::ok;
  for (std::uint32_t seat = 41; seat < 100 && status == msg::Status::ok; ++seat) {
    status = ask(lock_of(seat));
  }
  EXPECT_EQ(status, msg::Status::at_capacity);
}

TEST(MaintenanceStage, SamplesMemoryByTheClockHoweverFastItFillsAFile) {
  const ServerSettings settings{.store = {.segment_bytes = 32 << 20, .fill_bytes_per_second = 0}};
  testing::MemoryDisk disk;
  testing::FakeClock clock;
  SeededRandom random(1);
  FakeSnapshotter snapshotter;
  persistence::Store store = *persistence::open_store(disk, clock, random, settings.store);
  int samples = 0;
  Stages stages(settings, store, *store.log, clock, random, snapshotter, [&] { return ++samples; });
  for (int step = 0; step < 3; ++step) ASSERT_EQ(stages.maintenance.step()->wait.count(), 0);
  EXPECT_EQ(samples, 1);
  clock.advance(std::chrono::milliseconds(250));
  ASSERT_TRUE(stages.maintenance.step());
  EXPECT_EQ(samples, 2);
}

}  // namespace
}  // namespace usher::server
