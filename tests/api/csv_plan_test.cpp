#include "api/plans/csv_plan.hpp"

#include <gmock/gmock.h>

namespace usher::api {
namespace {

msg::ImportPlan plan_of(std::string_view text) { return *read_csv_plan(text, "hall.csv"); }

// The ids, with '+' between neighbours.
std::string seating_of(std::string_view text) {
  std::string ids;
  for (const msg::Seat& seat : plan_of(text).seats) ids += seat.id + (seat.joins_next ? "+" : " ");
  return ids;
}

TEST(CsvPlan, AnAisleAGapOrARowsEndPartsSeats) {
  EXPECT_EQ(seating_of("row,seat,aisle_after\nA,1,\nA,2,yes\nA,3,no\nA,5,\nA,6,\nB,7,"),
            "A-1+A-2 A-3 A-5+A-6 B-7 ");
}

TEST(CsvPlan, SeatsAreGatheredIntoRowsAndSortedAsNumbers) {
  EXPECT_EQ(seating_of("section,row,seat,id\nS,A,10,\nT,A,1,box\nS,B,1,\nS,A,9,\n"),
            "S-A-9+S-A-10 S-B-1 box ");
}

TEST(CsvPlan, PositionsAndTheFocusFollowTheRowsUnlessGiven) {
  const msg::ImportPlan plain = plan_of("row,seat,aisle_after\nA,1,1\nA,2,\nB,1,\n");
  EXPECT_EQ(plain.seats[1].x, 2);
  EXPECT_EQ(plain.seats[2].y, 1);
  EXPECT_EQ(plain.focus, (msg::Point{1, 0}));
  EXPECT_EQ(plan_of("row,seat,x,y\nA,1,10,-2.5\nA,2,20,-2.5\n").focus, (msg::Point{15, -2.5}));
}

TEST(CsvPlan, ASectionWithACapacityIsAnArea) {
  EXPECT_THAT(plan_of("section,capacity,category\nfloor,200,cheap\n").areas,
              ::testing::ElementsAre(msg::Area{"floor", "cheap", 200}));
}

TEST(CsvPlan, AFileFromASpreadsheetGivesTheSamePlan) {
  EXPECT_EQ(
      plan_of("\xEF\xBB\xBF Seat ,ROW,Aisle After,note,Kind\r\n\r\n\"1\", A ,TRUE,\"a,\r\nb\","
              "Accessible\r\n,,,,\r\n2,A\r\n"),
      plan_of("row,seat,kind,aisle_after\nA,1,accessible,yes\nA,2,,\n"));
}

TEST(CsvPlan, AnErrorNamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"row,seat\r\nA,7\r\n\r\nA,7\r\n", "line 4: seat A-7 is already on line 2"},
      {"row,seat,note\nA,1,\"two\nlines\"\n,2,\n", "line 4: seat 2 has no row"},
      {"section,row,seat\nBox,A,1\nbox.,A,2\n", "line 3: the section 'box.' is written 'Box'"},
      {"row;seat\nA;1\n", "line 1: the header must"},
      {"row,seat,ROW\nA,1,B\n", "line 1: there are two columns named row"},
      {"row,seat\nA,1\nrow,seat\n", "line 3: the header is repeated"},
      {"row,seat\nA,1,5\n", "line 2: there are more cells"},
      {"row,seat\nA,\n", "line 2: give a row and a seat"},
      {"row,seat\nA,\"1\nA,2\n", "line 2: a quote is never closed"},
      {"row,seat\n\xC5\xC5,1\n", "line 2: this is not UTF-8"},
      {"row,seat,kind\nA,1,sofa\n", "line 2: the kind 'sofa'"},
      {"row,seat,x,y\nA,1,nan,0\n", "line 2: x 'nan'"},
      {"row,seat,x,y\nA,1,0,0\nA,2,,\n", "line 3: give x and y for every seat"},
      {"section,capacity\nfloor,1.000\n", "line 2: the capacity '1.000'"},
      {"row,seat\n", "has no seats and no areas"}};
  for (const auto& [text, message] : cases) {
    const auto plan = read_csv_plan(text, "hall.csv");
    ASSERT_FALSE(plan) << text;
    EXPECT_THAT(plan.error().message, ::testing::StartsWith("hall.csv " + message));
  }
}

}  // namespace
}  // namespace usher::api
