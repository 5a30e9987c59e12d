// What the clients of many threads share.

#include <future>

#include <gtest/gtest.h>

#include "client/cpp/plan_cache.hpp"
#include "client/cpp/routing/atlas.hpp"

namespace usher::client {
namespace {

Deadline seconds_ago(int seconds) { return Deadline::clock::now() - std::chrono::seconds(seconds); }

TEST(Atlas, AllMayWaitOutAFailover) {
  Atlas atlas;
  atlas.note_failure("west", seconds_ago(1));
  const Atlas::Turn first = atlas.take_turn_to_call("west");
  EXPECT_TRUE(first.may_call && atlas.take_turn_to_call("west").may_call);
}

TEST(Atlas, AShardThatStaysDownGetsOneCallerAtATime) {
  Atlas atlas;
  atlas.note_failure("west", seconds_ago(10));
  {
    const Atlas::Turn probe = atlas.take_turn_to_call("west");
    EXPECT_TRUE(probe.may_call);
    EXPECT_FALSE(atlas.take_turn_to_call("west").may_call);
    EXPECT_TRUE(atlas.take_turn_to_call("east").may_call);
    atlas.note_failure("west", seconds_ago(1));
  }
  const Atlas::Turn next = atlas.take_turn_to_call("west");
  EXPECT_TRUE(next.may_call);
  EXPECT_FALSE(atlas.take_turn_to_call("west").may_call);
  atlas.note_answer("west");
  EXPECT_TRUE(atlas.take_turn_to_call("west").may_call);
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
