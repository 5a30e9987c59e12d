#include "cli/views/hall_drawing.hpp"

#include <gmock/gmock.h>

#include "api/plans/plan_file.hpp"
#include "base/split.hpp"

namespace usher::cli {
namespace {

TEST(HallDrawing, ShowsRowsAislesAndStatesWithoutColour) {
  using enum msg::SeatState;
  const auto plan =
      api::read_plan_file("row,seat,aisle_after,kind\nA,1\nA,2,yes\nA,3,,accessible\n排,1\n排,2\n")
          ->plan;
  const std::vector states{sold, locked, free, free, blocked};
  EXPECT_THAT(draw_hall(plan.seats, states, {}), ::testing::StartsWith("   A  # o   a   1-3\n"
                                                                       "  排    . x     1-2\n"));
  EXPECT_THAT(draw_hall(plan.seats, states, {.colour = true}), ::testing::HasSubstr("\x1b[31m#"));
}

TEST(HallDrawing, RowsNumberedFromTheRightOrStandingUprightKeepTheirAisles) {
  const auto drawn = [](std::string_view file) {
    const auto seats = api::read_plan_file(file)->plan.seats;
    std::vector states(seats.size(), msg::SeatState::free);
    states.front() = msg::SeatState::sold;
    return draw_hall(seats, states, {});
  };
  EXPECT_THAT(drawn("numbering = right-to-left\nA: o ooo\n"),
              ::testing::StartsWith("  A  .   . . #   4-1\n"));
  EXPECT_THAT(drawn("row,seat,x,y\nA,1,0,0\nA,2,0,5\nA,3,0,10\nA,4,0,20\n"),
              ::testing::StartsWith("  A  # . .   .   1-4\n"));
}

TEST(HallDrawing, AStadiumIsScaledToOneScreen) {
  std::vector<msg::Seat> seats;
  std::vector<msg::SeatState> states;
  for (int row = 0; row < 200; ++row) {
    for (int seat = 0; seat < 500; ++seat) {
      seats.push_back({.row = std::to_string(row),
                       .x = static_cast<float>(seat),
                       .y = static_cast<float>(row)});
      states.push_back(row < 50 ? msg::SeatState::sold : msg::SeatState::free);
    }
  }
  const std::string drawing = draw_hall(seats, states, {.columns = 80});
  const std::vector<std::string_view> lines = split(drawing, '\n');
  EXPECT_LT(lines.size(), 40);
  EXPECT_EQ(lines[0], std::string(76, '#'));
  EXPECT_EQ(lines[31], std::string(76, '.'));
}

}  // namespace
}  // namespace usher::cli
