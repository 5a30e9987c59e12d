// A folder that joins a shard, through a power cut at each of its disk operations.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cluster/shard_folder.hpp"
#include "tests/failover/etcd/simulated_etcd.hpp"
#include "tests/support/fake_clock.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::failover {
namespace {

struct MockDirectory : engine::Directory {
  MOCK_METHOD(engine::Checked<void>, claim, (std::string_view, std::span<const engine::Name>),
              (override));
  MOCK_METHOD(engine::Checked<std::vector<std::string>>, claim_names,
              (engine::NameKind, std::span<const std::string>), (override));
  MOCK_METHOD(engine::Checked<void>, check_nowhere_else, (std::uint32_t), (override));
};

TEST(Joining, AFolderJoinsAfterAPowerCutAtAnyStepOfItsFirstTry) {
  SeededRandom random(1);
  testing::FakeClock clock;
  Scheduler scheduler(random);
  simulation::Tally tally;
  SimulatedEtcd simulated(scheduler, random, tally, 1 << 20);
  EtcdRoute route;
  const auto etcd = simulated.connect(route, std::chrono::seconds(1));
  ::testing::StrictMock<MockDirectory> directory;
  const persistence::StoreOptions options{.segment_bytes = 1 << 16};
  const persistence::StoreIdentity store{random.uuid(), options.block_bytes, options.frame_bytes};
  const std::string identity = cluster::format_identity({store, random.uuid(), 0, "secret"});
  const auto start = [&](testing::MemoryDisk& disk) -> Result<persistence::Store> {
    cluster::ShardFolder folder(disk, {"/usher/", "east"}, options, clock, random);
    USHER_TRY_LET(is_member, folder.read_membership());
    if (!is_member) USHER_TRY(folder.join(identity, *etcd, directory));
    return folder.open();
  };

  std::uint64_t step = 0;
  for (;; ++step) {
    testing::MemoryDisk disk;
    disk.fail_after(step, testing::MemoryDisk::Fault::kCrash);
    if (start(disk).ok() && !disk.struck()) break;
    ASSERT_TRUE(disk.struck()) << step;
    disk.lose_power(random);
    const auto opened = start(disk);
    ASSERT_TRUE(opened) << "step " << step << ": " << opened.error().message;
    EXPECT_EQ(opened->identity, store);
  }
  EXPECT_GT(step, 10U);
}

}  // namespace
}  // namespace usher::failover
