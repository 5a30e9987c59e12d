#include "engine/events/events.hpp"
#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

// The clock starts at 08:00 UTC, which is 16:00 in the room. Slot n starts n hours later.
class Visits : public BoxOffice {
 protected:
  void SetUp() override {
    BoxOffice::SetUp();
    for (int hour = 1; hour <= 10; ++hour) {
      const Instant start = testing::kTestEpoch + hour * 1h;
      ASSERT_EQ(
          send(msg::AddShowing{.name = slot(hour),
                               .plan = "hall",
                               .starts_at = to_ms(start),
                               .ends_at = to_ms(start + 1h),
                               .zone = "Asia/Shanghai",
                               .preset = "study-room",
                               .settings = {{"locks_per_second", "none"}, {"time_per_day", "4h"}}})
              .status,
          Status::ok);
    }
  }

  static std::string slot(int hour) { return "room/day/" + std::to_string(hour); }
  msg::Book booking(const std::string& buyer, std::uint32_t seat, const std::vector<int>& hours) {
    msg::Book request{.order = random.uuid(), .buyer = buyer};
    for (const int hour : hours) request.items.push_back(seats({seat}, slot(hour)));
    return request;
  }
  Uuid book(const std::string& buyer, std::uint32_t seat, const std::vector<int>& hours) {
    return send(booking(buyer, seat, hours))->order;
  }
  void set(int hour, const std::string& key, const std::string& value) {
    ASSERT_EQ(send(msg::UpdateShowing{.showing = slot(hour), .settings = {{key, value}}}).status,
              Status::ok);
  }
  int count_events(msg::EventType type) const {
    int count = 0;
    for (EventReader reader(journal); reader.unread_bytes() > 0 && reader.next();) {
      const auto event = reader.event();
      count += event && event->type == type;
    }
    return count;
  }
};

TEST_F(Visits, OneBookingGoesFromBookedToCompletedAndFreesItsSlots) {
  const Uuid order = book("li", 0, {1, 2, 3});
  const auto early = send(msg::CheckIn{order, "li"});
  EXPECT_EQ(early.status, Status::too_early);
  EXPECT_EQ(early.refusal.retry_after_ms, 50 * 60'000);
  wait(50min);
  EXPECT_EQ(send(msg::CheckIn{order, "wu"}).status, Status::not_owner);
  EXPECT_EQ(send(msg::CheckIn{order, "li", false, 1})->state, OrderState::checked_in);
  wait(1h);
  EXPECT_EQ(send(msg::StepOut{order, "li", 2})->expires_at, in_ms(30min));
  EXPECT_EQ(send(msg::CheckIn{order, "li", false, 1})->state, OrderState::away);
  restart();
  wait(29min);
  EXPECT_EQ(send(msg::CheckIn{order, "li"})->state, OrderState::checked_in);
  EXPECT_EQ(send(msg::StepOut{order, "li", 2})->state, OrderState::checked_in);
  EXPECT_EQ(send(booking("wu", 0, {3})).status, Status::seat_taken);
  EXPECT_EQ(send(msg::Leave{order, "li"})->ended_at, in_ms(0s));
  EXPECT_EQ(send(msg::Leave{order, "li"})->state, OrderState::completed);
  EXPECT_EQ(send(booking("wu", 0, {2, 3}))->check_in_closes_at, in_ms(30min));
}

TEST_F(Visits, TheEndAndALongAbsenceCompleteIt) {
  const Uuid stays = book("li", 0, {1});
  const Uuid goes = book("wu", 1, {1});
  wait(1h);
  send(msg::CheckIn{stays, "li"});
  send(msg::CheckIn{goes, "wu"});
  send(msg::StepOut{goes, "wu", 2});
  jump(31min);
  EXPECT_EQ(send(msg::CheckIn{goes, "wu"}).status, Status::wrong_state);
  EXPECT_EQ(send(msg::GetOrder{goes})->ended_at, in_ms(-1min));
  wait(29min);
  EXPECT_EQ(counts(slot(1)).sold, 0);
  EXPECT_EQ(state_of(stays), OrderState::completed);
}

TEST_F(Visits, APaymentReportedAgainAfterTheWindowFindsANoShow) {
  const msg::Sell payment{lock("li", {seats({0}, slot(1))}), "pay-1"};
  EXPECT_EQ(send(payment)->state, OrderState::sold);
  jump(90min);
  EXPECT_EQ(send(payment)->state, OrderState::no_show);
}

TEST_F(Visits, ANoShowIsRemindedOnceLosesTheSeatAndInTheEndIsPaused) {
  const Uuid order = book("li", 0, {1});
  book("li", 0, {2});
  book("li", 0, {3});
  wait(84min);
  EXPECT_EQ(count_events(msg::EventType::check_in_reminder), 0);
  wait(2min);
  restart();
  wait(1min);
  EXPECT_EQ(count_events(msg::EventType::check_in_reminder), 1);
  jump(3min);
  EXPECT_EQ(send(booking("wu", 0, {1})).status, Status::ok);
  EXPECT_EQ(state_of(order), OrderState::no_show);
  jump(2h);
  const auto paused = send(booking("li", 0, {5}));
  EXPECT_EQ(paused.status, Status::rate_limited);
  EXPECT_EQ(paused.refusal.limit, "no_show_limit");
  send(msg::LiftBan{.buyer = "li"});
  EXPECT_EQ(send(booking("li", 0, {5})).status, Status::ok);
}

TEST_F(Visits, APaymentDeadlineHasAReminderUnlessThePaymentCame) {
  const Uuid paid = lock("li", {seats({0})});
  const Uuid unpaid = lock("wu", {seats({1})});
  send(msg::Checkout{paid, "li"});
  send(msg::Checkout{unpaid, "wu"});
  send(msg::Sell{paid, "pay", 4500});
  wait(11min);
  EXPECT_EQ(count_events(msg::EventType::payment_reminder), 1);
  EXPECT_EQ(send(msg::GetOrder{unpaid})->version, 2);
}

TEST_F(Visits, SlotsAreTakenWholeInARunAndNeverTwoAtOnce) {
  book("li", 0, {2, 3});
  EXPECT_EQ(send(booking("wu", 0, {1, 2})).status, Status::seat_taken);
  EXPECT_EQ(counts(slot(1)).sold, 0);
  EXPECT_EQ(send(booking("wu", 1, {1, 3})).status, Status::invalid_request);
  send(msg::AddShowing{
      .name = "other-room", .plan = "hall", .starts_at = in_ms(150min), .preset = "study-room"});
  EXPECT_EQ(send(msg::Book{random.uuid(), "li", {seats({0}, "other-room")}}).refusal.limit,
            "overlap");
  EXPECT_EQ(send(booking("li", 5, {4})).status, Status::ok);
}

TEST_F(Visits, TheDailyLimitFollowsTheRoomsMidnightAndLeavingEarlyGivesTimeBack) {
  const Uuid order = book("li", 0, {1, 2, 3, 4});
  EXPECT_EQ(send(booking("li", 0, {7})).refusal.limit, "time_per_day");
  EXPECT_EQ(send(booking("li", 0, {8, 9})).status, Status::ok);  // 16:00 UTC is midnight there
  wait(1h);
  send(msg::CheckIn{order, "li"});
  wait(90min);
  send(msg::Leave{order, "li"});
  EXPECT_EQ(send(booking("li", 0, {5, 6, 7})).refusal.limit, "time_per_day");
  EXPECT_EQ(send(booking("li", 0, {5, 6})).status, Status::ok);
}

TEST_F(Visits, TheStricterRoomDecidesWhicheverIsBookedFirst) {
  const auto add_lounge = [&](const char* name, Duration starts_in, std::vector<msg::Setting> set) {
    send(msg::AddShowing{.name = name,
                         .plan = "hall",
                         .starts_at = in_ms(starts_in),
                         .ends_at = in_ms(starts_in + 4h),
                         .zone = "Asia/Shanghai",
                         .settings = std::move(set)});
  };
  add_lounge("no-rules", 1h, {});
  add_lounge("long-days", 3h, {{"time_per_day", "12h"}});
  for (const auto& [lounge, limit] :
       {std::pair("no-rules", "overlap"), {"long-days", "time_per_day"}}) {
    const std::string li = std::string("li in ") + lounge;
    const std::string wu = std::string("wu in ") + lounge;
    const Uuid first = book(li, 0, {1});
    EXPECT_EQ(send(msg::Book{random.uuid(), li, {seats({0}, lounge)}}).refusal.limit, limit);
    EXPECT_EQ(send(msg::Book{random.uuid(), wu, {seats({0}, lounge)}}).status, Status::ok);
    EXPECT_EQ(send(booking(wu, 1, {1})).refusal.limit, limit);
    send(msg::Cancel{first, li});
  }
}

TEST_F(Visits, ADayOfTwentyFiveHoursFitsALimitOfTwentyFour) {
  const Instant midnight = std::chrono::sys_days(std::chrono::year(2027) / 10 / 31) - 2h;
  const auto add = [&](const std::string& name, Duration from, Duration to, const char* limit) {
    return send(msg::AddShowing{.name = name,
                                .plan = "hall",
                                .starts_at = to_ms(midnight + from),
                                .ends_at = to_ms(midnight + to),
                                .zone = "Europe/Berlin",
                                .settings = {{"time_per_day", limit}}});
  };
  msg::Book day{.order = random.uuid(), .buyer = "li"};
  for (int hour = 0; hour < 25; ++hour) {
    day.items.push_back(
        seats({0}, add(std::to_string(hour), hour * 1h, (hour + 1) * 1h, "24h")->name));
  }
  EXPECT_EQ(send(day).status, Status::ok);
  EXPECT_EQ(send(msg::Book{random.uuid(), "li", {seats({1}, "9")}}).refusal.limit, "time_per_day");
  EXPECT_EQ(add("whole", 0h, 25h, "24h").status, Status::ok);
  EXPECT_EQ(send(msg::Book{random.uuid(), "wu", {seats({0}, "whole")}}).status, Status::ok);
  EXPECT_EQ(add("night", 0h, 5h, "4h").status, Status::ok);
  EXPECT_THAT(add("evening", 10h, 15h, "4h").refusal.message, HasSubstr("lasts 5h"));
}

TEST_F(Visits, ASlotCannotBeMadeLongerThanItsDailyLimit) {
  EXPECT_EQ(send(msg::UpdateShowing{.showing = slot(10), .ends_at = in_ms(15h)}).status,
            Status::invalid_request);
  EXPECT_EQ(
      send(msg::UpdateShowing{.showing = slot(1), .settings = {{"time_per_day", "59m"}}}).status,
      Status::invalid_request);
}

TEST_F(Visits, OnlyABuyerWhoHadTheWholeTimeIsANoShow) {
  for (const int hour : {1, 3, 4, 5, 6}) set(hour, "no_show_limit", "1");
  wait(90min);
  const Uuid in_time = book("wu", 1, {1});
  wait(30min - 5s);
  const Uuid late = book("li", 0, {1});
  EXPECT_EQ(send(msg::Leave{late, "li"}).status, Status::wrong_state);
  wait(5s);
  EXPECT_EQ(state_of(in_time), OrderState::no_show);
  EXPECT_EQ(state_of(late), OrderState::completed);
  EXPECT_EQ(send(msg::GetOrder{late})->checked_in_at, 0);
  // Neither a pause nor the day's allowance stands in the way.
  const Uuid shut_out = book("li", 0, {3, 4, 5, 6});
  jump(2h);
  restart();
  context.serving_since = context.now;
  EXPECT_EQ(state_of(shut_out), OrderState::completed);
  book("li", 0, {5});
}

TEST_F(Visits, AStepOutOrACheckInThatIsResentLateDoesNotActAgain) {
  const Uuid order = book("li", 0, {1});
  wait(1h);
  const msg::CheckIn arrival{.order = order, .buyer = "li", .change = random.uuid()};
  msg::StepOut coffee{order, "li", send(arrival)->version, random.uuid()};
  EXPECT_EQ(send(coffee)->state, OrderState::away);
  restart();
  EXPECT_EQ(send(arrival)->state, OrderState::away);
  // A client that was given no version reads it afresh.
  coffee.version = send(msg::CheckIn{order, "li"})->version;
  EXPECT_EQ(send(coffee)->state, OrderState::checked_in);
  coffee.change = arrival.change;
  EXPECT_EQ(send(coffee).status, Status::change_id_reused);
}

TEST_F(Visits, ACancelledSlotReopensOnceItsBookingsAreGivenBack) {
  const Uuid order = book("li", 0, {1});
  send(msg::CancelShowing{slot(1)});
  EXPECT_EQ(send(msg::ReopenShowing{slot(1)}).status, Status::busy);
  wait(1s);
  EXPECT_EQ(send(msg::ReopenShowing{slot(1)})->state, msg::ShowingState::selling);
  EXPECT_EQ(send(msg::ReopenShowing{slot(1)})->cancelled_at, 0);
  EXPECT_EQ(count_events(msg::EventType::showing_reopened), 1);
  EXPECT_EQ(state_of(order), OrderState::refunded);
  book("wu", 0, {1});

  send(msg::CancelShowing{slot(2)});
  wait(1s);
  ASSERT_EQ(send(msg::AddShowing{.name = "talk",
                                 .plan = "hall",
                                 .starts_at = in_ms(130min),
                                 .ends_at = in_ms(150min),
                                 .settings = {{"turnaround", "0s"}}})
                .status,
            Status::ok);
  EXPECT_EQ(send(msg::ReopenShowing{slot(2)}).status, Status::hall_clash);
  send(msg::ArchiveShowing{slot(2)});
  EXPECT_EQ(send(msg::ReopenShowing{slot(2)}).status, Status::wrong_state);
}

TEST_F(Visits, ACancelledSlotCanBeBookedAgainUntilItIsTooLateToCancel) {
  set(1, "cancel_before", "15m");
  EXPECT_EQ(send(msg::Cancel{book("li", 0, {1}), "li"})->state, OrderState::cancelled);
  const Uuid again = book("li", 0, {1});
  wait(45min);
  EXPECT_EQ(send(msg::Cancel{again, "li"}).status, Status::too_late);
}

TEST_F(Visits, ARoomCanInsistOnItsDoor) {
  set(1, "check_in_by", "door");
  const Uuid order = book("li", 0, {1});
  wait(1h);
  EXPECT_EQ(send(msg::CheckIn{order, "li", true}).status, Status::door_only);
  context.role = msg::Role::sales;
  EXPECT_EQ(send(msg::CheckIn{order, "li"}).status, Status::door_only);
  context.role = msg::Role::door;
  EXPECT_EQ(send(msg::CheckIn{order, "li"}).status, Status::ok);
}

TEST_F(Visits, CancellingASlotMovesTheWindowOrEndsTheVisit) {
  const Uuid later = book("li", 0, {1, 2});
  const Uuid present = book("wu", 1, {1});
  wait(1h);
  send(msg::CheckIn{present, "wu"});
  EXPECT_EQ(send(msg::UpdateShowing{.showing = slot(1), .starts_at = in_ms(20h)}).status,
            Status::wrong_state);
  send(msg::CancelShowing{slot(1)});
  wait(1s);
  EXPECT_EQ(state_of(present), OrderState::completed);
  EXPECT_EQ(send(msg::GetOrder{later})->check_in_closes_at, in_ms(90min - 1s));
}

TEST_F(Visits, OneRequestGivesTheDay) {
  book("li", 1, {9, 10});
  const auto day = send(msg::GetRoomDay{"room", "day"});
  ASSERT_THAT(day->slots, SizeIs(10));
  EXPECT_EQ(day->slots[9].showing, slot(10));
  EXPECT_EQ(day->slots[9].states.at(0), 2 << 2);
  EXPECT_EQ(day->slots[0].counts->sold, 0);
  EXPECT_EQ(send(msg::GetRoomDay{"room", "da"}).status, Status::unknown_showing);
}

}  // namespace
}  // namespace usher::engine
