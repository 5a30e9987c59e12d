// What each release answered and stored, every later one must answer and open.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/compatibility/recording.hpp"
#include "tests/compatibility/rig.hpp"
#include "tests/support/server_process.hpp"

namespace usher::compatibility {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReleases = USHER_SOURCE_DIR "/tests/compatibility/releases";

std::vector<std::string> releases() {
  std::vector<std::string> names;
  for (const fs::path& folder : fs::directory_iterator(kReleases))
    names.push_back(folder.filename());
  return names;
}

class EarlierRelease : public ::testing::TestWithParam<std::string> {
 protected:
  void expect_same_replies(Rig& rig, const std::vector<Exchange>& exchanges) const {
    ASSERT_FALSE(exchanges.empty());
    const SchemaView view(recording_.schema);
    msg::Encoder encoder;
    for (const Exchange& exchange : exchanges) {
      const std::string recorded = view.show_reply(exchange.reply);
      ASSERT_EQ(view.show_reply(encoder.encode(rig.ask(exchange.at, exchange.request))), recorded);

      // Today's client must also understand that release's server.
      msg::Reply decoded;
      ASSERT_TRUE(msg::decode_reply(exchange.reply, decoded).ok());
      ASSERT_EQ(view.show_reply(encoder.encode(decoded)), recorded);
    }
  }

  persistence::RecoveryReport expect_same_store(bool with_snapshots) const {
    testing::MemoryDisk disk;
    for (const auto& [name, bytes] : recording_.data) {
      if (with_snapshots || !name.starts_with("snapshot-")) disk.put(name, bytes);
    }
    Rig rig(disk, recording_.reopened.at(0).at);
    EXPECT_THAT(rig.recovery().warnings, ::testing::IsEmpty());
    expect_same_replies(rig, recording_.reopened);
    return rig.recovery();
  }

  fs::path folder_ = fs::path(kReleases) / GetParam();
  Recording recording_ = load_recording(folder_);
};

TEST_P(EarlierRelease, KeepsEveryFieldAndEnumValue) {
  ASSERT_FALSE(recording_.schema.empty());
  const Listing today = list_schema();
  for (const std::string& line : recording_.schema) EXPECT_TRUE(today.contains(line)) << line;
}

TEST_P(EarlierRelease, GetsTheSameRepliesToItsRequests) {
  testing::MemoryDisk disk;
  Rig rig(disk);
  expect_same_replies(rig, recording_.sale);
}

TEST_P(EarlierRelease, HasDataThatOpensFromItsSnapshot) {
  EXPECT_GT(expect_same_store(true).snapshot_sequence, 0);
}

TEST_P(EarlierRelease, HasDataThatOpensFromTheJournalAlone) {
  EXPECT_EQ(expect_same_store(false).snapshot_sequence, 0);
}

TEST_P(EarlierRelease, HasDataThatTheExecutableFindsSound) {
  const testing::TempFolder copy;
  fs::copy(folder_ / "data", copy.path());
  testing::UsherProcess replay({"replay", "--data", copy.path()});
  EXPECT_EQ(replay.wait(), 0) << replay.errors();
}

INSTANTIATE_TEST_SUITE_P(Compatibility, EarlierRelease, ::testing::ValuesIn(releases()));

}  // namespace
}  // namespace usher::compatibility
