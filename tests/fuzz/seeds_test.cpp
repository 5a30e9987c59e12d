// A seed that is refused at the door would leave the fuzzer blind to all behind it.

#include <gtest/gtest.h>

#include "tests/fuzz/targets.hpp"

namespace usher::fuzz {
namespace {

TEST(FuzzTargets, AcceptTheirSeedsAndRefuseGarbage) {
  constexpr std::size_t kSamples = 8;
  for (const Target& target : all_targets()) {
    const std::vector<Bytes> seeds = target.seeds();
    ASSERT_FALSE(seeds.empty()) << target.name;
    for (std::size_t at = 0; at < seeds.size(); at += 1 + seeds.size() / kSamples) {
      EXPECT_TRUE(target.run(seeds[at])) << target.name << " seed " << at;
    }
    EXPECT_FALSE(target.run(Bytes(100, 0xfe))) << target.name;
  }
}

}  // namespace
}  // namespace usher::fuzz
