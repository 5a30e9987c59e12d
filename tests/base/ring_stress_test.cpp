#include <algorithm>
#include <array>
#include <thread>

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "base/threads/doorbell.hpp"
#include "base/threads/ring.hpp"

namespace usher {
namespace {

// A lost wake-up hangs this test, because no thread's wait ever times out.
TEST(RingStress, ThreeThreadsPassEverySlotOnceAndInOrder) {
  constexpr std::size_t kStages = 3;
  constexpr std::uint64_t kSlots = 50'000;
  using Stamps = std::array<std::uint64_t, kStages>;
  Ring<Stamps, kStages> ring(16);
  std::array<Doorbell, kStages> bells;
  std::array<std::uint64_t, kStages> wrong{};

  const auto run_stage = [&](std::size_t stage) {
    Ring<Stamps, kStages>::Cursor cursor(ring, stage);
    SeededRandom random(stage);
    while (cursor.position() < kSlots) {
      const std::size_t run = std::min(cursor.available(), 1 + random.below(12));
      if (run == 0) bells[stage].wait(std::chrono::hours(1), std::chrono::microseconds(stage));
      for (std::size_t left = run; left > 0 && cursor.position() < kSlots; --left) {
        const std::uint64_t number = cursor.position() + 1;
        const std::uint64_t lap_before = number - std::min(number, ring.capacity());
        const std::uint64_t seen = cursor[0][(stage + kStages - 1) % kStages];
        if (seen != (stage == 0 ? lap_before : number)) ++wrong[stage];
        cursor[0][stage] = number;
        cursor.advance();
      }
      if (cursor.publish()) bells[(stage + 1) % kStages].ring();
    }
  };
  {
    const std::jthread second(run_stage, 1);
    const std::jthread third(run_stage, 2);
    run_stage(0);
  }
  EXPECT_EQ(wrong, (std::array<std::uint64_t, kStages>{}));
  EXPECT_EQ(ring.published(kStages - 1), kSlots);
}

}  // namespace
}  // namespace usher
