// Tables as venues keep them: floors, ranges, desks and headers of their own.

#include "tests/api/plan_reading.hpp"

namespace usher::api {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST(TablePlan, ARowOfOneNameOnTwoFloorsIsTwoRows) {
  const std::string text =
      "level,section,row,seat\nstalls,mid,A,1\nstalls,mid,A,2\nbalcony,mid,A,3\nbalcony,mid,A,4\n";
  EXPECT_EQ(seating_of(text), "stalls mid-A-1+stalls mid-A-2 balcony mid-A-3+balcony mid-A-4 ");
  EXPECT_THAT(warnings_of(text), IsEmpty());
}

TEST(TablePlan, AFloorThatPartsNoRowLeavesTheIdsAlone) {
  EXPECT_EQ(seating_of("floor,row,seat\n1,A,1\n2,B,1\n"), "A-1 B-1 ");
}

TEST(TablePlan, ALevelThatMayBeAPriceIsQueried) {
  const std::string text = "level,row,seat\ngold,A,1\nsilver,A,2\n";
  EXPECT_THAT(warnings_of(text), ElementsAre(HasSubstr("--column category=level")));
  EXPECT_EQ(seating_of(text, {.strict = true, .columns = {{"category", "level"}}}), "A-1+A-2 ");
}

TEST(TablePlan, AnUnknownColumnThatPartsARowIsNeverIgnoredInSilence) {
  const std::string text = "wing,row,seat\neast,A,1\neast,A,2\nwest,A,3\n";
  EXPECT_THAT(warnings_of(text), ElementsAre(HasSubstr("--column floor='wing'")));
  EXPECT_EQ(seating_of(text, {.strict = true, .columns = {{"floor", "wing"}}}),
            "east-A-1+east-A-2 west-A-3 ");
  EXPECT_THAT(warnings_of(text, {.columns = {{"ignore", "Wing"}}}), IsEmpty());
  EXPECT_THAT(refusal_of("wing,row,seat\neast,A,1\nwest,A,1\n"), HasSubstr("--column floor="));
}

TEST(TablePlan, CodesNotesAndThePricesOfCategoriesPartNoRow) {
  EXPECT_THAT(warnings_of("row,seat,category,price,barcode,note\n"
                          "A,1,a,10,71,draughty\nA,2,a,10,72,\nA,3,b,20,73,\n"),
              IsEmpty());
}

TEST(TablePlan, ARangeIsAllItsSeats) {
  EXPECT_EQ(plan_of("section,row,seat\nHall,A,1-12\nHall,B,1–14\nHall,C,14..1\n").seats.size(), 40);
  EXPECT_EQ(seating_of("row,seats,aisle_after\nA,08-10,yes\nA,11-12\nB,\"R1-R2, R5\"\n"),
            "A-08+A-09+A-10 A-11+A-12 B-R1+B-R2 B-R5 ");
}

TEST(TablePlan, NamesWithHyphensAreNoRanges) {
  EXPECT_EQ(seating_of("row,seat\nT,3-1\nT,3-2\nU,4-9\n"), "T-3-1+T-3-2 U-4-9 ");
  EXPECT_EQ(seating_of("row,seat\nA,'1-12\n"), "A-1-12 ");
  EXPECT_EQ(seating_of("id,row,seat\nsofa,A,1-2\n"), "sofa ");
}

TEST(TablePlan, WhatMayOrMayNotBeARangeIsRefused) {
  expect_refusals({
      {"id,row,seat\nfront,A,1-12\n", "line 2: '1-12' could be one seat or several"},
      {"row,seat\nA,1-11 odd\n", "line 2: '1-11 odd' could be one seat or several"},
      {"row,seat\nA,1-12\nA,1-14\n", "line 3: seat A-1 is already on line 2"},
      {"row,seat\nA,1 2 3\n", "line 2: '1 2 3' could be one seat or several"},
      {"row,seat\nA,1/2/3\n", "line 2: '1/2/3' could be one seat or several"},
      {"row,seat\nA-C,1-4\n", "line 2: 'A-C' could be one row or several"},
      {"row,seat\n1..3,1-4\n", "line 2: '1..3' could be one row or several"},
      {"row,seat\n\"A,B\",1-4\n", "line 2: 'A,B' could be one row or several"},
      {"row,seats\nA,12\nB,14\n", "line 1: the column 'seats' could count"},
      {"row,seat,capacity\nA,1-12,10\n", "line 2: '1-12' is 12 seats"},
  });
}

TEST(TablePlan, SeatsThatMayHaveBeenLostOrMovedAreWarnedOf) {
  EXPECT_THAT(warnings_of("row,seat,to\nA,1,12\nB,1,14\n"),
              ElementsAre(HasSubstr("the numbers under 'to' are ignored")));
  EXPECT_THAT(warnings_of("row,seat\nA,1\nA,2\nA,Seat 3\nA,4\n"),
              ElementsAre(HasSubstr("line 4: the seat 'Seat 3' is not numbered like the others")));
  EXPECT_THAT(warnings_of("row,seat,price\nA,1,12\nA,2,12\nA,W1,12\nB,Box 1,9\n"), ElementsAre());
}

TEST(TablePlan, AQuotedCommaStaysInItsCellUnderAHeaderOfWideOnes) {
  EXPECT_EQ(seating_of("row，seat\nA，\"1-2, 7\"\n"), "A-1+A-2 A-7 ");
}

TEST(TablePlan, SidesThatMeetAtBothEndsInOneSectionMeetNowhere) {
  const std::string text = "row,seat\n1,\"2, 4, 3, 1\"\n2,\"3, 1, 2, 4\"\n";
  EXPECT_EQ(seating_of(text), "1-2+1-4 1-3+1-1 2-3+2-1 2-2+2-4 ");
  EXPECT_THAT(warnings_of(text), ElementsAre(HasSubstr("list each row from wall to wall")));
}

TEST(TablePlan, HeadersAndKindsAreReadInTheirUsualForms) {
  EXPECT_EQ(seating_of("seat_id,seat_row,seat_number\nA1,A,1\nA2,A,2\n"), "A1+A2 ");
  EXPECT_EQ(plan_of("区域名称,排号,座位,座位类型\n东,1,1,普通座位\n西,1,2,轮椅席\n"),
            plan_of("section,row,seat,kind\n东,1,1,\n西,1,2,accessible\n"));
  EXPECT_EQ(seating_of("排，座\n1，1\n1,2\n\"a，b\"，3\n"), "1-1+1-2 a，b-3 ");
  EXPECT_EQ(seating_of("排,座\n1，1\n1,2\n"), "1-1+1-2 ");
}

TEST(TablePlan, ALineThatOnlyRulesTheTableIsNoSeat) {
  EXPECT_EQ(seating_of("| row | seat |\n|---|--:|\n| A | 1 |\n"), "A-1 ");
}

TEST(TablePlan, AHeaderThatNobodyForesawIsNamedAsTheRefusalSuggests) {
  const std::string text = "Nagyterem\nSor;Szék\nA;1\n";
  EXPECT_EQ(
      refusal_of(text),
      "plan has no header that names the columns row and seat: line 2 has 'Sor', 'Szék'. Add a "
      "header, or say which is which with --column row=HEADER --column seat=HEADER");
  EXPECT_EQ(seating_of(text, {.columns = {{"row", "sor"}, {"seat", "Szék"}}}), "A-1 ");
  EXPECT_THAT(refusal_of(text, {.columns = {{"row", "Sor"}, {"seat", "Hely"}}}),
              HasSubstr("has no header 'Hely'"));
  EXPECT_THAT(refusal_of(text, {.columns = {{"rwo", "Sor"}}}), HasSubstr("--column rwo: give"));
}

TEST(TablePlan, DesksNeedNoRows) {
  const msg::ImportPlan plan = plan_of("id,area\nD1,Quiet\nD2,Quiet\nD3,Talk\n");
  EXPECT_THAT(plan.seats.at(2), ::testing::FieldsAre("D3", "Talk", "", "D3", "standard",
                                                     msg::SeatKind::standard, 0, 2, false));
  EXPECT_EQ(seating_of("desk,zone\n1,Quiet\n2,Quiet\n9,Quiet\n"), "Quiet-1+Quiet-2 Quiet-9 ");
  EXPECT_EQ(seating_of("id,area\nwindow,Quiet\ndoor,Quiet\n"), "window door ");
  EXPECT_EQ(seating_of("id,x,y\na,0,0\nc,0,1\nb,1,0\nd,1,1\n"), "a+b c+d ");
}

}  // namespace
}  // namespace usher::api
