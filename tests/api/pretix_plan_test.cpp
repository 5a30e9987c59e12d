#include <fmt/format.h>

#include "tests/api/plan_reading.hpp"

namespace usher::api {
namespace {

// A seat's guid is its number.
std::string pretix_row(std::string_view name, int y, const std::vector<std::pair<int, int>>& xs) {
  std::vector<std::string> seats;
  seats.reserve(xs.size());
  for (const auto& [number, x] : xs) {
    seats.push_back(fmt::format(
        R"({{"seat_guid": "{0}", "seat_number": {0}, "position": {{"x": {1}, "y": 0}}, "category": "c"}})",
        number, x));
  }
  return fmt::format(R"({{"row_number": "{}", "position": {{"x": 5, "y": {}}}, "seats": [{}]}})",
                     name, y, fmt::join(seats, ","));
}

std::string pretix_hall(const std::vector<std::string>& rows, std::string_view shapes = "") {
  return fmt::format(R"({{"name": "x", "zones": [{{"name": "Empty", "rows": []}},
      {{"name": "Hall", "position": {{"x": 100, "y": 200}}, "areas": [{}], "rows": [{}]}}]}})",
                     shapes, fmt::join(rows, ","));
}

TEST(PretixPlan, ASeatsPlaceIsTheSumOfThreePositions) {
  EXPECT_THAT(plan_of(pretix_hall({pretix_row("A", 7, {{1, 30}})})).seats,
              ::testing::ElementsAre(
                  msg::Seat{"1", "Hall", "A", "1", "c", msg::SeatKind::standard, 135, 207}));
}

TEST(PretixPlan, ARowCutIntoPiecesIsJoinedAgainButNotAcrossAnAisle) {
  EXPECT_EQ(seating_of(pretix_hall({pretix_row("A", 0, {{6, 180}, {5, 150}}),
                                    pretix_row("A", 0, {{1, 0}, {2, 30}}),
                                    pretix_row("A", 0, {{3, 60}, {4, 90}})})),
            "1+2+3+4 5+6 ");
}

TEST(PretixPlan, RowsThatOnlyShareANameStayApart) {
  for (const int behind : {10, 25, 30, 300}) {
    EXPECT_EQ(seating_of(pretix_hall({pretix_row("A", 0, {{1, 0}, {2, 30}, {3, 60}}),
                                      pretix_row("A", behind, {{4, 0}, {5, 30}, {6, 60}})})),
              "1+2+3 4+5+6 ")
        << behind;
  }
}

TEST(PretixPlan, TheFrontRowIsTheOneAtTheStage) {
  const std::vector rows{pretix_row("A", 0, {{1, 0}, {2, 30}}),
                         pretix_row("B", 50, {{3, 0}, {4, 30}})};
  const auto focus_with = [&](std::string_view label) {
    return plan_of(pretix_hall(rows, fmt::format(R"({{"position": {{"x": 0, "y": 90}},
        "rectangle": {{"width": 40, "height": 10}}, "text": {{"text": "{}"}}}})",
                                                 label)))
        .focus;
  };
  EXPECT_EQ(focus_with("BÜHNE"), (msg::Point{120, 250}));
  EXPECT_EQ(focus_with("Backstage"), (msg::Point{120, 200}));
}

TEST(PretixPlan, ARepeatedGuidGetsAnIdOfItsOwnAndAWarningOrARefusal) {
  const std::string text = pretix_hall(
      {pretix_row("A", 0, {{1, 0}}), pretix_row("B", 9, {{1, 0}}), pretix_row("C", 18, {{1, 0}})},
      R"({"text": "Stage"})");
  EXPECT_EQ(seating_of(text), "1 Hall-1 Hall-1~2 ");
  const auto names_it = ::testing::StartsWith("plan zones[1].rows[1].seats[0]: the seat_guid '1'");
  EXPECT_THAT(read_plan_file(text)->warnings, ::testing::ElementsAre(names_it));
  EXPECT_THAT(read_plan_file(text, {.strict = true}).error().message, names_it);
}

TEST(PretixPlan, AScreenIsKnownInOtherLanguagesAndWithoutOneTheFrontIsSaidToBeAGuess) {
  const std::vector rows{pretix_row("B", 50, {{3, 0}, {4, 30}}),
                         pretix_row("A", 0, {{1, 0}, {2, 30}}), pretix_row("1", 90, {{5, 30}})};
  const std::string italian = pretix_hall(rows, R"({"text": {"text": "SCHERMO"}})");
  EXPECT_EQ(plan_of(italian).focus, (msg::Point{120, 200}));
  EXPECT_THAT(warnings_of(italian), ::testing::IsEmpty());
  EXPECT_EQ(plan_of(pretix_hall(rows)).focus, (msg::Point{120, 250}));
  EXPECT_THAT(warnings_of(pretix_hall(rows)),
              ::testing::ElementsAre(::testing::HasSubstr("the front is a guess")));
  EXPECT_THAT(warnings_of(pretix_hall(rows), {.focus = msg::Point{}}), ::testing::IsEmpty());
}

TEST(PretixPlan, ALabelWithoutAnOutlineIsWhereItsOwnPositionPutsIt) {
  const std::string text = pretix_hall(
      {pretix_row("A", 0, {{1, 0}, {2, 30}}), pretix_row("B", 50, {{3, 0}, {4, 30}})},
      R"({"shape": "text", "text": {"text": "Stage", "position": {"x": 20, "y": 99}}})");
  EXPECT_EQ(plan_of(text).focus, (msg::Point{120, 250}));
}

TEST(PretixPlan, ZonesWithoutNamesStayApart) {
  const msg::ImportPlan plan =
      plan_of(fmt::format(R"({{"zones": [{{"rows": [{}]}}, {{"rows": [{}]}}]}})",
                          pretix_row("A", 0, {{1, 0}}), pretix_row("A", 0, {{2, 30}})));
  EXPECT_EQ(plan.seats.at(0).section, "Zone 1");
  EXPECT_EQ(plan.seats.at(1).section, "Zone 2");
  EXPECT_FALSE(plan.seats.at(0).joins_next);
}

TEST(PretixPlan, ACommaInAGuidBecomesAHyphen) {
  const std::string text = R"({"zones": [{"rows": [{"row_number": "A", "seats": [
      {"seat_guid": "Box,1", "seat_number": "1", "position": {}}]}]}]})";
  EXPECT_EQ(seating_of(text), "Box-1 ");
  EXPECT_THAT(warnings_of(text),
              ::testing::ElementsAre(::testing::HasSubstr("'Box,1' is 'Box-1'")));
}

TEST(PretixPlan, OneOfAListingIsPickedByName) {
  const auto entry = [](int id, std::string_view name) {
    return fmt::format(R"({{"id": {}, "name": "{}", "layout": {}}})", id, name,
                       pretix_hall({pretix_row("A", 0, {{id, 0}})}));
  };
  const std::string listing =
      fmt::format(R"({{"count": 3, "results": [{}, {}, {}]}})", entry(1, "Großer Saal"),
                  entry(2, "Tent"), entry(3, "Tent"));
  EXPECT_EQ(refusal_of(listing),
            "plan has the plans 'Großer Saal', 'Tent #2', 'Tent #3': choose one with --pick NAME");
  EXPECT_EQ(seating_of(listing, {.pick = "GROSSER SAAL"}), "1 ");
  EXPECT_EQ(seating_of(listing, {.pick = "Tent #3"}), "3 ");
  EXPECT_THAT(refusal_of(listing, {.pick = "Tent"}), ::testing::HasSubstr("name exactly one"));
  EXPECT_EQ(seating_of(fmt::format(R"({{"results": [{}]}})", entry(7, "Only"))), "7 ");
}

TEST(PretixPlan, AnErrorNamesTheLineOrThePath) {
  expect_refusals({
      {"{\n\"zones\": [\n}", "line 3: this is not valid JSON"},
      {"[1]", "is JSON, but has no 'zones'"},
      {R"({"zones": [{"position": {"x": null}}]})", "zones[0]: the position must"},
      {R"({"zones": []})", "has no seats"},
      {R"({"zones": [{"rows": 3}]})", "zones[0].rows: this must be an array"},
      {R"({"zones": [{"position": {"x": "left"}}]})", "zones[0]: the position must"},
      {R"({"zones": [{"rows": [{"seats": [{"seat_number": "1"}]}]}]})",
       "zones[0].rows[0].seats[0]: the seat has no position"},
  });
}

}  // namespace
}  // namespace usher::api
