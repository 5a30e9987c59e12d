#include <fmt/format.h>
#include <gtest/gtest.h>

#include "client/cpp/plan.hpp"

namespace usher::client {
namespace {

msg::Plan hall_with_odd_ids() {
  msg::Plan plan{.name = "hall"};
  for (const char* number : {"5", "3", "1", "2", "4"}) {
    plan.seats.push_back({fmt::format("A-{}", number), "", "A", number});
  }
  plan.seats.push_back({"f3a9", "Café", "B", "1"});
  plan.seats.push_back({"07c2", "Café", "B", "2"});
  plan.seats.push_back({"box", "", "C", "1"});
  plan.seats.push_back({"BOX", "", "C", "2"});
  plan.seats.push_back({"A-1-2", "", "D", "1"});
  return plan;
}

// The ids that were meant, or the refusal.
std::string seats_typed_as(const std::vector<std::string>& typed) {
  const Plan plan(hall_with_odd_ids());
  const auto seats = plan.indexes(typed);
  if (!seats) return seats.error().message;
  std::string ids;
  for (const std::uint32_t seat : *seats) ids += plan.id(seat) + ' ';
  return ids;
}

TEST(SeatNames, ASeatIsFoundHoweverItIsTyped) {
  EXPECT_EQ(seats_typed_as({"Ａ-１", "a-2", " A–3 "}), "A-1 A-2 A-3 ");
  EXPECT_EQ(seats_typed_as({"A-3，A-2、a-1"}), "A-3 A-2 A-1 ");
  EXPECT_EQ(seats_typed_as({"cafe\u0301-b-1", "Café B 2"}), "f3a9 07c2 ");
}

TEST(SeatNames, AnExactIdWinsAndADoubtIsRefusedWithTheCandidates) {
  EXPECT_EQ(seats_typed_as({"BOX", "ｂｏｘ", "A-1-2"}), "BOX box A-1-2 ");
  EXPECT_EQ(seats_typed_as({"Box"}), "'Box' could be the seat box or BOX: give one of these ids");
}

TEST(SeatNames, ARangeIsTheSeatsOfOneRowWithThoseNumbers) {
  for (const char* range : {"A-1-3", "A-1..A-3", "a-3~1", "A-1 – A-3"}) {
    EXPECT_EQ(seats_typed_as({range}), "A-3 A-1 A-2 ") << range;
  }
  EXPECT_EQ(seats_typed_as({"Café-B-1..2"}), "f3a9 07c2 ");
  EXPECT_EQ(seats_typed_as({"A-1..3", "a-2"}), "seat A-2 is named twice");
}

TEST(SeatNames, ARangeNeedsBothItsEndsInOneRow) {
  for (const char* typed : {"A-1-999999999999", "A-1..box", "A-1..", "", "，"}) {
    EXPECT_EQ(seats_typed_as({typed}), fmt::format("the plan hall has no seat '{}'", typed));
  }
}

}  // namespace
}  // namespace usher::client
