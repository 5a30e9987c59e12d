#include "tests/api/plan_reading.hpp"

namespace usher::api {
namespace {

TEST(GridPlan, ASpaceIsAnAisleAndAMissingSeatKeepsItsNumber) {
  EXPECT_EQ(seating_of("A: oo oxoo  # a pillar\nsection = Box\nnumbering = right-to-left\nA: o_oo"),
            "A-1+A-2 A-3 A-5+A-6 Box-A-1+Box-A-2 Box-A-3 ");
}

TEST(GridPlan, SeatsAreWhereTheyAreDrawnAndMarksGiveKindsAndCategories) {
  EXPECT_EQ(plan_of("# a hall\nmark P = premium, couple\n9:   a\ncategory = cheap\n十: Ppo\n"
                    "area floor = 30\n"),
            plan_of("section,row,seat,category,kind,x,y,capacity\n,9,1,,accessible,1,0\n"
                    ",十,1,premium,couple,0,1\n,十,2,premium,couple,1,1\n,十,3,cheap,,2,1\n"
                    "floor,,,cheap,,,,30\n"));
}

TEST(GridPlan, AScreenUnderTheRowsMakesTheLastOneTheFront) {
  EXPECT_EQ(plan_of("--- screen ---\nA: ooo\nB: ooo\n").focus, (msg::Point{1, 0}));
  EXPECT_EQ(plan_of("A: ooo\nB: ooo\n--- screen ---\n").focus, (msg::Point{1, 1}));
}

TEST(GridPlan, SpacingOutEverySeatGivesAWarning) {
  EXPECT_THAT(read_plan_file("A: o o o\n")->warnings,
              ::testing::ElementsAre(::testing::HasSubstr("a space between seats is an aisle")));
}

TEST(GridPlan, AnErrorNamesTheLineAndTheCause) {
  expect_refusals({
      {"A: oo\nB: o.o\n", "line 2: column 5 has no known mark"},
      {"A: oo\n\nA: o\n", "line 3: seat A-1 is already on line 1"},
      {"A: oo\noo\n", "line 2: write a row like"},
      {"A: cc c\n", "line 1: the couple seat A-3 has no partner"},
      {"Studio\nA: oo\n", "line 1: write a row like"},
      {"Hall: Studio\nline,chair\nA,1\n", "has no header"},
      {"colour = red\n", "line 1: 'colour' is not"},
      {"area floor = 1,200\n", "line 1: write an area like"},
  });
}

}  // namespace
}  // namespace usher::api
