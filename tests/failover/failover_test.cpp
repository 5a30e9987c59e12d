#include "tests/failover/failover.hpp"

#include <gtest/gtest.h>

namespace usher::failover {
namespace {

using simulation::Tally;

std::uint64_t history_of(std::uint64_t seed, Tally& tally) {
  const Result<std::uint64_t> history = run_seed(seed, tally);
  EXPECT_TRUE(history) << history.error().message
                       << "\nTo see it again: scripts/simulate --failovers 0 --seed " << seed;
  return history ? *history : 0;
}

TEST(Failover, ASeedAlwaysRunsTheSameWay) {
  Tally first;
  Tally again;
  Tally other;
  const std::uint64_t history = history_of(1, first);
  EXPECT_NE(history_of(2, other), history);
  EXPECT_EQ(history_of(1, again), history);
  EXPECT_EQ(again, first);
}

TEST(Failover, AnEngineOutlastsAnEtcdThatFailsWhileItFoundsTheShard) {
  Tally tally;
  history_of(21, tally);
  EXPECT_EQ(tally["fault: a partition while founding"], 1U);
}

TEST(Failover, TheSeedsMeetEveryKindOfFault) {
  Tally tally;
  for (std::uint64_t seed = 1; seed <= 60 && !HasFailure(); ++seed) history_of(seed, tally);
  EXPECT_GE(tally["failovers"], 600U);
  for (const char* what : {"commits in several parts",
                           "etcd: broken connections",
                           "etcd: compactions",
                           "etcd: late requests",
                           "etcd: lost replies",
                           "etcd: lost requests",
                           "etcd: repeated requests",
                           "etcd: slow replies",
                           "fault: a kill",
                           "fault: a lost disk",
                           "fault: a member of etcd is silent",
                           "fault: a partition from etcd",
                           "fault: a partition from the other engines",
                           "fault: a pause",
                           "fault: a power cut",
                           "fault: a stalled disk",
                           "fault: a stop",
                           "fault: a wall clock is set",
                           "fault: etcd has no majority",
                           "fault: etcd is full",
                           "law 1: a paid order",
                           "law 1: a payment that bought nothing",
                           "law 2: a refund was settled",
                           "law 3: a refund for a cancelled showing",
                           "peers: archive reads",
                           "peers: journal reads",
                           "peers: snapshot reads",
                           "reply at_capacity",
                           "requests decided by a deposed leader",
                           "shards founded on a single server's folder",
                           "trimmings of the log",
                           "unknown outcomes"}) {
    EXPECT_GT(tally[what], 0U) << what;
  }
}

}  // namespace
}  // namespace usher::failover
