// What the clients of many threads share.

#include <future>

#include <gtest/gtest.h>

#include "client/cpp/plan.hpp"
#include "client/cpp/routing/shard_cache.hpp"

namespace usher::client {
namespace {

Deadline seconds_ago(int seconds) { return Deadline::clock::now() - std::chrono::seconds(seconds); }

TEST(ShardCache, AllMayWaitOutAFailover) {
  ShardCache cache;
  cache.note_failure("west", seconds_ago(1));
  const ShardCache::Turn first = cache.take_turn_to_call("west");
  EXPECT_TRUE(first.may_call && cache.take_turn_to_call("west").may_call);
}

TEST(ShardCache, AShardThatStaysDownGetsOneCallerAtATime) {
  ShardCache cache;
  cache.note_failure("west", seconds_ago(10));
  {
    const ShardCache::Turn probe = cache.take_turn_to_call("west");
    EXPECT_TRUE(probe.may_call);
    EXPECT_FALSE(cache.take_turn_to_call("west").may_call);
    EXPECT_TRUE(cache.take_turn_to_call("east").may_call);
    cache.note_failure("west", seconds_ago(1));
  }
  const ShardCache::Turn next = cache.take_turn_to_call("west");
  EXPECT_TRUE(next.may_call);
  EXPECT_FALSE(cache.take_turn_to_call("west").may_call);
  cache.note_answer("west");
  EXPECT_TRUE(cache.take_turn_to_call("west").may_call);
}

TEST(PlanCache, ASlowFetchHoldsUpNoOtherPlan) {
  PlanCache cache;
  const auto fetch = []() -> PlanCache::Found { return std::make_shared<const Plan>(msg::Plan{}); };
  std::future<bool> other;
  EXPECT_TRUE(cache.get({}, 1, [&] {
    other = std::async(std::launch::async, [&] { return cache.get({}, 2, fetch).ok(); });
    EXPECT_EQ(other.wait_for(std::chrono::seconds(30)), std::future_status::ready);
    return fetch();
  }));
  EXPECT_TRUE(other.get());
}

}  // namespace
}  // namespace usher::client
