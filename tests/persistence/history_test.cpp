#include "persistence/repair/audit.hpp"
#include "tests/persistence/shop.hpp"

namespace usher::persistence {
namespace {

class History : public ShopOnDisk {
 protected:
  void serve_with_snapshots(const SnapshotOptions& settings) {
    for (int round = 0; round < 2; ++round) {
      ASSERT_TRUE(succeeds(shop.serve(12)));
      ASSERT_TRUE(succeeds(shop.snapshot(settings)));
    }
    ASSERT_TRUE(succeeds(shop.serve(2)));
  }
  auto state_at(Sequence until) {
    return audit_until(disk, *read_identity(disk), shop.random, until);
  }
  auto print(std::optional<Sequence> from, std::optional<Sequence> until) {
    lines_.clear();
    return print_history(disk, *read_identity(disk), from, until,
                         [&](const std::string& line) { lines_.push_back(line); });
  }

  std::vector<std::string> lines_;
};

TEST_F(History, GivesTheStateAfterAnyDecisionThatIsKept) {
  serve_with_snapshots({.min_free_bytes = 0});
  for (const Commit& commit : std::span(sale()).first(shop.confirmed)) {
    EXPECT_EQ(state_at(commit.last)->state_hash, commit.state_hash);
  }
  const Sequence inside_a_commit = sale()[4].first + 3;
  EXPECT_EQ(state_at(inside_a_commit)->summary.orders, inside_a_commit - 2);
}

TEST_F(History, SaysHowFarItReachesInEitherDirection) {
  serve_with_snapshots(kNoHistory);
  const std::string earliest = std::to_string(shop.numbers(FileKind::kSnapshot).front());
  EXPECT_THAT(state_at(3).error().message, HasSubstr("the snapshot at " + earliest));
  EXPECT_THAT(print(1, {}).error().message, HasSubstr("decision 1 is not kept"));
  const auto beyond = state_at(shop.sequence() + 1);
  EXPECT_THAT(beyond.error().message, HasSubstr("the last is " + std::to_string(shop.sequence())));
  EXPECT_FALSE(beyond.error().damaged);
  EXPECT_TRUE(print(shop.sequence() + 1, {}));
  EXPECT_FALSE(print(shop.sequence() + 2, {}));
}

TEST_F(History, PrintsJustTheRangeAskedFor) {
  ASSERT_TRUE(succeeds(shop.serve(8)));
  ASSERT_TRUE(print({}, {}));
  EXPECT_THAT(lines_, SizeIs(shop.sequence()));
  ASSERT_TRUE(print(7, 8));
  EXPECT_THAT(lines_, ElementsAre(HasSubstr("{\"sequence\":7,"), HasSubstr("{\"sequence\":8,")));
}

TEST_F(History, IsReadableUpToDamageAndNamesIt) {
  ASSERT_TRUE(succeeds(shop.serve(20)));
  flip(segment_name(2), 2 * kBlock + 100);
  EXPECT_EQ(state_at(2)->state_hash, sale()[1].state_hash);
  EXPECT_TRUE(state_at(shop.sequence()).error().damaged);
  EXPECT_THAT(print({}, {}).error().message, HasSubstr(segment_name(2)));
  EXPECT_THAT(lines_, Contains(HasSubstr("showing_added")));
}

}  // namespace
}  // namespace usher::persistence
