#include "server/machine.hpp"

#include <fstream>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/serve.hpp"
#include "tests/support/temp_folder.hpp"

namespace usher::server {
namespace {

TEST(Placement, GivesTheEngineAProcessorOfItsOwnFromThoseAllowed) {
  EXPECT_EQ(place_threads({2, 5, 6}, std::nullopt)->engine, Cpus{6});
  EXPECT_EQ(place_threads({2, 5, 6}, 5)->others, (Cpus{2, 6}));
  EXPECT_EQ(place_threads({3}, std::nullopt)->engine, Cpus{});
  EXPECT_THAT(place_threads({2, 5}, 0).error().message, ::testing::HasSubstr("one of 2, 5"));
}

TEST(UsableMemory, IsTheTightestLimitOfTheControlGroupsAbove) {
  const testing::TempFolder root;
  const auto write = [&](const std::string& name, const char* text) {
    std::filesystem::create_directories((root.path() / name).parent_path());
    std::ofstream(root.path() / name) << text;
  };
  write("proc/self/cgroup", "0::/shop/usher\n");
  write("sys/fs/cgroup/shop/usher/memory.max", "max\n");
  EXPECT_GT(usable_memory_bytes(root.path()), resident_bytes());
  write("sys/fs/cgroup/shop/memory.max", "5000\n");
  EXPECT_EQ(usable_memory_bytes(root.path()), 5000U);
  write("sys/fs/cgroup/shop/usher/memory.high", "4000\n");
  EXPECT_EQ(usable_memory_bytes(root.path()), 4000U);

  write("proc/self/cgroup", "5:cpu:/\n4:memory:/box\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  EXPECT_EQ(usable_memory_bytes(root.path()), 7000U);
}

TEST(DefaultMemoryLimit, LeavesRoomForASnapshotAndForTheSystemOnASmallMachine) {
  for (const std::uint64_t mib : {256, 512, 1024, 65'536}) {
    const std::uint64_t limit = default_memory_limit_bytes(mib << 20);
    EXPECT_LE(2 * (limit + limit / 10), (mib - 64) << 20);
    EXPECT_GT(limit, (mib << 20) / 4);
  }
}

}  // namespace
}  // namespace usher::server
