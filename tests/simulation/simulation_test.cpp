#include "tests/simulation/simulation.hpp"

#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/model/milestones.hpp"

namespace usher::simulation {
namespace {

TEST(Simulation, AFixedSetOfSeedsKeepsEveryPromiseAndMeetsEveryKindOfFault) {
  std::set<std::string> unmet = model::all_routes();
  unmet.insert({"power losses",
                "crashes in recovery",
                "faults in a snapshot",
                "stops on a failed write or sync",
                "stops on a full disk",
                "torn tails and other repairs",
                "snapshots",
                "segments removed",
                "resends",
                "clients dropped",
                "reply at_capacity",
                "reply refund_due",
                "events read",
                "cursors outlived by the history",
                "limit seats_per_buyer",
                "limit seats_per_device",
                "limit locks_per_second",
                "limit overload",
                "decision buyers_admitted",
                "decision ban_added",
                "decision filing_made",
                "decision clock_moved",
                "decision order_no_show",
                "decision order_checked_in",
                "decision order_reminded",
                "decision ticket_scanned"});
  unmet.insert({"law 1: a booking was paid later",
                "law 1: a paid order",
                "law 1: a payment that bought nothing",
                "law 1: money was kept",
                "law 2: a refund",
                "law 2: a refund in an order for several showings",
                "law 2: a refund was settled",
                "law 2: staff gave more than was paid",
                "law 3: a coupon was shared",
                "law 3: a fee was shared",
                "law 3: a fee was shared over free tickets",
                "law 3: a part refund with a coupon or fee",
                "law 3: a part refund with an amount",
                "law 3: a part refund without an amount",
                "law 3: a refund after money was kept",
                "law 3: a refund for a cancelled showing",
                "law 3: a share was rounded",
                "law 3: kept money came back",
                "law 3: one showing of several was cancelled",
                "law 4: a return with a discount",
                "law 4: a swap",
                "law 4: a swap after a price rose",
                "law 4: a swap at the price paid, below today's",
                "law 4: a swap with a discount",
                "law 5: a repeat after other changes",
                "law 5: a repeat at once"});
  // Any change to the crowd deals the cards anew, so a rare fault may take a few more seeds.
  for (std::uint64_t seed = 1; seed <= 16 || (!unmet.empty() && seed <= 60); ++seed) {
    Tally tally;
    const auto result = run_seed(seed, tally);
    ASSERT_TRUE(result) << result.error().message << "\nTo see it again: scripts/simulate --seed "
                        << seed;
    std::erase_if(unmet, [&](const std::string& what) { return tally[what] > 0; });
  }
  EXPECT_THAT(unmet, ::testing::IsEmpty());
}

TEST(Simulation, ASeedAlwaysRunsTheSameWay) {
  Tally first;
  Tally second;
  EXPECT_EQ(*run_seed(7, first), *run_seed(7, second));
  EXPECT_EQ(first, second);
}

}  // namespace
}  // namespace usher::simulation
