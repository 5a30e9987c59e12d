// Study rooms, with the real executable. It runs in UTC, and the rooms do not.

#include "tests/cli/sale.hpp"

namespace usher::cli {
namespace {

using ::testing::ContainsRegex;
using ::testing::Not;

class Rooms : public Sale {
 protected:
  static std::string slots(const std::string& flags) {
    return "slots create library --plan hall " + flags;
  }
  static std::string book(const std::string& from, const std::string& to,
                          const std::string& rest = "--buyer li --seats A-1") {
    return "book --room library --from " + from + " --to " + to + " " + rest;
  }
  static json::value array(std::string_view text) { return json::parse(text); }

  const std::string week_ =
      slots("--from 2999-01-14 --days 7 --hours 07:00-12:00 --every 1h --zone Asia/Shanghai");
};

TEST_F(Rooms, MakingSlotsAgainAddsOnlyTheMissingOnes) {
  const json::object made = usher(week_ + " --closed sun,2999-01-15");
  EXPECT_EQ(made.at("added"), 25);
  EXPECT_EQ(made.at("showings").at(0).at("name"), "library/2999-01-14/07:00");
  EXPECT_EQ(made.at("showings").at(0).at("starts_at"), "2999-01-13T23:00:00.000Z");
  usher("showing update library/2999-01-14/11:00 --ends 2999-01-14T12:30");
  EXPECT_EQ(
      usher("slots cancel library --from 2999-01-14T08:00 --to 2999-01-14T10:00").at("cancelled"),
      array(R"([{"name":"library/2999-01-14/08:00"},{"name":"library/2999-01-14/09:00"}])"));
  // This one waits until the slot is wound up.
  usher("showing cancel library/2999-01-14/08:00");
  const json::object archived = usher("showing archive --room library --to 2999-01-14T09:00");
  EXPECT_EQ(archived.at("archived").as_array().size(), 1);

  const json::object again = usher(week_);
  EXPECT_EQ(again.at("added"), 10);
  EXPECT_EQ(again.at("existing"), 23);
  EXPECT_EQ(again.at("closed").as_array().size(), 2);
  EXPECT_EQ(again.at("warnings").as_array().size(), 1);
  EXPECT_THAT(id_of(usher(week_ + " --reopen", 1), "message"), HasSubstr("archived"));
  for (const char* hours : {"06:30-07:30 --every 1h", "07:00-09:00 --every 2h"}) {
    const json::object clash = usher(
        slots("--from 2999-01-13 --days 2 --zone Asia/Shanghai --hours " + std::string(hours)), 1);
    EXPECT_EQ(clash.at("status"), "hall_clash");
    EXPECT_EQ(clash.at("showing"), "library/2999-01-14/07:00");
  }
  const json::value room = usher("slots rooms").at("rooms").at(0);
  EXPECT_EQ(room.at("first_date"), "2999-01-14");
  EXPECT_EQ(room.at("last_date"), "2999-01-20");
  EXPECT_EQ(usher("showing list --room library --date 2999-01-15").at("showings").as_array().size(),
            5);
  EXPECT_EQ(usher("showing list --no-slots").at("showings").as_array().size(), 1);
  EXPECT_THAT(text("showing show gala"), Not(HasSubstr("archive")));
}

TEST_F(Rooms, ACancelledDayStaysClosedUntilItIsReopened) {
  const std::string day = slots("--from 2999-01-15 --days 1 --zone UTC --every 2h --hours ");
  const std::string evening = book("2999-01-15T20:00", "2999-01-15T24:00");
  usher(day + "20:00-24:00");
  const std::string order = id_of(usher(evening), "order");
  usher("slots cancel library --from 2999-01-15 --to 2999-01-15T24:00");
  EXPECT_TRUE(usher("showing archive --room library").at("archived").as_array().empty());
  EXPECT_THAT(id_of(usher(day + "20:00-24:00", 1), "message"), HasSubstr("--reopen"));
  const json::object longer = usher(day + "18:00-24:00");
  EXPECT_EQ(longer.at("existing"), 0);
  EXPECT_EQ(longer.at("showings").as_array().size(), 1);
  EXPECT_EQ(refusal(evening), "unknown_showing");

  usher(day + "21:00-23:00");
  EXPECT_EQ(refusal(day + "18:00-24:00 --reopen"), "hall_clash");
  usher("showing cancel library/2999-01-15/21:00");
  EXPECT_THAT(text(day + "18:00-24:00 --reopen"), HasSubstr("reopened  2\nexisting  1\n"));
  EXPECT_EQ(usher(day + "18:00-24:00 --reopen").at("reopened"), 0);
  EXPECT_EQ(usher(evening).at("items").as_array().size(), 2);
  EXPECT_EQ(usher("order " + order).at("state"), "refunded");
}

TEST_F(Rooms, ADayOpensAtOnceByTheRoomsClockHoweverItWasMade) {
  // The clocks go back on 27 October.
  const auto make = [&](const std::string& date, const char* hours) {
    return usher(slots("--days 1 --every 1h --zone Europe/Berlin --ahead 7d --from " + date +
                       " --hours " + hours));
  };
  const auto opening = [&](const std::string& slot) {
    return id_of(usher("showing show library/" + slot), "opens_at");
  };
  make("2999-10-29", "08:00-12:00");
  make("2999-10-29", "13:00-17:00");
  EXPECT_EQ(opening("2999-10-29/16:00"), "2999-10-22T06:00:00.000Z");

  make("2999-10-30", "13:00-17:00");
  usher("showing update library/2999-10-30/15:00 --opens 2999-10-28T12:00Z");
  make("2999-10-30", "08:00-12:00");
  EXPECT_FALSE(make("2999-10-30", "13:00-17:00").contains("warnings"));
  EXPECT_EQ(opening("2999-10-30/16:00"), "2999-10-23T06:00:00.000Z");
  EXPECT_EQ(opening("2999-10-30/15:00"), "2999-10-28T12:00:00.000Z");
}

TEST_F(Rooms, SlotsThatNobodyCouldBookAreNotMade) {
  const std::string day =
      slots("--from 2999-10-27 --days 1 --zone Europe/Berlin --hours 00:00-24:00");
  EXPECT_THAT(id_of(usher(day + " --every 12h", 1), "message"), HasSubstr("time_per_day of 8h"));
  EXPECT_EQ(usher(day + " --every 30m --set time_per_day=24h").at("added"), 50);
}

TEST_F(Rooms, OneCommandBooksAMorningAndOneBlocksADesk) {
  usher(week_ + " --policy cinema --set locks_per_second=none");
  const json::object part = usher(book("2999-01-15T08:30", "2999-01-15T10:00"), 1);
  EXPECT_EQ(part.at("showing"), "library/2999-01-15/08:00");
  EXPECT_THAT(id_of(usher(book("2999-01-15T11:00", "2999-01-16T08:00"), 1), "message"),
              HasSubstr("no slots open from 2999-01-15 12:00 +08:00 to 2999-01-16 07:00 +08:00"));
  EXPECT_EQ(refusal(book("2999-01-15T11:00", "2999-01-15T13:00")), "unknown_showing");

  const std::string morning = book("2999-01-15T08:00", "2999-01-15T03:00Z");
  usher("cancel --buyer li " + id_of(usher(morning), "order"));
  EXPECT_EQ(usher(morning).at("items").as_array().size(), 3);
  EXPECT_EQ(refusal(book("2999-01-15T07:00", "2999-01-15T09:00", "--buyer wu --seats A-1")),
            "seat_taken");
  const json::object blocked =
      usher("block --room library --from 2999-01-15 --to 2999-01-16 --seats A-2");
  EXPECT_EQ(blocked.at("showings").as_array().size(), 10);
  usher("unblock --room library --from 2999-01-15T11:00 --seats A-2");

  const json::value seats = usher("slots show library --date 2999-01-15").at("seats");
  EXPECT_EQ(seats.at(0).at("states"), array(R"(["free","sold","sold","sold","free"])"));
  EXPECT_EQ(seats.at(1).at("states"), array(R"(["blocked","blocked","blocked","blocked","free"])"));
  EXPECT_THAT(text("slots show library --date 2999-01-15"),
              ContainsRegex("A-1 +\\. +# +# +# +\\.\n"));
  EXPECT_EQ(usher("report orders --room library --to 2999-01-15").at("orders").as_array().size(),
            2);
}

TEST_F(Rooms, AVisitAndANoShowAreReportedAlikeBeforeAndAfterArchiving) {
  // It is around noon in the room, and so well inside the first slot.
  const std::string noon = today();
  const std::string date(split(noon, ' ').at(2));
  const std::string first = "library/" + date + "/06:00";
  usher(
      slots("--from " + date + " --days 1 --hours 06:00-22:00 --every 8h --set time_per_day=24h") +
      noon.substr(noon.find(" --zone")) + " --price 5 --currency CNY");
  usher("block --room library --seats A-3");
  EXPECT_EQ(refusal(book(date, date, "--buyer zhao --seats A-1 --free-only")), "price_differs");
  const std::string visit =
      id_of(usher(book(date, date, "--buyer li --seats A-1 --payment wx-1 --amount 10")), "order") +
      " --buyer li";
  EXPECT_EQ(usher("check-in " + visit).at("state"), "checked_in");
  EXPECT_EQ(usher("step-out " + visit).at("state"), "away");
  EXPECT_THAT(text("step-out " + visit), HasSubstr("expires"));
  EXPECT_EQ(usher("check-in " + visit).at("state"), "checked_in");
  EXPECT_EQ(usher("slots show library").at("seats").at(0).at("states"),
            array(R"(["sold","sold"])"));
  EXPECT_EQ(usher("leave " + visit).at("state"), "completed");

  usher("showing update " + first + " --set check_in_after=1ms");
  const std::string absent = id_of(usher("book " + first + " --buyer wu --seats A-1"), "order");
  ASSERT_TRUE(testing::holds_within_a_minute(
      [&] { return usher("order " + absent).at("state") == "no_show"; }));
  EXPECT_THAT(text("events"), HasSubstr("order_no_show"));

  const json::value total = usher("report room library").at("total");
  const auto capacity = usher("showing show " + first).at("capacity").to_number<int>();
  EXPECT_EQ(total.at("bookings"), 2);
  EXPECT_EQ(total.at("arrivals"), 1);
  EXPECT_EQ(total.at("no_shows"), 1);
  EXPECT_EQ(total.at("used_seat_slots"), 1);
  EXPECT_EQ(total.at("open_seat_slots"), 2 * (capacity - 1));
  const json::value sales = usher("report sales --room library").at("totals");
  EXPECT_EQ(sales.at(0).at("takings"), "10.00");
  EXPECT_EQ(sales.at(0).at("sold"), 3);

  usher("showing update " + first + " --ends " + id_of(usher("status"), "now_at"));
  EXPECT_EQ(usher("showing archive --room library").at("archived").at(0).at("name"), first.c_str());
  EXPECT_EQ(usher("report room library").at("total"), total);
  EXPECT_EQ(usher("report sales --room library").at("totals"), sales);
  EXPECT_EQ(usher("slots show library").at("seats").at(0).at("states"), array(R"([null,"free"])"));
  EXPECT_THAT(text("report room library --csv"), HasSubstr(date + ",2,2,1,0,0,1,"));
}

}  // namespace
}  // namespace usher::cli
