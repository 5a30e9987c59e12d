#include "engine/showings/hall_schedule.hpp"
#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

using msg::ShowingState;

class Updates : public BoxOffice {
 protected:
  Outcome<msg::Showing> update(msg::UpdateShowing request) {
    if (request.showing.empty()) request.showing = "gala";
    return send(request);
  }
  // Two hours long, from some time after the start of the gala.
  Outcome<msg::Showing> add_after(const std::string& name, Duration after,
                                  const std::string& turnaround) {
    msg::AddShowing request = showing(name, {{"turnaround", turnaround}});
    request.starts_at += after.count();
    return send(request);
  }
  std::vector<std::string> listed(msg::ListShowings request) {
    std::vector<std::string> names;
    request.limit = 1;
    do {
      const auto page = send(request);
      for (const msg::Showing& each : page->showings) names.push_back(each.name);
      request.after = page->next;
    } while (!request.after.empty());
    return names;
  }
};

TEST_F(Updates, NewPricesAreForNewOrdersOnly) {
  const Uuid early = lock("li", {seats({0})});
  EXPECT_EQ(update({.prices = {{"", 6000}}, .seat_prices = {{{0, 1}, 9900}}})->priced_seats, 2);
  EXPECT_EQ(send(msg::Sell{early, "pay-1", 4500})->state, OrderState::sold);
  EXPECT_THAT(send(lock_of("wu", {seats({1, 2})}))->items[0].prices, ElementsAre(9900, 6000));
  update({.seat_prices = {{{1}}}});
  EXPECT_THAT(send(msg::GetSeatPrices{"gala"})->prices, ElementsAre(msg::SeatPrice{{0}, 9900}));
}

TEST_F(Updates, SeatPricesOfALargeHallComeInPages) {
  send(hall(9000));
  add_showing("arena");
  update({.showing = "arena", .seat_prices = {{{5, 8999}, 0}}});
  const auto first = send(msg::GetSeatPrices{"arena"});
  const auto second = send(msg::GetSeatPrices{"arena", first->next_seat});
  EXPECT_THAT(first->prices, ElementsAre(msg::SeatPrice{{5}, 0}));
  EXPECT_THAT(second->prices, ElementsAre(msg::SeatPrice{{8999}, 0}));
  EXPECT_EQ(second->next_seat, 0);
}

TEST_F(Updates, AnUpdateIsAllOrNothingAndSafeToResendAsIsTheCreate) {
  EXPECT_EQ(update({.title = "Gala", .settings = {{"lock_time", "soon"}}}).status,
            Status::invalid_request);
  EXPECT_EQ(send(msg::GetShowing{"gala"})->title, "gala");
  const msg::UpdateShowing move{.title = "Gala", .starts_at = in_ms(1h)};
  EXPECT_EQ(update(move)->closes_at, in_ms(3h));
  const Sequence before = sequence();
  EXPECT_EQ(update(move)->ends_at, in_ms(3h));
  EXPECT_EQ(send(showing("gala"))->title, "Gala");
  EXPECT_EQ(sequence(), before);
}

TEST_F(Updates, AShorterLifeTakesNoTimeFromALockThatExists) {
  const auto locked = send(lock_of("li", {seats({0})}));
  wait(2min);
  update({.settings = {{"max_lock_time", "1m"}}});
  EXPECT_EQ(send(msg::Checkout{locked->order, "li"})->expires_at, locked->expires_at);
}

TEST_F(Updates, AnAreaShrinksNoFurtherThanLiveOrdersAllow) {
  buy("wu", {floor(1)}, "pay-1");
  const Uuid order = lock("li", {floor(2)});
  const auto refused = update({.capacities = {{"floor", 2}}});
  EXPECT_EQ(refused.status, Status::places_held);
  EXPECT_EQ(refused.refusal.held, 3);
  jump(5min);
  EXPECT_EQ(update({.capacities = {{"floor", 2}}})->counts,
            (msg::Counts{.capacity = 42, .free = 41, .sold = 1}));
  EXPECT_EQ(send(msg::Sell{order, "late", 9000}).refusal.refund->reason, RefundReason::sold_out);
  EXPECT_EQ(update({.capacities = {{"floor", UINT32_MAX}}}).status, Status::invalid_quantity);
  update({.capacities = {{"floor", 9}}});
  lock("li", {floor(8)});
}

TEST_F(Updates, APauseStopsNewOrdersButNotLiveOnes) {
  const Uuid expired = lock("wu", {seats({1})});
  wait(5min);
  const Uuid live = lock("li", {seats({0})});
  EXPECT_EQ(update({.paused = true})->state, ShowingState::paused);
  EXPECT_THAT(send(lock_of("li", {seats({2})})).refusal.message, HasSubstr("paused"));
  EXPECT_EQ(send(msg::Sell{live, "pay-1", 4500})->state, OrderState::sold);
  EXPECT_EQ(send(msg::Sell{expired, "late", 4500}).refusal.refund->reason,
            RefundReason::not_on_sale);
  update({.paused = false});
  lock("li", {seats({2})});
}

TEST_F(Updates, EachStagedCategoryOpensAtItsOwnTime) {
  msg::ImportPlan plan = hall();
  plan.seats[0].category = "vip";
  send(plan);
  msg::AddShowing request = showing("tour");
  request.opens_at = in_ms(2h);
  request.stages = {{"vip", in_ms(1h)}};
  EXPECT_EQ(send(request)->state, ShowingState::upcoming);
  wait(1h);
  EXPECT_EQ(send(msg::GetShowing{"tour"})->state, ShowingState::selling);
  const auto both = send(lock_of("li", {seats({0, 1}, "tour")}));
  EXPECT_EQ(both.status, Status::not_on_sale);
  EXPECT_EQ(both.refusal.retry_after_ms, Duration(1h).count());
  lock("li", {seats({0}, "tour")});
  EXPECT_THAT(update({.showing = "tour", .stages = {{"vip"}}})->stages, IsEmpty());
}

TEST_F(Updates, DetailsAreSetRemovedAndBounded) {
  update({.details = {{"poster", "a.png"}, {"format", "IMAX"}}});
  EXPECT_THAT(update({.details = {{"poster", ""}, {"about", "one\ntwo"}}})->details,
              ElementsAre(msg::Setting{"about", "one\ntwo"}, msg::Setting{"format", "IMAX"}));
  for (const std::string& value : {std::string(16'380, 'x'), std::string("\x1b[2J")}) {
    EXPECT_EQ(update({.details = {{"more", value}}}).status, Status::invalid_request);
  }
}

TEST_F(Updates, AShowingWhoseSaleHasClosedIsNotYetEnded) {
  update({.closes_at = in_ms(1h)});
  wait(1h);
  EXPECT_THAT(listed({.state = ShowingState::closed}), ElementsAre("gala"));
  wait(241h);
  EXPECT_THAT(listed({.state = ShowingState::ended}), ElementsAre("gala"));
}

TEST_F(Updates, FiltersHoldAcrossPagesAndFollowAnUpdate) {
  add_after("late", 24h, "none");
  add_after("later", 48h, "none");
  update({.showing = "later", .title = "Dune: Part Two"});
  update({.title = "Dune", .starts_at = in_ms(300h)});
  EXPECT_THAT(listed({.title = "dUNE"}), ElementsAre("later", "gala"));
  EXPECT_THAT(listed({.from_at = in_ms(264h), .to_at = in_ms(300h)}), ElementsAre("late", "later"));
  EXPECT_THAT(listed({.venue = "annex"}), IsEmpty());
}

TEST_F(Updates, ATurnaroundKeepsShowingsApartWhicheverHasIt) {
  const auto refused = add_after("film", 2h + 19min, "20m");
  EXPECT_EQ(refused.status, Status::hall_clash);
  EXPECT_EQ(refused.refusal.showing, "gala");
  EXPECT_EQ(add_after("film", 2h + 20min, "20m").status, Status::ok);
  EXPECT_EQ(add_after("talk", 4h + 39min, "none").refusal.showing, "film");
  EXPECT_EQ(add_after("matinee", -2h, "0s").status, Status::ok);
  EXPECT_EQ(update({.ends_at = in_ms(242h + 1ms)}).refusal.showing, "film");
  EXPECT_EQ(update({.settings = {{"turnaround", "1m"}}}).refusal.showing, "matinee");

  msg::AddShowing elsewhere = showing("next door", {{"turnaround", "20m"}});
  elsewhere.hall = "studio";
  EXPECT_EQ(send(elsewhere).status, Status::ok);
}

TEST(HallSchedule, FindsAClashExactlyWhenComparingEveryPairDoes) {
  SeededRandom random(5);
  HallSchedule schedule;
  std::vector<HallUse> uses;
  for (int count = 0; count < 3000; ++count) {
    HallUse use{.showing = Name(std::to_string(count)),
                .starts_at = instant_from_ms(static_cast<std::int64_t>(random.below(300)))};
    use.ends_at = use.starts_at + Duration(1 + random.below(1 << random.below(7)));
    if (random.below(2) == 0) use.turnaround = Duration(random.below(5));
    const bool clashes = std::ranges::any_of(uses, [&](const HallUse& other) {
      return std::max(other.starts_at - use.ends_at, use.starts_at - other.ends_at) <
             std::max(use.turnaround, other.turnaround);
    });
    ASSERT_EQ(schedule.find_clash(use) != nullptr, clashes) << count;
    if (clashes) continue;
    schedule.add(uses.emplace_back(use));
    ASSERT_EQ(schedule.find_clash(use), nullptr);
    if (uses.size() < 12) continue;
    schedule.remove(uses.front());
    uses.erase(uses.begin());
  }
}

}  // namespace
}  // namespace usher::engine
