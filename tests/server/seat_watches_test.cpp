#include <gmock/gmock.h>

#include "client/cpp/watched_map.hpp"
#include "tests/server/stages_rig.hpp"

namespace usher::server {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr Duration kRound = SeatWatches::kInterval;

class Watching : public ::testing::Test {
 protected:
  static constexpr std::size_t kMostWaiters = 300;

  // Sends the map's request, and lets a round pass.
  msg::SeatMapUpdate watch(client::WatchedMap& map) {
    if (rig_.ask(9, map.request(0s)).empty()) rig_.pass(kRound);
    const auto update = rig_.answer<msg::SeatMapUpdate>();
    EXPECT_TRUE(map.apply(update));
    return update;
  }
  msg::SeatMap server_map(const std::string& showing = "gala") {
    rig_.ask(8, msg::GetSeatMap{showing});
    return rig_.answer<msg::SeatMap>();
  }
  std::shared_ptr<testing::FakeClient> waiting_client(std::size_t requests) {
    auto client = testing::FakeClient::connect(rig_.gateway);
    client->say_hello();
    for (std::size_t id = 2; id < 2 + requests; ++id) client->send(id, gala_.request(30s));
    do {
      rig_.run();
    } while (client->pump());
    return client;
  }

  StagesRig rig_{{.pipeline = {.waiters = kMostWaiters, .waiters_per_connection = 200}}};
  client::WatchedMap gala_{"gala"};
};

TEST_F(Watching, GivesTheWholeMapFirstAndThenOnlyWhatDiffers) {
  EXPECT_TRUE(watch(gala_).whole);
  rig_.ask(4, lock_of(5));
  rig_.ask(4, lock_of(6));
  rig_.ask(4, lock_of(99));
  rig_.ask(4, msg::Release{lock_of(6).order, "buyer-1"});
  const msg::SeatMapUpdate update = watch(gala_);
  EXPECT_FALSE(update.whole);
  EXPECT_THAT(update.map->states, IsEmpty());
  EXPECT_THAT(update.changed_seats, ElementsAre(5, 99));
  EXPECT_EQ(update.map->counts->locked, 2);
}

TEST_F(Watching, AWatcherHearsAtMostOnceARoundAndNothingWhileNothingChanges) {
  watch(gala_);
  rig_.ask(4, lock_of(1));
  EXPECT_THAT(rig_.ask(9, gala_.request(10s)), IsEmpty());
  EXPECT_EQ(rig_.engine_step.wait, kRound);
  EXPECT_THAT(rig_.pass(kRound - 1ms), IsEmpty());
  EXPECT_EQ(rig_.pass(1ms), only(9));
  EXPECT_TRUE(*gala_.apply(rig_.answer<msg::SeatMapUpdate>()));

  rig_.ask(9, gala_.request(10s));
  EXPECT_THAT(rig_.pass(9s), IsEmpty());
  EXPECT_EQ(rig_.pass(1s), only(9));
  EXPECT_FALSE(*gala_.apply(rig_.answer<msg::SeatMapUpdate>()));
}

TEST_F(Watching, NoChangeIsShownBeforeItIsDurable) {
  watch(gala_);
  rig_.log.stalled = true;
  rig_.ask(9, gala_.request(10s));
  rig_.ask(4, lock_of(1));
  EXPECT_THAT(rig_.pass(1s), IsEmpty());
  rig_.log.stalled = false;
  EXPECT_THAT(rig_.run(), SizeIs(2));
}

TEST_F(Watching, OneWhoIsFarBehindOrKnewAnotherRunGetsTheWholeMap) {
  watch(gala_);
  client::WatchedMap behind = gala_;
  client::WatchedMap far_behind = gala_;
  for (std::uint32_t seat = 0; seat < SeatWatches::kPastMaps; ++seat) {
    rig_.ask(4, lock_of(seat));
    watch(gala_);
  }
  EXPECT_THAT(watch(behind).changed_seats, SizeIs(SeatWatches::kPastMaps));
  rig_.ask(4, lock_of(50));
  EXPECT_TRUE(watch(far_behind).whole);
  EXPECT_THAT(far_behind.changed_seats(), SizeIs(SeatWatches::kPastMaps + 1));

  msg::WatchSeatMap stale = far_behind.request(10s);
  --stale.epoch;
  rig_.ask(9, stale);
  rig_.pass(kRound);
  EXPECT_TRUE(rig_.answer<msg::SeatMapUpdate>().whole);
}

TEST_F(Watching, AWatchersMapEqualsTheServersAfterAnyRunOfChanges) {
  constexpr std::uint32_t kSeats = 1001;
  msg::ImportPlan plan = hall_of(kSeats);
  plan.areas = {{.name = "floor", .capacity = 50}};
  rig_.ask(4, plan);
  msg::AddShowing arena = gala_after(rig_.clock.wall());
  arena.name = "arena";
  arena.settings = {{"seats_per_order", "500"}};
  ASSERT_EQ(rig_.ask(4, arena), only(4));

  SeededRandom dice(3);
  std::vector<client::WatchedMap> watchers(4, client::WatchedMap("arena"));
  std::vector<Uuid> orders;
  for (int turn = 0; turn < 400; ++turn) {
    msg::Item item{.showing = "arena"};
    if (dice.below(5) == 0) {
      item = {.showing = "arena", .area = "floor", .quantity = 2};
    } else {
      const auto first = static_cast<std::uint32_t>(dice.below(kSeats));
      const std::uint32_t end = std::min(kSeats, first + (dice.below(10) == 0 ? 400 : 3));
      for (std::uint32_t seat = first; seat < end; ++seat) item.seats.push_back(seat);
    }
    orders.push_back(dice.uuid());
    const Uuid recent =
        orders[orders.size() - 1 - dice.below(std::min<std::size_t>(orders.size(), 4))];
    const std::array<msg::Operation, 4> changes{
        msg::Lock{.order = orders.back(), .buyer = "li", .items = {item}, .duration_ms = 300},
        msg::Book{.order = orders.back(), .buyer = "li", .items = {item}},
        msg::Release{recent, "li"}, msg::Cancel{recent, "li"}};
    rig_.ask(4, changes[dice.below(6) % changes.size()]);
    if (dice.below(3) == 0) rig_.ask(4, changes[3]);

    // Each watcher looks a third as often as the one before.
    std::uint64_t rarity = 1;
    for (client::WatchedMap& watcher : watchers) {
      if (dice.below(std::exchange(rarity, 3 * rarity)) != 0) continue;
      watch(watcher);
      ASSERT_EQ(watcher.map(), server_map("arena")) << "turn " << turn;
    }
  }
}

TEST_F(Watching, ManyWatchersEachGetTheUpdateUnderTheirOwnId) {
  watch(gala_);
  const auto crowd = waiting_client(200);
  rig_.ask(4, lock_of(1));
  rig_.pass(kRound);
  const std::vector<msg::Reply> replies = crowd->take_replies();
  ASSERT_THAT(replies, SizeIs(201));
  for (std::size_t at = 1; at < replies.size(); ++at) {
    EXPECT_EQ(replies[at].id, at + 1);
    EXPECT_THAT(std::get<msg::SeatMapUpdate>(replies[at].body).changed_seats, ElementsAre(1));
  }
}

TEST_F(Watching, ManyShowingsAreAllAnsweredInOneRound) {
  constexpr int kShowings = 190;
  msg::AddShowing showing = gala_after(rig_.clock.wall());
  for (int number = 0; number < kShowings; ++number) {
    showing.name = "slot-" + std::to_string(number);
    rig_.client->send(4, showing);
  }
  rig_.run();
  watch(gala_);
  for (int number = 0; number < kShowings; ++number) {
    rig_.client->send(9, msg::WatchSeatMap{"slot-" + std::to_string(number)});
  }
  EXPECT_THAT(rig_.run(), IsEmpty());
  EXPECT_THAT(rig_.pass(kRound), SizeIs(kShowings));
}

TEST_F(Watching, IsBoundedAndAConnectionThatGoesFreesItsShare) {
  watch(gala_);
  const auto limit_met_by = [](testing::FakeClient& client) {
    const std::vector<msg::Reply> replies = client.take_replies();
    return replies.back().status == Status::busy ? std::get<msg::Refusal>(replies.back().body).limit
                                                 : "";
  };
  const auto first = waiting_client(201);
  EXPECT_EQ(limit_met_by(*first), "waiters_per_connection");
  const auto second = waiting_client(101);
  EXPECT_EQ(limit_met_by(*second), "waiters");

  rig_.gateway.on_broken(first->id());
  second->half_close();
  second->pump();
  rig_.run();
  rig_.pass(kRound);
  EXPECT_THAT(second->take_replies(), SizeIs(100));
  EXPECT_TRUE(second->closed());
  EXPECT_EQ(limit_met_by(*waiting_client(200)), "");
  EXPECT_EQ(limit_met_by(*waiting_client(kMostWaiters - 200)), "");
}

TEST_F(Watching, AnAllocationHasAMapOfItsOwn) {
  ASSERT_EQ(rig_.ask(4, msg::BlockSeats{.items = {{"gala", {3, 4}}}, .allocation = "club"}),
            only(4));
  client::WatchedMap club("gala", "club");
  watch(club);
  watch(gala_);
  msg::Lock lock = lock_of(3);
  lock.allocation = "club";
  ASSERT_EQ(rig_.ask(4, lock), only(4));
  EXPECT_THAT(watch(club).changed_seats, ElementsAre(3));
  EXPECT_EQ(club.map().counts->free, 1);
  watch(gala_);
  EXPECT_EQ(gala_.map(), server_map());
}

TEST_F(Watching, AnAllocationsMapFollowsItsStandingPlaces) {
  rig_.ask(4, msg::ImportPlan{.name = "field", .areas = {{.name = "lawn", .capacity = 10}}});
  msg::AddShowing fair = gala_after(rig_.clock.wall());
  fair.name = "fair";
  fair.plan = "field";
  ASSERT_EQ(rig_.ask(4, fair), only(4));
  const std::vector<msg::ShowingSeats> lawn{{.showing = "fair", .area = "lawn", .quantity = 4}};
  ASSERT_EQ(rig_.ask(4, msg::BlockSeats{lawn, "club"}), only(4));
  client::WatchedMap club("fair", "club");
  client::WatchedMap open("fair");
  const auto counts_in = [&](client::WatchedMap& map) {
    watch(map);
    return *map.map().areas.at(0).counts;
  };
  EXPECT_EQ(counts_in(club), (msg::Counts{.capacity = 4, .free = 4}));
  EXPECT_EQ(counts_in(open), (msg::Counts{.capacity = 10, .free = 6, .blocked = 4}));

  msg::Lock lock = lock_of(0);
  lock.items = {{.showing = "fair", .area = "lawn", .quantity = 3}};
  lock.allocation = "club";
  ASSERT_EQ(rig_.ask(4, lock), only(4));
  EXPECT_EQ(counts_in(club), (msg::Counts{.capacity = 4, .free = 1, .locked = 3}));

  ASSERT_EQ(rig_.ask(4, msg::UnblockSeats{lawn, "club"}), only(4));
  EXPECT_EQ(counts_in(club), (msg::Counts{.capacity = 3, .locked = 3}));
  EXPECT_EQ(counts_in(open), (msg::Counts{.capacity = 10, .free = 7, .locked = 3}));
}

TEST_F(Watching, AnUnknownShowingIsRefusedAtOnce) {
  EXPECT_EQ(rig_.ask(9, msg::WatchSeatMap{.showing = "opera", .wait_ms = 10'000}),
            only(9, Status::unknown_showing));
}

TEST_F(Watching, AnUpdateThatDoesNotFitLeavesTheLocalMapAlone) {
  msg::SeatMapUpdate update = watch(gala_);
  update.map->states.pop_back();
  EXPECT_FALSE(gala_.apply(update));
  update = {.map = update.map, .changed_seats = {100}, .changed_states = {1}};
  EXPECT_FALSE(gala_.apply(update));
  EXPECT_EQ(gala_.map(), server_map());
}

}  // namespace
}  // namespace usher::server
