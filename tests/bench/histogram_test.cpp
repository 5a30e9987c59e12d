#include <gtest/gtest.h>

#include "bench/driver.hpp"

namespace usher::bench {
namespace {

TEST(Histogram, PercentilesAreAtMostOnePercentHighAndNeverLow) {
  Histogram histogram;
  for (int step = 1; step <= 10'000; ++step) histogram.add(std::chrono::microseconds(10 * step));
  for (const double share : {0.001, 0.5, 0.99, 0.999}) {
    EXPECT_GE(histogram.percentile_ms(share), 100 * share - 1e-9);
    EXPECT_LE(histogram.percentile_ms(share), 101 * share);
  }
  EXPECT_EQ(histogram.percentile_ms(1), 100);
  EXPECT_EQ(histogram.max_ms(), 100);
}

TEST(Histogram, TakesAnyLatency) {
  Histogram histogram;
  EXPECT_EQ(histogram.percentile_ms(0.5), 0);
  histogram.add(std::chrono::nanoseconds(-1));
  histogram.add(std::chrono::nanoseconds::max());
  EXPECT_EQ(histogram.percentile_ms(0.5), 0);
  EXPECT_EQ(histogram.percentile_ms(1), histogram.max_ms());
}

}  // namespace
}  // namespace usher::bench
