#include <map>
#include <set>
#include <string>

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "engine/containers/compact_array.hpp"
#include "engine/containers/small_list.hpp"
#include "engine/containers/table.hpp"
#include "engine/containers/timing_wheel.hpp"

namespace usher::engine {
namespace {

struct Numbered {
  std::uint64_t number = 0;
  ByteView key() const { return {reinterpret_cast<const std::uint8_t*>(&number), sizeof number}; }
};

TEST(HashTable, AgreesWithAMapUnderChurn) {
  SeededRandom random(1);
  HashTable<Numbered> table(7);
  std::map<std::uint64_t, Handle<Numbered>> expected;
  for (int step = 0; step < 60'000; ++step) {
    const Numbered record{random.below(12'000)};
    const auto known = expected.find(record.number);
    ASSERT_EQ(table.find(record.key()),
              known == expected.end() ? Handle<Numbered>{} : known->second);
    if (known == expected.end()) {
      expected[record.number] = table.insert(Numbered(record));
    } else {
      table.erase(known->second);
      expected.erase(known);
    }
  }
  EXPECT_EQ(table.size(), expected.size());
  EXPECT_EQ(table.handles().size(), expected.size());
}

TEST(HashTable, GivesItsMemoryBackAsItEmpties) {
  HashTable<Numbered> table(7);
  std::vector<Handle<Numbered>> handles;
  handles.reserve(50'000);
  for (std::uint64_t number = 0; number < 50'000; ++number) {
    handles.push_back(table.insert({number}));
  }
  const std::size_t full = table.bytes();
  EXPECT_LE(full, 50'000 * HashTable<Numbered>::kRecordBytes + (32 << 10));
  for (const Handle<Numbered> handle : std::span(handles).subspan(1)) table.erase(handle);
  EXPECT_LT(table.bytes(), full / 10);
  EXPECT_EQ(table.find(Numbered{0}.key()), handles[0]);
}

TEST(CompactArray, KeepsItsElementsInlineOrNotAcrossMoves) {
  for (const std::vector<int>& values : {std::vector<int>{}, {1, 2}, {1, 2, 3, 4, 5}}) {
    CompactArray<int, 2> first{std::span<const int>(values)};
    CompactArray<int, 2> second(9);
    second = CompactArray<int, 2>(std::move(first));
    EXPECT_TRUE(std::ranges::equal(second, values));
  }
}

TEST(SmallList, KeepsItsElementsInlineOrNotAcrossCopiesAndMoves) {
  std::vector<std::string> expected;
  SmallList<std::string, 2> list;
  for (char letter = 'a'; letter < 'j'; ++letter) {
    list.push_back(expected.emplace_back(40, letter));
    SmallList<std::string, 2> copy = list;
    SmallList<std::string, 2> moved{"x", "y", "z"};
    moved = SmallList<std::string, 2>(std::move(copy));
    EXPECT_TRUE(std::ranges::equal(moved, expected));
    moved.erase(moved.begin());
    EXPECT_TRUE(std::ranges::equal(moved, std::span(expected).subspan(1)));
  }
}

struct Alarm {
  Instant deadline;
  Links<Alarm> timer;
};

// Deadlines fall inside ticks, many turns ahead and in the past; time creeps and leaps.
void exercise_wheel(Duration tick, std::int64_t slots) {
  SeededRandom random(slots);
  Slab<Alarm> alarms;
  TimingWheel<Alarm> wheel(tick, slots);
  std::set<std::uint32_t> waiting;
  Instant now = instant_from_ms(1'800'000'000'000);
  const auto some_time = [&] {
    return Duration(random.below(random.below(8) == 0 ? tick.count() * slots * 5 : 40));
  };

  for (int step = 0; step < 3000; ++step) {
    const Handle<Alarm> added = alarms.allocate();
    alarms[added].deadline = now + some_time() - Duration(5);
    wheel.add(alarms, added);
    waiting.insert(added.index);
    if (const auto other = waiting.lower_bound(random.below(step + 1));
        random.below(3) == 0 && other != waiting.end()) {
      wheel.cancel(alarms, {*other});
      waiting.erase(other);
    }
    if (random.below(4) != 0) continue;

    now += some_time();
    do {
      std::uint32_t budget = 3;
      while (const Handle<Alarm> due = wheel.next_due(alarms, now, budget)) {
        ASSERT_LE(alarms[due].deadline, now);
        ASSERT_EQ(waiting.erase(due.index), 1U);
        wheel.cancel(alarms, due);
      }
    } while (!wheel.is_caught_up(now));
    const Instant wake = wheel.next_wake(now, now + 100 * tick);
    ASSERT_GT(wake, now);
    for (const std::uint32_t index : waiting) ASSERT_GT(alarms[{index}].deadline + tick, wake);
    ASSERT_EQ(wheel.size(), waiting.size());
  }
}

TEST(TimingWheel, FiresEachTimerOnceNeverEarlyAndAtMostATickLate) {
  exercise_wheel(Duration(1), 8);
  exercise_wheel(Duration(16), 64);
  exercise_wheel(Duration(1), 4096);
}

}  // namespace
}  // namespace usher::engine
