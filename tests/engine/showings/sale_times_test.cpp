// When a sale and its allocations close, also after the showing has moved.

#include "engine/records/decision.hpp"
#include "engine/state.hpp"
#include "tests/engine/box_office.hpp"
#include "tests/engine/recorded_events.hpp"

namespace usher::engine {
namespace {

class SaleTimes : public BoxOffice {
 protected:
  // The gala lasts two hours.
  static std::int64_t start_plus(Duration time) { return to_ms(testing::kTestEpoch + 240h + time); }

  Outcome<msg::Showing> change_gala(msg::UpdateShowing request) {
    request.showing = "gala";
    return send(request);
  }
  Status allocate(const std::string& name, std::uint32_t seat, std::int64_t closes_at,
                  std::optional<bool> then_public = {}) {
    return send(msg::BlockSeats{.items = {{"gala", {seat}}},
                                .allocation = name,
                                .closes_at = closes_at,
                                .then_public = then_public})
        .status;
  }
  std::vector<std::int64_t> allocation_closes() {
    std::vector<std::int64_t> closes;
    const auto listed = send(msg::ListAllocations{"gala"});
    for (const msg::Allocation& each : listed->allocations) closes.push_back(each.closes_at);
    return closes;
  }
};

TEST_F(SaleTimes, TheSaleOfAPostponedShowingClosesAsLongBeforeItsStart) {
  change_gala({.opens_at = in_ms(1h), .closes_at = start_plus(-30min)});
  const auto moved = change_gala({.starts_at = start_plus(48h)});
  EXPECT_EQ(moved->closes_at, start_plus(48h - 30min));
  EXPECT_EQ(moved->opens_at, in_ms(1h));
  wait(241h);
  lock("li", {seats({0})});
  EXPECT_EQ(change_gala({.starts_at = start_plus(72h), .closes_at = start_plus(50h)})->closes_at,
            start_plus(50h));
}

TEST_F(SaleTimes, HouseSeatsMoveWithTheShowingAndPresalesKeepTheirDates) {
  change_gala({.opens_at = in_ms(5h)});
  allocate("a-house", 0, start_plus(-1h), true);
  allocate("b-presale", 1, in_ms(5h));
  allocate("c-press", 2, start_plus(2h));
  change_gala({.starts_at = start_plus(24h), .ends_at = start_plus(27h)});
  EXPECT_THAT(allocation_closes(), ElementsAre(start_plus(23h), in_ms(5h), start_plus(27h)));
  wait(240h);
  EXPECT_EQ(counts().blocked, 3);
  wait(23h);
  EXPECT_EQ(counts().blocked, 2);
}

TEST_F(SaleTimes, APresaleThatIsOverIsNotOpenedAgainByAPostponement) {
  const std::int64_t closed_at = in_ms(1h);
  allocate("fans", 0, closed_at);
  wait(2h);
  change_gala({.starts_at = start_plus(24h)});
  EXPECT_THAT(allocation_closes(), ElementsAre(closed_at));
}

TEST_F(SaleTimes, AShowingCannotMoveSoEarlyThatAStageWouldNeverOpen) {
  change_gala({.stages = {{"standard", start_plus(-1h)}}});
  EXPECT_THAT(change_gala({.starts_at = start_plus(-24h)}).refusal.message,
              HasSubstr("must open before it closes"));
}

TEST_F(SaleTimes, NothingCanBeSetToCloseAfterTheEnd) {
  msg::AddShowing late = showing("late");
  late.closes_at = start_plus(3h);
  EXPECT_THAT(send(late).refusal.message, HasSubstr("after late ends"));
  EXPECT_EQ(change_gala({.closes_at = start_plus(3h)}).status, Status::invalid_request);
  EXPECT_EQ(allocate("press", 0, start_plus(3h)), Status::invalid_request);

  change_gala({.closes_at = start_plus(1h)});
  EXPECT_THAT(change_gala({.ends_at = start_plus(30min)}).refusal.message, HasSubstr("the sale"));
  change_gala({.closes_at = start_plus(0h)});
  allocate("press", 0, start_plus(1h));
  EXPECT_THAT(change_gala({.ends_at = start_plus(30min)}).refusal.message,
              HasSubstr("an allocation"));
}

TEST_F(SaleTimes, ALaterCloseThatTheFirstReleaseStoredCountsAsTheEnd) {
  allocate("press", 0, 0);
  const StoredShowing& gala = engine->state().showings[engine->state().showings.find("gala")];
  const Instant late = instant_from_ms(start_plus(9h));
  ShowingUpdated stored{gala.details, settings_of(gala.policy)};
  stored.showing.closes_at = late;
  write_record(context.now, stored, journal);
  write_record(context.now, SeatsAllocated{{{Name("gala")}}, Name("press"), {.closes_at = late}},
               journal);
  restart();
  EXPECT_EQ(change_gala({.title = "Gala"})->closes_at, start_plus(2h));
  wait(242h);
  EXPECT_EQ(send(msg::GetShowing{"gala"})->state, msg::ShowingState::ended);
  EXPECT_EQ(send(lock_of("li", {seats({1})})).status, Status::not_on_sale);
  msg::Lock press = lock_of("li", {seats({0})});
  press.allocation = "press";
  EXPECT_EQ(send(press).status, Status::not_on_sale);
}

TEST_F(SaleTimes, AnAllocationCanGoOnPublicSaleWhenItCloses) {
  EXPECT_EQ(allocate("fans", 0, 0, true), Status::invalid_request);
  allocate("fans", 0, in_ms(1min), true);
  allocate("fans", 1, 0);
  allocate("sponsors", 2, in_ms(1min), true);
  allocate("sponsors", 2, 0, false);
  msg::Lock fan = lock_of("li", {seats({0})});
  fan.allocation = "fans";
  send(fan);
  restart();
  wait(1min);
  EXPECT_EQ(events_in(journal).back().type, msg::EventType::allocation_ended);
  EXPECT_EQ(send(lock_of("wu", {seats({2})})).status, Status::seat_taken);
  send(msg::Release{fan.order, "li"});
  lock("wu", {seats({0, 1})});
}

TEST_F(SaleTimes, AnAllocationStillGoesPublicAfterASnapshot) {
  allocate("fans", 0, in_ms(1min), true);
  StatePtr loaded = make_state(3);
  ASSERT_TRUE(save_state(engine->state(),
                         [&](ByteView chunk) { return load_state_chunk(*loaded, chunk); }));
  engine = std::make_unique<Engine>(std::move(loaded));
  wait(1min);
  EXPECT_EQ(counts().blocked, 0);
}

}  // namespace
}  // namespace usher::engine
