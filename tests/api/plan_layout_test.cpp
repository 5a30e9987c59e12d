// Order, neighbours, positions and the focus, as the importer works them out.

#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "base/random.hpp"
#include "base/split.hpp"
#include "tests/api/plan_reading.hpp"

namespace usher::api {
namespace {

std::string seating_of_numbers(std::string_view numbers) {
  std::string csv = "row,seat,id\n";
  for (const std::string_view number : split(numbers, ' '))
    csv += fmt::format("A,{0},{0}\n", number);
  return seating_of(csv);
}

TEST(Neighbours, AnAisleAGapOrARowsEndPartsSeats) {
  EXPECT_EQ(seating_of("row,seat,aisle_after\nA,1,\nA,2,yes\nA,3,\nA,5,\nA,6,\nB,7,"),
            "A-1+A-2 A-3 A-5+A-6 B-7 ");
}

TEST(Neighbours, SeatsAreGatheredIntoRowsAndSortedAsNumbers) {
  EXPECT_EQ(seating_of("section,row,seat,id\nS,A,10,\nT,A,1,box\nS,B,1,\nS,A,9,\n"),
            "S-A-9+S-A-10 S-B-1 box ");
  EXPECT_EQ(seating_of("row,seat\n1,1\n10,1\n2,1\n"), "1-1 2-1 10-1 ");
  EXPECT_EQ(seating_of_numbers("R10 R12 R9 R12a"), "R9+R10 R12+R12a ");
  EXPECT_EQ(seating_of_numbers("window middle door"), "window+middle+door ");
}

TEST(Neighbours, OddAndEvenSidesCountInTwos) {
  EXPECT_EQ(seating_of_numbers("1 3 5 9"), "1+3+5 9 ");
  EXPECT_EQ(seating_of_numbers("5 3 1 2 4 6"), "5+3+1+2+4+6 ");
  EXPECT_EQ(seating_of_numbers("1 3 5 6 4 2"), "1+3+5+6+4+2 ");
  EXPECT_EQ(seating_of_numbers("1 3 5 2 4 6"), "1+3+5 2+4+6 ");
  EXPECT_EQ(seating_of("row,seat\nA,1\nA,2\nB,1\nB,3\n"), "A-1+A-2 B-1 B-3 ");
}

TEST(Neighbours, AisleAfterOverridesEitherWayTowardTheNextNumber) {
  EXPECT_EQ(seating_of("row,seat,aisle_after\nA,12,no\nA,14\nA,15\n"), "A-12+A-14+A-15 ");
  EXPECT_EQ(seating_of("row,seat,aisle_after\nA,5\nA,3,yes\nA,1,yes\nA,2\nA,4\n"),
            "A-5 A-3+A-1 A-2+A-4 ");
  EXPECT_EQ(seating_of("row,seat,x,y,aisle_after\nA,4,0,0\nA,3,3,0,no\nA,2,4,0\nA,1,5,0,yes\n"),
            "A-1 A-2+A-3+A-4 ");
}

TEST(Neighbours, PositionsShowTheAislesOfAShuffledRowOfAnyShapeAndDirection) {
  SeededRandom random(7);
  // The numbers do not give the order.
  const std::vector<int> numbers{1, 9, 4, 7, 2, 8, 3, 6, 5, 10};
  const std::vector<double> distances{0, 1, 2, 4, 5, 6, 7, 8.6, 9.6, 10.6};
  for (const double bend : {0.0, 0.05, -0.2, 0.45}) {
    for (int degrees = 0; degrees < 360; degrees += 45) {
      std::vector<std::string> lines;
      for (std::size_t at = 0; at < numbers.size(); ++at) {
        const double along = bend == 0 ? distances[at] : std::sin(distances[at] * bend) / bend;
        const double aside = bend == 0 ? 0 : std::cos(distances[at] * bend) / bend;
        const double turn = degrees * std::numbers::pi / 180;
        lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(random.below(at + 1)),
                     fmt::format("A,{0},{0},{1:.2f},{2:.2f}\n", numbers[at],
                                 along * std::cos(turn) - aside * std::sin(turn),
                                 along * std::sin(turn) + aside * std::cos(turn)));
      }
      EXPECT_EQ(seating_of(fmt::format("row,seat,id,x,y\n{}", fmt::join(lines, ""))),
                "1+9+4 7+2+8+3 6+5+10 ")
          << bend << ' ' << degrees;
    }
  }
}

TEST(Neighbours, AShortRowIsJudgedByTheRowsAroundButALongOneMayHaveWiderSeats) {
  EXPECT_EQ(seating_of("row,seat,x,y\nA,1,0,0\nA,2,2,0\nA,3,4,0\nA,4,6,0\nA,5,8,0\n"
                       "B,1,0,2\nB,2,4,2\nC,1,0,4\nC,2,3,4\nC,3,6,4\nC,4,9,4\n"),
            "A-1+A-2+A-3+A-4+A-5 B-1 B-2 C-1+C-2+C-3+C-4 ");
}

TEST(Neighbours, WhereAllPositionsAreTheSameTheNumbersDecide) {
  EXPECT_EQ(seating_of("row,seat,x,y\nA,4,0,0\nA,1,0,0\nA,2,0,0\n"), "A-1+A-2 A-4 ");
}

TEST(Layout, RowsWithoutPositionsAreCentredBehindEachOther) {
  const msg::ImportPlan plan = plan_of("row,seat,aisle_after\nA,1,1\nA,2,\nB,1,\n");
  EXPECT_EQ(plan.seats.at(1).x, 2);
  EXPECT_EQ((msg::Point{plan.seats.at(2).x, plan.seats.at(2).y}), (msg::Point{1, 1}));
  EXPECT_EQ(plan.focus, (msg::Point{1, 0}));
}

TEST(Layout, ASectionWithoutPositionsGoesBehindTheOthersAtTheirScale) {
  const msg::ImportPlan plan = plan_of(
      "section,row,seat,x,y\nS,A,1,0,5\nS,A,2,10,5\nS,A,3,20,5\nS,A,4,30,5\nT,A,1\nT,A,2\n");
  EXPECT_EQ((msg::Point{plan.seats.at(4).x, plan.seats.at(4).y}), (msg::Point{10, 25}));
  EXPECT_EQ(plan.seats.at(5).x, 20);
}

TEST(Layout, TheFocusLiesOnACurvedFrontRow) {
  EXPECT_EQ(plan_of("row,seat,x,y\nA,1,0,0\nA,2,4,3\nA,3,8,0\n").focus, (msg::Point{4, 3}));
}

}  // namespace
}  // namespace usher::api
