// The crash tests prove only as much as this disk is harsh.
#include <set>

#include "tests/persistence/shop.hpp"

namespace usher::persistence {
namespace {

constexpr std::uint64_t kPowerCuts = 100;

TEST(MemoryDiskModel, APowerCutKeepsAnySubsetOfUnsyncedSectors) {
  MemoryDisk before;
  before.put("file", Bytes(2 * kBlock, 0));
  ASSERT_TRUE((*before.open("file", OpenMode::kWrite))->write(0, Bytes(2 * kBlock, 1)));
  std::set<Bytes> outcomes;
  for (std::uint64_t seed = 0; seed < kPowerCuts; ++seed) {
    MemoryDisk disk(before);
    SeededRandom random(seed);
    disk.lose_power(random);
    outcomes.insert(disk.contents("file"));
  }
  EXPECT_THAT(outcomes, SizeIs(4));
}

TEST(MemoryDiskModel, APowerCutKeepsAnySubsetOfUnsyncedNames) {
  MemoryDisk before;
  before.put("draft", {});
  before.put("old", {});
  ASSERT_TRUE(before.rename("draft", "new"));
  ASSERT_TRUE(before.remove("old"));
  std::set<std::vector<std::string>> outcomes;
  for (std::uint64_t seed = 0; seed < kPowerCuts; ++seed) {
    MemoryDisk disk(before);
    SeededRandom random(seed);
    disk.lose_power(random);
    outcomes.insert(*disk.list());
  }
  EXPECT_THAT(outcomes, SizeIs(4));
}

TEST(MemoryDiskModel, ARetriedSyncSucceedsWithoutWritingAnything) {
  MemoryDisk disk;
  disk.put("file", {0});
  const auto file = disk.open("file", OpenMode::kWrite);
  ASSERT_TRUE((*file)->write(0, Bytes{1}));
  disk.fail_after(0, MemoryDisk::Fault::kError);
  EXPECT_FALSE((*file)->sync());
  EXPECT_TRUE((*file)->sync());
  EXPECT_THAT(disk.contents("file"), ElementsAre(1));
  SeededRandom random(1);
  disk.lose_power(random);
  EXPECT_THAT(disk.contents("file"), ElementsAre(0));
}

}  // namespace
}  // namespace usher::persistence
