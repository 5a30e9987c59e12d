#include <cmath>

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

using Catalogue = BoxOffice;

TEST_F(Catalogue, APlanImportedAgainLeavesExistingShowingsAsTheyAre) {
  const Uuid order = buy("li", {seats({39})}, "pay-1");
  EXPECT_EQ(send(hall())->plan_id, 1U);
  EXPECT_EQ(send(hall(10))->plan_id, 2U);
  add_showing("small");
  EXPECT_EQ(counts("small").capacity, 14U);
  EXPECT_EQ(counts(), (msg::Counts{.capacity = 44, .free = 43, .sold = 1}));
  const std::uint32_t plan = send(msg::GetOrder{order})->items[0].plan_id;
  EXPECT_EQ(send(msg::GetPlan{.plan_id = plan})->seats[39].id, "D-10");
}

TEST_F(Catalogue, ALargePlanIsReadInPages) {
  const msg::ImportPlan plan = hall(5000);
  send(plan);
  std::vector<std::string> ids;
  while (ids.size() < 5000) {
    const auto page =
        send(msg::GetPlan{.name = "hall", .first_seat = static_cast<std::uint32_t>(ids.size())});
    ASSERT_THAT(page->seats, SizeIs(::testing::AllOf(::testing::Gt(0), ::testing::Lt(5000))));
    for (const msg::Seat& seat : page->seats) ids.push_back(seat.id);
  }
  EXPECT_TRUE(std::ranges::equal(ids, plan.seats, {}, {}, &msg::Seat::id));
}

TEST_F(Catalogue, AFaultyPlanIsRefusedWithItsFault) {
  const auto fault = [&](auto&& spoil) {
    msg::ImportPlan plan = hall();
    spoil(plan);
    const auto refused = send(plan);
    EXPECT_EQ(refused.status, Status::invalid_plan);
    return refused.refusal.message;
  };
  EXPECT_THAT(fault([](auto& plan) { plan.seats[7].id = "A-1"; }),
              HasSubstr("A-1 is listed twice"));
  EXPECT_THAT(fault([](auto& plan) { plan.seats[7].id = ""; }), HasSubstr("index 7"));
  EXPECT_THAT(fault([](auto& plan) { plan.seats[7].x = NAN; }), HasSubstr("position"));
  EXPECT_THAT(fault([](auto& plan) { plan.seats.back().joins_next = true; }),
              HasSubstr("after the last"));
  EXPECT_THAT(fault([](auto& plan) { plan.areas[0].capacity = 0; }), HasSubstr("capacity"));
  EXPECT_THAT(fault([](auto& plan) { plan.areas[0].capacity = UINT32_MAX; }),
              HasSubstr("the most"));
  EXPECT_THAT(fault([](auto& plan) { plan = {.name = "empty"}; }), HasSubstr("no seats"));
  context.limits.plan_seats = 39;
  EXPECT_EQ(send(hall()).refusal.limit, "plan_seats");
}

TEST_F(Catalogue, ASmallUserNamesLittle) {
  const auto made = send(msg::AddShowing{.name = "film", .plan = "hall", .starts_at = in_ms(1h)});
  EXPECT_EQ(made->venue, "main");
  EXPECT_EQ(made->hall, "hall");
  EXPECT_EQ(made->opens_at, in_ms(0s));
  EXPECT_EQ(made->closes_at, made->ends_at);
  EXPECT_EQ(made->state, msg::ShowingState::selling);
  EXPECT_THAT(made->prices, ElementsAre(msg::Price{"standard", 0}));
}

TEST_F(Catalogue, CreatingAShowingIsSafeToResendButNotToChange) {
  wait(1min);
  EXPECT_EQ(send(showing("gala")).status, Status::ok);
  EXPECT_EQ(send(showing("gala", {{"lock_time", "1m"}})).status, Status::showing_exists);
}

TEST_F(Catalogue, EveryCategoryNeedsAPriceOnceAnyHasOne) {
  msg::ImportPlan plan = hall();
  plan.seats[0].category = "vip";
  send(plan);
  msg::AddShowing request = showing("priced");
  request.prices = {{"vip", 9900}};
  EXPECT_THAT(send(request).refusal.message, HasSubstr("standard has no price"));
  request.prices = {{"gold", 9900}};
  EXPECT_THAT(send(request).refusal.message, HasSubstr("it has vip, standard"));
  request.prices = {{"vip", 9900}, {"", 4500}};
  send(request);
  EXPECT_THAT(send(lock_of("li", {seats({0, 1}, "priced")}))->items[0].prices,
              ElementsAre(9900, 4500));
}

TEST_F(Catalogue, SettingsOverrideAPresetAndWrongOnesAreExplained) {
  msg::AddShowing request = showing("film", {{"seats_per_order", "8"}});
  request.preset = "cinema";
  request.hall = "screen 1";
  EXPECT_THAT(send(request)->policy,
              ::testing::IsSupersetOf(
                  {msg::Setting{"seats_per_order", "8"}, msg::Setting{"seats_per_buyer", "10%"}}));
  EXPECT_THAT(send(showing("x", {{"locktime", "5m"}})).refusal.message,
              HasSubstr("lock_time, pay_time"));
  for (const msg::Setting& wrong : std::vector<msg::Setting>{{"lock_time", "0s"},
                                                             {"lock_time", "5"},
                                                             {"seats_per_order", "0"},
                                                             {"seats_per_order", "1001"},
                                                             {"seats_per_buyer", "101%"},
                                                             {"late_payment", "keep"}}) {
    EXPECT_THAT(send(showing("x", {wrong})).refusal.message, HasSubstr(wrong.key + ": "));
  }
}

TEST_F(Catalogue, ASeatMapLeavesItsStatesOutWhileItsVersionHolds) {
  lock("li", {seats({5})});
  buy("wu", {seats({6})}, "pay-1");
  const auto map = send(msg::GetSeatMap{"gala"});
  EXPECT_EQ(msg::seat_state(map.answer, 4), msg::SeatState::free);
  EXPECT_EQ(msg::seat_state(map.answer, 5), msg::SeatState::locked);
  EXPECT_EQ(msg::seat_state(map.answer, 6), msg::SeatState::sold);
  EXPECT_THAT(send(msg::GetSeatMap{"gala", map->version})->states, IsEmpty());
  wait(5min);
  EXPECT_THAT(send(msg::GetSeatMap{"gala", map->version})->states, SizeIs(10));
}

TEST_F(Catalogue, ShowingsAreListedByStartInPages) {
  msg::AddShowing sooner = showing("sooner");
  sooner.starts_at = in_ms(1h);
  send(sooner);
  add_showing("zarzuela");
  const auto first = send(msg::ListShowings{.limit = 2});
  ASSERT_THAT(first->showings, SizeIs(2));
  EXPECT_EQ(first->showings[0].name, "sooner");
  const auto second = send(msg::ListShowings{.after = first->next});
  ASSERT_THAT(second->showings, SizeIs(1));
  EXPECT_EQ(second->showings[0].name, "zarzuela");
  EXPECT_EQ(second->next, "");
  EXPECT_EQ(send(msg::ListShowings{.after = "page 2"}).status, Status::invalid_request);
}

}  // namespace
}  // namespace usher::engine
