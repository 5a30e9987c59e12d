// Backups from a folder in memory, through the server's own reads.
#include "cluster/store_copy.hpp"
#include "server/reads/reader_stage.hpp"
#include "tests/persistence/shop.hpp"

namespace usher::persistence {
namespace {

class Backups : public ShopOnDisk {
 protected:
  // Less than the plan's record, so that it takes several pieces.
  static constexpr std::size_t kPieceBytes = 400;

  Result<cluster::Backup, client::Failure> back_up(Disk& to) {
    const StoreIdentity store = *read_identity(disk);
    std::atomic<Sequence> durable = 0;
    server::Folder folder{disk,
                          store,
                          durable,
                          durable,
                          durable,
                          kPieceBytes,
                          server::JournalRuns(disk, store, kPieceBytes / 2, shop.clock)};
    const auto answer = [&]<class Op>(const Op& request) -> client::Client::Outcome {
      if constexpr (server::FolderRead<Op>) {
        auto read = read_folder(folder, request);
        if (read) return msg::Answer(*std::move(read));
        return client::Failure::refused(read.error().status, {read.error().message});
      }
      return client::Failure::refused(msg::Status::unknown_operation, {});
    };
    const auto ask = [&](const msg::Operation& request) -> client::Client::Outcome {
      if (auto failure = before_request_(++requests_)) return *failure;
      durable = shop.sequence();
      return std::visit(answer, request);
    };
    return cluster::take_backup(ask, to, shop.clock, random_);
  }

  void expect_a_copy_of_all_confirmed() {
    const auto backup = back_up(copy_);
    ASSERT_TRUE(backup) << backup.error().message;
    warnings_ = backup->warnings;
    copy_.lose_power(random_);
    Shop restored(copy_);
    ASSERT_TRUE(succeeds(restored.start()));
    EXPECT_EQ(restored.sequence(), shop.sequence());
    EXPECT_THAT(restored.warnings(), IsEmpty());
    EXPECT_NE(restored.store->report.store_id, shop.store->report.store_id);
    ASSERT_TRUE(succeeds(restored.commit()));
    ASSERT_TRUE(succeeds(restored.snapshot()));
    EXPECT_TRUE(succeeds(restored.start()));
  }

  void sell_and_snapshot(std::size_t commits) {
    ASSERT_TRUE(succeeds(shop.serve(commits)));
    ASSERT_TRUE(succeeds(shop.snapshot()));
  }

  using Interference = std::optional<client::Failure>;
  std::function<Interference(int)> before_request_ = [](int) { return Interference(); };
  int requests_ = 0;
  std::vector<std::string> warnings_;
  MemoryDisk copy_;
  SeededRandom random_{99};
};

TEST_F(Backups, OfAnEmptyStoreStart) {
  ASSERT_TRUE(succeeds(shop.start()));
  expect_a_copy_of_all_confirmed();
}

TEST_F(Backups, LeaveOutWhatIsWrittenButNotYetDurable) {
  ASSERT_TRUE(succeeds(shop.serve(14)));
  ASSERT_TRUE(succeeds(shop.begin_commit()));
  expect_a_copy_of_all_confirmed();
}

TEST_F(Backups, NeedNoJournalBehindAFreshSnapshot) {
  sell_and_snapshot(9);
  expect_a_copy_of_all_confirmed();
}

TEST_F(Backups, PassOverADamagedSnapshot) {
  sell_and_snapshot(12);
  sell_and_snapshot(6);
  flip(snapshot_name(shop.sequence()), 200);
  expect_a_copy_of_all_confirmed();
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("damaged")));
}

TEST_F(Backups, BeginAgainWhenTheirSnapshotIsRemoved) {
  sell_and_snapshot(5);
  before_request_ = [&](int request) {
    for (int round = 0; request == 3 && round < 2; ++round) sell_and_snapshot(5);
    return Interference();
  };
  expect_a_copy_of_all_confirmed();
}

TEST_F(Backups, BeginAgainWhenTheirSegmentsAreRemoved) {
  ASSERT_TRUE(succeeds(shop.serve(12)));
  before_request_ = [&](int request) {
    for (int round = 0; request == 3 && round < 2; ++round) sell_and_snapshot(8);
    return Interference();
  };
  expect_a_copy_of_all_confirmed();
  EXPECT_THAT(*list_numbers(copy_, FileKind::kSnapshot), SizeIs(2));
}

TEST_F(Backups, WaitOutABusyServer) {
  ASSERT_TRUE(succeeds(shop.serve(5)));
  before_request_ = [](int request) {
    return request % 2 == 0 ? client::Failure::refused(msg::Status::busy, {}) : Interference();
  };
  expect_a_copy_of_all_confirmed();
}

TEST_F(Backups, LeaveNothingWhenTheServerGoesAwayOrItsJournalIsDamaged) {
  ASSERT_TRUE(succeeds(shop.serve(20)));
  before_request_ = [](int request) {
    return request == 9 ? client::Failure::not_done("it is gone") : Interference();
  };
  EXPECT_EQ(back_up(copy_).error().message, "it is gone");
  EXPECT_THAT(*copy_.list(), IsEmpty());
  flip(segment_name(2), 2 * kBlock + 100);
  EXPECT_THAT(back_up(copy_).error().message, HasSubstr(segment_name(2)));
  EXPECT_THAT(*copy_.list(), IsEmpty());
}

TEST_F(Backups, ThatAreCutShortNeverPassForGoodOnes) {
  sell_and_snapshot(5);
  ASSERT_TRUE(succeeds(shop.serve(3)));
  for (std::uint64_t step = 0, done = 0; done == 0; ++step) {
    SCOPED_TRACE(step);
    MemoryDisk copy;
    copy.fail_after(step, MemoryDisk::Fault::kCrash);
    done = back_up(copy).ok() ? 1 : 0;
    copy.lose_power(random_);
    if (done == 0 && copy.files().empty()) continue;
    Shop restored(copy);
    if (const auto started = restored.start(); started || done == 1) {
      EXPECT_EQ(restored.sequence(), shop.sequence());
    } else {
      EXPECT_THAT(started.error().message, HasSubstr("never finished"));
    }
  }
}

}  // namespace
}  // namespace usher::persistence
