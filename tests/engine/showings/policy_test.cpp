#include "engine/showings/policy.hpp"

#include <gtest/gtest.h>

namespace usher::engine {
namespace {

using namespace std::chrono_literals;

TEST(PolicyKeys, EveryPresetIsSoundAndReadsBackAsItWasStored) {
  for (const char* name : {"", "cinema", "concert", "study-room"}) {
    const Policy policy = *preset_policy(name);
    EXPECT_TRUE(check_policy(policy)) << name;
    EXPECT_EQ(settings_of(*policy_from(settings_of(policy))), settings_of(policy)) << name;
  }
}

TEST(PolicyKeys, AValueOutsideItsRowsLimitsIsRefused) {
  Policy policy;
  ASSERT_TRUE(set_policy_key(policy, "away_time", "0s"));
  EXPECT_EQ(check_policy(policy).error().message, "away_time must be longer than zero, or none");
  EXPECT_TRUE(set_policy_key(policy, "seats_per_order", "1000"));
  EXPECT_EQ(set_policy_key(policy, "seats_per_order", "1001").error().message,
            "seats_per_order: it can be at most 1000");
}

TEST(PolicyKeys, AnyValueWinsOverNoneWhenShowingsCombine) {
  OptionalTime lowest;
  OptionalTime highest;
  for (const OptionalTime time :
       {OptionalTime(), OptionalTime(5min), OptionalTime(9min), OptionalTime()}) {
    const Policy policy{.away_time = time, .remind_before = time};
    keys::away_time.combine(lowest, policy);
    keys::remind_before.combine(highest, policy);
  }
  EXPECT_EQ(lowest, 5min);
  EXPECT_EQ(highest, 9min);
}

}  // namespace
}  // namespace usher::engine
