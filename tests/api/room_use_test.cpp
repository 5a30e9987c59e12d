#include "api/reports/room_use.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace usher::api {
namespace {

using State = msg::OrderState;

// Hours count from midnight on the 15th, and go on into the 16th.
class RoomReport : public ::testing::Test {
 protected:
  static std::int64_t at(int hour, int minute = 0) {
    const Instant midnight = std::chrono::sys_days(std::chrono::January / 15 / 2027);
    return to_ms(midnight + std::chrono::hours(hour) + std::chrono::minutes(minute));
  }
  static msg::Showing slot(int hour, std::uint32_t blocked = 0) {
    return {.name = fmt::format("library/2027-01-{}/{:02}:00", 15 + hour / 24, hour % 24),
            .starts_at = at(hour),
            .ends_at = at(hour + 1),
            .counts = msg::Counts{.capacity = 200, .blocked = blocked}};
  }
  static msg::Order order(State state, std::uint32_t seat, int from, int to,
                          std::int64_t checked_in_at = 0, std::int64_t ended_at = 0) {
    msg::Order made{.state = state, .checked_in_at = checked_in_at, .ended_at = ended_at};
    for (int hour = from; hour < to; ++hour) {
      made.items.push_back({.showing = slot(hour).name, .seats = {seat}, .quantity = 1});
    }
    return made;
  }
  void open(int from, int to) {
    for (int hour = from; hour < to; ++hour) use_.add(slot(hour));
  }
  RoomFigures day() const { return use_.on("2027-01-15"); }

  RoomUse use_{"library", instant_from_ms(at(20, 30))};
};

TEST_F(RoomReport, SixHundredOfTwoHundredByFourteen) {
  open(8, 22);
  for (std::uint32_t seat = 0; seat < 200; ++seat) {
    use_.add(order(State::completed, seat, 9, 12, at(8, 55), at(12)));
  }
  EXPECT_EQ(day().bookings, 200);
  EXPECT_EQ(day().arrivals, 200);
  EXPECT_EQ(day().used_seat_slots, 600);
  EXPECT_EQ(day().open_seat_slots, 2800);
  EXPECT_EQ(day().utilisation_percent(), 21.4);
}

TEST_F(RoomReport, SeatsThatWereBlockedAfterTheirVisitsCountAsOpen) {
  use_.add(slot(9, 196));
  for (std::uint32_t seat = 0; seat < 7; ++seat)
    use_.add(order(State::completed, seat, 9, 10, at(9), at(10)));
  EXPECT_EQ(day().open_seat_slots, 7);
  EXPECT_EQ(day().utilisation_percent(), 100);
}

TEST_F(RoomReport, CancelledNoShowAndCompletedStayDistinctAndLocksAreNoBookings) {
  open(9, 11);
  for (const State state : {State::locked, State::awaiting_payment, State::released, State::expired,
                            State::sold, State::cancelled, State::refunded, State::no_show}) {
    use_.add(order(state, 1, 9, 11));
  }
  use_.add(order(State::completed, 2, 9, 11, at(9), at(11)));
  use_.add(order(State::away, 3, 9, 11, at(9)));
  EXPECT_EQ(day().bookings, 6);
  EXPECT_EQ(day().arrivals, 2);
  EXPECT_EQ(day().no_shows, 1);
  EXPECT_EQ(day().cancellations, 2);
  EXPECT_EQ(day().cancellation_percent(), 33.3);
}

TEST_F(RoomReport, ABookingThatIsExchangedAndPassedOnCountsOnce) {
  open(9, 11);
  for (const State state : {State::exchanged, State::transferred, State::sold}) {
    use_.add(order(state, 1, 9, 11));
  }
  EXPECT_EQ(day().bookings, 1);
  EXPECT_EQ(day().cancellations, 0);
}

TEST_F(RoomReport, OnlyTheSlotsOfTheStayAreUsedAndASeatCountsOnceInEach) {
  open(8, 23);
  use_.add(order(State::completed, 1, 9, 14, at(9, 20), at(10, 10)));
  EXPECT_EQ(day().used_seat_slots, 2);
  use_.add(order(State::completed, 1, 10, 12, at(10, 15), at(12)));
  EXPECT_EQ(day().used_seat_slots, 3);
  // It is half past eight, so the last two of these have not begun.
  use_.add(order(State::checked_in, 2, 19, 23, at(19)));
  EXPECT_EQ(day().used_seat_slots, 5);
}

TEST_F(RoomReport, BlockedSeatsAndCancelledSlotsAreNotOpen) {
  EXPECT_EQ(day().utilisation_percent(), std::nullopt);
  msg::Showing cancelled = slot(10);
  cancelled.cancelled_at = at(7);
  use_.add(cancelled);
  use_.add(slot(9, 3));
  EXPECT_EQ(day().slots, 1);
  EXPECT_EQ(day().open_seat_slots, 197);
}

TEST_F(RoomReport, ANightIsOneBookingWhoseSlotsCountOnBothDays) {
  open(22, 27);
  use_.add(order(State::completed, 1, 23, 26, at(23), at(26)));
  const RoomFigures next = use_.on("2027-01-16");
  EXPECT_EQ(day().bookings, 1);
  EXPECT_EQ(day().used_seat_slots, 1);
  EXPECT_EQ(next.bookings, 0);
  EXPECT_EQ(next.used_seat_slots, 2);
}

}  // namespace
}  // namespace usher::api
