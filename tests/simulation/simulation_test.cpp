#include "tests/simulation/simulation.hpp"

#include <gtest/gtest.h>

namespace usher::simulation {
namespace {

TEST(Simulation, AFixedSetOfSeedsKeepsEveryPromiseAndMeetsEveryKindOfFault) {
  Tally tally;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const auto result = run_seed(seed, tally);
    ASSERT_TRUE(result) << result.error().message << "\nTo see it again: scripts/simulate --seed "
                        << seed;
  }
  for (const char* what :
       {"power losses", "crashes in recovery", "faults in a snapshot",
        "stops on a failed write or sync", "stops on a full disk", "torn tails and other repairs",
        "snapshots", "segments removed", "resends", "clients dropped", "reply at_capacity",
        "reply refund_due", "events read", "cursors outlived by the history"}) {
    EXPECT_GT(tally[what], 0U) << what;
  }
}

TEST(Simulation, ASeedAlwaysRunsTheSameWay) {
  Tally first;
  Tally second;
  EXPECT_EQ(*run_seed(7, first), *run_seed(7, second));
  EXPECT_EQ(first, second);
}

}  // namespace
}  // namespace usher::simulation
