#include "base/threads/ring.hpp"

#include <gtest/gtest.h>

#include "base/threads/doorbell.hpp"

namespace usher {
namespace {

using namespace std::chrono_literals;

TEST(Ring, HidesSlotsUntilTheyArePublished) {
  Ring<int> ring(4);
  Ring<int>::Cursor producer(ring, 0);
  const Ring<int>::Cursor consumer(ring, 1);
  EXPECT_FALSE(producer.publish());
  producer[0] = 7;
  producer[1] = 8;
  producer.advance(2);
  EXPECT_EQ(consumer.available(), 0U);
  EXPECT_TRUE(producer.publish());
  ASSERT_EQ(consumer.available(), 2U);
  EXPECT_EQ(consumer[0], 7);
  EXPECT_EQ(consumer[1], 8);
}

TEST(Ring, ReusesASlotOnlyAfterTheLastStage) {
  Ring<int, 3> ring(2);
  Ring<int, 3>::Cursor first(ring, 0);
  Ring<int, 3>::Cursor second(ring, 1);
  Ring<int, 3>::Cursor third(ring, 2);
  first.advance(2);
  first.publish();
  EXPECT_EQ(third.available(), 0U);
  second[0] = 5;
  second.advance(2);
  second.publish();
  EXPECT_EQ(first.available(), 0U);
  third.advance();
  third.publish();
  ASSERT_EQ(first.available(), 1U);
  EXPECT_EQ(first[0], 5);
}

TEST(Doorbell, RemembersRingsAsOne) {
  Doorbell bell;
  bell.ring();
  bell.ring();
  EXPECT_TRUE(bell.wait(1h));
  EXPECT_FALSE(bell.wait(0s));
}

TEST(Doorbell, GivesUpAtTheTimeout) {
  Doorbell bell;
  EXPECT_FALSE(bell.wait(100us));
  EXPECT_FALSE(bell.wait(100us, 1h));
}

TEST(Doorbell, AsksForAWakeUpOnlyWhileTheWaiterSleeps) {
  Doorbell bell;
  EXPECT_FALSE(bell.mark_rung());
  EXPECT_FALSE(bell.begin_sleep());
  EXPECT_TRUE(bell.end_sleep());
  EXPECT_TRUE(bell.begin_sleep());
  EXPECT_TRUE(bell.mark_rung());
  EXPECT_FALSE(bell.mark_rung());
}

}  // namespace
}  // namespace usher
