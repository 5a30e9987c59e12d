// A seed that is refused at the door would leave the fuzzer blind to all behind it.

#include <set>

#include <gtest/gtest.h>

#include "engine/format1/format1.hpp"
#include "engine/records/sections.hpp"
#include "tests/fuzz/story.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/model/milestones.hpp"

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

TEST(FuzzTargets, AcceptTheirLastSeedsWhichAreOfFormat1) {
  const Bytes records = records_target().seeds().back();
  EXPECT_TRUE(engine::format1::begins(ByteView(records).subspan(1)));
  EXPECT_TRUE(records_target().run(records));
  const Bytes chunks = chunks_target().seeds().back();
  EXPECT_TRUE(engine::format1::begins(chunks));
  EXPECT_TRUE(chunks_target().run(chunks));
}

TEST(FuzzTargets, HaveEveryKindOfRecordInTheirSeeds) {
  SeededRandom unused(0);
  std::set<std::string> met;
  for (const Bytes& seed : records_target().seeds()) {
    const model::Step step({.random = unused}, ByteView(seed).subspan(1));
    for (std::string& kind : model::milestones_of(step)) met.insert(std::move(kind));
  }
  for (const std::string& kind : model::all_decisions()) EXPECT_TRUE(met.contains(kind)) << kind;
}

TEST(FuzzTargets, HaveEverySectionOfASnapshotInTheirSeeds) {
  std::set<std::uint8_t> sections;
  for (const Bytes& chunk : chunks_of(*state_after_script())) sections.insert(chunk[1]);
  // A chunk with no entries loads if its section exists.
  for (std::uint8_t section = 1; section < 100; ++section) {
    const Bytes empty = engine::make_chunk(static_cast<engine::Section>(section), {});
    const bool exists = engine::load_state_chunk(*midway_state(), empty).ok();
    EXPECT_EQ(sections.contains(section), exists) << "section " << int{section};
    if (!exists) break;
  }
}

}  // namespace
}  // namespace usher::fuzz
