#include <algorithm>

#include <fmt/format.h>

#include "tests/engine/box_office.hpp"

namespace usher::engine {
namespace {

class Listings : public BoxOffice {
 protected:
  void add(const std::string& name, Duration after, const std::string& title = "",
           const std::string& venue = "") {
    msg::AddShowing request = showing(name);
    request.starts_at += after.count();
    request.title = title;
    request.venue = venue;
    request.hall = name;
    ASSERT_EQ(send(request)->name, name);
  }
  // The listing must end with its first page.
  std::vector<std::string> on_one_page(const msg::ListShowings& request) {
    const auto page = send(request);
    EXPECT_EQ(page->next, "");
    std::vector<std::string> names;
    for (const msg::Showing& each : page->showings) names.push_back(each.name);
    return names;
  }
  // Each as "VENUE ROOM DAY...", with the days of the month.
  std::vector<std::string> rooms(msg::ListRoomDates request) {
    std::vector<std::string> lines;
    request.limit = 1;
    do {
      const auto page = send(request);
      for (const msg::RoomDates& room : page->rooms) {
        lines.push_back(room.venue + " " + room.room);
        for (const msg::RoomDate& day : room.dates) lines.back() += " " + day.date.substr(8);
      }
      request.after = page->next;
    } while (!request.after.empty());
    return lines;
  }
};

TEST_F(Listings, TheFewAreFoundBehindMoreSlotsThanAPageMayLookAt) {
  for (int at = 0; at < 9000; ++at) {
    add(fmt::format("library/2027-01-15/{:02}:{:02}", at / 100, at % 100), 1h, "Library");
  }
  add("attic/2027-01-15/08:00", 2h, "Attic");
  add("swan", 3h, "Swan Lake", "opera");
  EXPECT_THAT(on_one_page({.no_slots = true}), ElementsAre("gala", "swan"));
  EXPECT_THAT(on_one_page({.venue = "opera"}), ElementsAre("swan"));
  EXPECT_THAT(on_one_page({.room = "attic"}), ElementsAre("attic/2027-01-15/08:00"));
  for (const char* typed : {"w", "LA", "n l", "swan lake"}) {
    EXPECT_THAT(on_one_page({.title = typed}), ::testing::Contains("swan")) << typed;
  }
  EXPECT_THAT(on_one_page({.title = "lake swan"}), IsEmpty());
  EXPECT_THAT(on_one_page({.title = "library", .no_slots = true}), IsEmpty());
  EXPECT_THAT(rooms({}), ElementsAre("main attic 15", "main library 15"));
}

TEST_F(Listings, ShowingsThatComeInAnyOrderAndMoveAreListedByStart) {
  constexpr int kCount = 700;
  std::vector<std::string> expected(kCount);
  for (int step = 0; step < kCount; ++step) {
    const int hour = step * 37 % kCount;
    expected[hour] = fmt::format("dune-{}", step);
    add(expected[hour], std::chrono::hours(hour), "Dune");
  }
  EXPECT_EQ(on_one_page({.limit = 1000, .title = "dune"}), expected);

  const std::int64_t later = showing("").starts_at + Duration(1000h).count();
  for (int at = 0; at < 300; ++at) {
    ASSERT_EQ(send(msg::UpdateShowing{.showing = expected[at],
                                      .starts_at = later + at,
                                      .ends_at = later + Duration(2h).count()})
                  .status,
              Status::ok);
  }
  std::ranges::rotate(expected, expected.begin() + 300);
  EXPECT_EQ(on_one_page({.limit = 1000, .title = "dune"}), expected);
}

TEST_F(Listings, ASearchFollowsANewTitle) {
  add("film", 1h, "Dune");
  send(msg::UpdateShowing{.showing = "film", .title = "Arrival"});
  EXPECT_THAT(on_one_page({.title = "dune"}), IsEmpty());
  EXPECT_THAT(on_one_page({.title = "rival"}), ElementsAre("film"));
}

TEST_F(Listings, ARoomHasItsFirstDatesAndItsLastButNoCancelledOnes) {
  for (int day = 10; day < 20; ++day) {
    for (const char* time : {"08:00", "09:00"}) {
      add(fmt::format("library/2027-01-{}/{}", day, time), std::chrono::days(day));
    }
  }
  add("attic/2027-01-11/08:00", 1h, "", "school");
  add("AC/DC/live", 1h);
  EXPECT_THAT(rooms({}), ElementsAre("main library 10 11 12 19", "school attic 11"));
  EXPECT_THAT(rooms({.venue = "school"}), ElementsAre("school attic 11"));
  EXPECT_THAT(rooms({.from_date = "2027-01-18"}), ElementsAre("main library 18 19"));
  EXPECT_EQ(send(msg::ListRoomDates{.from_date = "today"}).status, Status::invalid_request);

  for (const char* slot : {"library/2027-01-10/08:00", "library/2027-01-19/08:00",
                           "library/2027-01-19/09:00", "attic/2027-01-11/08:00"}) {
    send(msg::CancelShowing{slot});
  }
  wait(1s);
  EXPECT_THAT(rooms({}), ElementsAre("main library 10 11 12 18"));
  send(msg::ReopenShowing{"attic/2027-01-11/08:00"});
  EXPECT_THAT(rooms({.venue = "school"}), ElementsAre("school attic 11"));
}

}  // namespace
}  // namespace usher::engine
