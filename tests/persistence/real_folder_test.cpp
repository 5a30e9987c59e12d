#include <cstdlib>
#include <filesystem>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "persistence/disk/posix_disk.hpp"
#include "tests/persistence/shop.hpp"
#include "tests/support/server_process.hpp"

namespace usher::persistence {
namespace {

class RealFolder : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(::mkdtemp(root.data()), nullptr);
    folder = root + "/shop/data";
    auto opened = open_posix_disk(folder, FolderAccess::kOwner);
    ASSERT_TRUE(succeeds(opened));
    owned = *std::move(opened);
  }
  void TearDown() override { std::filesystem::remove_all(root); }

  std::string root = std::filesystem::temp_directory_path() / "usher-store-XXXXXX";
  std::string folder;
  std::unique_ptr<Disk> owned;
};

TEST_F(RealFolder, ASecondOwnerIsRefusedUntilTheFirstHasGone) {
  EXPECT_THAT(error_of(open_posix_disk(folder, FolderAccess::kOwner)),
              HasSubstr(folder + " is in use"));
  EXPECT_TRUE(succeeds(open_posix_disk(folder, FolderAccess::kBesideOwner)));
  owned.reset();
  EXPECT_TRUE(succeeds(open_posix_disk(folder, FolderAccess::kOwner)));
}

TEST_F(RealFolder, EitherTheLockFileOrTheFolderKeepsAnOwnerOut) {
  const std::string lock_file = folder + "/.usher.lock";
  const auto can_lock = [](const std::string& path, int mode, const auto& meanwhile) {
    const int fd = ::open(path.c_str(), mode | O_CLOEXEC, 0600);
    const bool is_locked = ::flock(fd, LOCK_EX | LOCK_NB) == 0;
    meanwhile();
    ::close(fd);
    return is_locked;
  };
  ASSERT_TRUE(std::filesystem::exists(lock_file));
  EXPECT_FALSE(can_lock(lock_file, O_RDWR, [] {}));
  EXPECT_FALSE(can_lock(folder, O_RDONLY, [] {}));
  owned.reset();
  EXPECT_TRUE(std::filesystem::is_empty(folder));

  const auto expect_in_use = [&] {
    EXPECT_THAT(error_of(open_posix_disk(folder, FolderAccess::kOwner)), HasSubstr("is in use"));
  };
  // As release 0.1.0 holds it, and as another machine does over NFS.
  EXPECT_TRUE(can_lock(folder, O_RDONLY, expect_in_use));
  EXPECT_TRUE(can_lock(lock_file, O_RDWR | O_CREAT, expect_in_use));

  // The file is now as a crash leaves it.
  ASSERT_TRUE(std::filesystem::exists(lock_file));
  const auto disk = open_posix_disk(folder, FolderAccess::kOwner);
  ASSERT_TRUE(succeeds(disk));
  EXPECT_THAT(*(*disk)->list(), IsEmpty());
}

TEST_F(RealFolder, ReadOnlyAccessCreatesAndChangesNothing) {
  EXPECT_THAT(error_of(open_posix_disk(root + "/absent", FolderAccess::kReadOnly)),
              HasSubstr("No such file"));
  ASSERT_TRUE(succeeds(owned->open("file", OpenMode::kCreate)));
  const auto disk = open_posix_disk(folder, FolderAccess::kReadOnly);
  EXPECT_FALSE((*disk)->open("file", OpenMode::kWrite));
  EXPECT_FALSE((*disk)->rename("file", "other"));
  EXPECT_FALSE((*disk)->remove("file"));
  EXPECT_THAT(*(*disk)->list(), ElementsAre("file"));
}

TEST_F(RealFolder, SegmentsAreHandedOverWhileAnotherThreadFillsThem) {
  Shop shop(*owned);
  shop.options.fill_bytes_per_second = 80 * kBlock;
  ASSERT_TRUE(succeeds(shop.start()));
  {
    const std::jthread maintenance([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) EXPECT_TRUE(succeeds(shop.store->preparer->step()));
    });
    ASSERT_TRUE(succeeds(shop.commit(sale().size())));
  }
  EXPECT_TRUE(succeeds(shop.start()));
}

TEST_F(RealFolder, ReplayPrintsTheStateAndFailsOnDamage) {
  Shop shop(*owned, {});
  ASSERT_TRUE(succeeds(shop.serve(3)));
  ASSERT_TRUE(succeeds(shop.snapshot()));
  ASSERT_TRUE(succeeds(shop.serve(1)));

  testing::UsherProcess sound({"replay", "--data", folder, "--json"});
  EXPECT_EQ(sound.wait(), 0);
  EXPECT_THAT(sound.output(),
              AllOf(HasSubstr(fmt::format(R"("sequence":{},"state_hash":"{:016x}","orders":2,)",
                                          shop.sequence(), sale()[3].state_hash)),
                    HasSubstr(R"("compared_from":1,)")));

  ASSERT_TRUE((*owned->open(segment_name(1), OpenMode::kWrite))->write(8200, bytes_of("rot")));
  testing::UsherProcess damaged({"replay", "--data", folder});
  EXPECT_EQ(damaged.wait(), 1);
  EXPECT_THAT(damaged.errors(), HasSubstr(segment_name(1) + " is damaged at offset 8192"));

  testing::UsherProcess elsewhere({"replay", "--data", root});
  EXPECT_EQ(elsewhere.wait(), 2);
  EXPECT_THAT(elsewhere.errors(), HasSubstr("is not an Usher data folder"));
}

}  // namespace
}  // namespace usher::persistence
