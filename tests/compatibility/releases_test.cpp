// What each release answered and stored, every later one must answer and open.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "persistence/disk/disk.hpp"
#include "persistence/repair/audit.hpp"
#include "persistence/repair/repair.hpp"
#include "persistence/snapshots/snapshot.hpp"
#include "tests/compatibility/differences.hpp"
#include "tests/compatibility/rig.hpp"
#include "tests/support/saved_files.hpp"
#include "tests/support/server_process.hpp"

namespace usher::compatibility {
namespace {

namespace fs = std::filesystem;

using persistence::FileHeader;
using testing::kReleases;
using testing::MemoryDisk;

std::vector<std::string> releases() {
  std::vector<std::string> names;
  for (const fs::path& folder : fs::directory_iterator(kReleases))
    names.push_back(folder.filename());
  return names;
}

Result<void> start_and_take_snapshot(MemoryDisk& disk, Instant now) {
  testing::FakeClock clock;
  clock.advance(now - clock.wall());
  SeededRandom random(3);
  USHER_TRY_LET(store, persistence::open_store(disk, clock, random, kSmallFiles));
  USHER_TRY(persistence::take_snapshot(disk, clock, random, store.report.sequence, kKeepHistory));
  return {};
}

void expect_sound(MemoryDisk& disk) {
  SeededRandom random(4);
  const auto audit = persistence::audit_store(disk, random);
  ASSERT_TRUE(audit) << audit.error().message;
  EXPECT_THAT(audit->problems, ::testing::IsEmpty());
  EXPECT_EQ(audit->compared_from, 1);
}

class EarlierRelease : public ::testing::TestWithParam<std::string> {
 protected:
  void expect_same_replies(Rig& rig, const char* part,
                           const std::vector<Exchange>& exchanges) const {
    ASSERT_FALSE(exchanges.empty());
    msg::Encoder encoder;
    Lines unused = fixes_since(GetParam(), part);
    std::string unexpected;
    for (std::size_t at = 0; at < exchanges.size(); ++at) {
      const auto& [time, request, recorded] = exchanges[at];
      const std::string_view name = msg::operation_info(msg::verify_request(request)->type).name;
      const msg::Reply today = rig.ask(time, request);
      for (const std::string& difference : comparer_.compare(recorded, encoder.encode(today))) {
        const std::string line = fmt::format("{} {} {} {}", part, at + 1, name, difference);
        if (std::erase(unused, line) == 0) unexpected += line + '\n';
      }
    }
    EXPECT_TRUE(unexpected.empty()) << "no fix names these differences:\n" << unexpected;
    EXPECT_THAT(unused, ::testing::IsEmpty()) << "these fixes made no difference";
  }

  MemoryDisk recorded_disk(bool with_snapshots = true) const {
    MemoryDisk disk;
    for (const auto& [name, bytes] : recording_.data) {
      if (with_snapshots || !name.starts_with("snapshot-")) disk.put(name, bytes);
    }
    return disk;
  }

  Instant reopened_at() const { return recording_.reopened.at(0).at; }

  // It sells one more order, so the journal then has records of both releases.
  persistence::RecoveryReport expect_same_store(MemoryDisk& disk) const {
    Rig rig(disk, reopened_at());
    expect_same_replies(rig, "reopened", recording_.reopened);
    return rig.recovery();
  }

  // While the store file lets that release in, it must find nothing that it did not write.
  void expect_closed_to_it_or_unchanged(const MemoryDisk& disk) const {
    const std::string store_file = file_name(persistence::FileKind::kStore);
    const auto header = persistence::from_raw_bytes<FileHeader>(disk.contents(store_file));
    if (header.value_or(FileHeader{.version = 0}).version == persistence::kFormatVersion) return;
    for (const auto& [name, bytes] : disk.files()) {
      EXPECT_TRUE(persistence::is_draft(name) || bytes == recording_.data.at(name)) << name;
    }
  }

  fs::path folder_ = fs::path(kReleases) / GetParam();
  Recording recording_ = load_recording(folder_);
  ReplyComparer comparer_{recording_};
};

TEST_P(EarlierRelease, KeepsEveryFieldAndEnumValue) {
  ASSERT_FALSE(recording_.schema.empty());
  const Listing today = list_schema();
  for (const std::string& line : recording_.schema) EXPECT_TRUE(today.contains(line)) << line;
}

TEST_P(EarlierRelease, GetsTheSameRepliesToItsRequests) {
  MemoryDisk disk;
  Rig rig(disk);
  expect_same_replies(rig, "sale", recording_.sale);
}

TEST_P(EarlierRelease, GaveRepliesThatTodaysClientUnderstands) {
  msg::Encoder encoder;
  for (const auto* exchanges : {&recording_.sale, &recording_.reopened}) {
    for (const Exchange& exchange : *exchanges) {
      msg::Reply decoded;
      ASSERT_TRUE(msg::decode_reply(exchange.reply, decoded).ok());
      EXPECT_THAT(comparer_.compare(exchange.reply, encoder.encode(decoded)), ::testing::IsEmpty());
    }
  }
}

TEST_P(EarlierRelease, HasDataThatOpensFromItsSnapshot) {
  MemoryDisk disk = recorded_disk();
  const persistence::RecoveryReport report = expect_same_store(disk);
  EXPECT_GT(report.snapshot_sequence, 0);
  EXPECT_THAT(report.warnings, ::testing::IsEmpty());
  expect_closed_to_it_or_unchanged(disk);
  expect_sound(disk);
}

TEST_P(EarlierRelease, HasDataThatOpensFromTheJournalAlone) {
  MemoryDisk disk = recorded_disk(false);
  const persistence::RecoveryReport report = expect_same_store(disk);
  EXPECT_EQ(report.snapshot_sequence, 0);
  EXPECT_THAT(report.warnings, ::testing::IsEmpty());
}

TEST_P(EarlierRelease, HasDataThatSurvivesAFaultAtAnyStepOfTheFirstStartAndSnapshot) {
  for (const auto fault : {MemoryDisk::Fault::kCrash, MemoryDisk::Fault::kError}) {
    for (std::uint64_t step = 0; !HasFailure(); ++step) {
      SCOPED_TRACE(step);
      MemoryDisk struck = recorded_disk();
      struck.fail_after(step, fault);
      const bool finished = start_and_take_snapshot(struck, reopened_at()).ok();
      ASSERT_NE(finished, struck.struck());
      for (const bool loses_power : {false, true}) {
        MemoryDisk disk(struck);
        SeededRandom random(step);
        loses_power ? disk.lose_power(random) : disk.restart_process();
        expect_closed_to_it_or_unchanged(disk);
        expect_same_store(disk);
        disk.lose_power(random);
        expect_closed_to_it_or_unchanged(disk);
        expect_sound(disk);
      }
      if (finished) break;
    }
  }
}

TEST_P(EarlierRelease, HasDataThatARepairSavesWholeAfterMoreSales) {
  MemoryDisk disk = recorded_disk(false);
  expect_same_store(disk);
  testing::FakeClock clock;
  SeededRandom random(5);
  const std::uint64_t hash = persistence::audit_store(disk, random)->state_hash;
  disk.erase(file_name(persistence::FileKind::kStore));

  auto plan = persistence::plan_repair(disk, random);
  ASSERT_TRUE(plan && plan->loses_nothing());
  ASSERT_TRUE(persistence::apply_repair(disk, clock, random, *plan));
  EXPECT_EQ(persistence::audit_store(disk, random)->state_hash, hash);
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
