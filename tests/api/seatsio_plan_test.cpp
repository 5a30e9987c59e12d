#include <fmt/format.h>

#include "tests/api/plan_reading.hpp"

namespace usher::api {
namespace {

constexpr std::string_view kSeatsioRow = R"({"label": "A", "seats": [
    {"x": 10, "y": 5, "label": "1", "categoryKey": 1, "categoryLabel": "Stale"},
    {"x": 30, "y": 5, "label": "2", "categoryKey": 1, "accessible": true}]})";

std::string seatsio_chart(std::string_view drawing) {
  return fmt::format(R"({{"categories": {{"list": [{{"key": 1, "label": "Gold"}}]}}, {}}})",
                     drawing);
}

TEST(SeatsioPlan, RowsAreasAndTheFocalPointAreRead) {
  const msg::ImportPlan plan = plan_of(seatsio_chart(fmt::format(
      R"("subChart": {{"rows": [{}], "focalPoint": {{"x": 20, "y": -9}},
          "generalAdmissionAreas": [{{"label": "Pit", "capacity": 80, "categoryKey": 1}}]}})",
      kSeatsioRow)));
  EXPECT_THAT(plan.seats,
              ::testing::ElementsAre(
                  msg::Seat{"A-1", "", "A", "1", "Gold", msg::SeatKind::standard, 10, 5, true},
                  msg::Seat{"A-2", "", "A", "2", "Gold", msg::SeatKind::accessible, 30, 5}));
  EXPECT_THAT(plan.areas, ::testing::ElementsAre(msg::Area{"Pit", "Gold", 80}));
  EXPECT_EQ(plan.focus, (msg::Point{20, -9}));
}

TEST(SeatsioPlan, ASectionStartsAtItsCornerAndAFloorBehindTheOneBefore) {
  const auto floor = [](std::string_view section) {
    return fmt::format(R"({{"sections": [{{"label": "{}", "topLeft": {{"x": 100, "y": 200}},
        "subChart": {{"rows": [{}]}}}}]}})",
                       section, kSeatsioRow);
  };
  const msg::ImportPlan plan = plan_of(
      seatsio_chart(fmt::format(R"("subChartFloors": [{}, {}])", floor("Low"), floor("Up"))));
  EXPECT_EQ(plan.seats.at(0).id, "Low-A-1");
  EXPECT_EQ(std::pair(plan.seats.at(0).x, plan.seats.at(0).y), std::pair(110.F, 205.F));
  EXPECT_EQ(plan.seats.at(2).id, "Up-A-1");
  EXPECT_GT(plan.seats.at(2).y, plan.seats.at(0).y);
}

TEST(SeatsioPlan, ABoothOrATableThatIsBookedWholeIsOneSeat) {
  EXPECT_EQ(seating_of(seatsio_chart(fmt::format(
                R"("subChart": {{"booths": [{{"label": "B1", "center": {{"x": 0, "y": 0}}}}],
                    "tables": [{}, {{"label": "T2", "bookAsAWhole": true, "center": {{"x": 9, "y": 9}},
                                     "seats": [{{"label": "1"}}, {{"label": "2"}}]}}]}})",
                kSeatsioRow))),
            "A-1+A-2 T2 B1 ");
}

TEST(SeatsioPlan, WhatCannotBeSoldIsRefusedWithItsPath) {
  expect_refusals({
      {R"({"subChart": {"focalPoint": {"x": "n/a"}}})", "subChart: focalPoint must have numbers"},
      {R"({"subChart": {"rows": [{"label": "?"}]}})", "subChart.rows[0]: this has no label"},
      {R"({"subChart": {"generalAdmissionAreas": [{"label": "Pit"}]}})",
       "subChart.generalAdmissionAreas[0]: the area needs a capacity"},
  });
}

}  // namespace
}  // namespace usher::api
