#include <fmt/format.h>

#include "api/json_text.hpp"
#include "tests/api/plan_reading.hpp"

namespace usher::api {
namespace {

using ::testing::HasSubstr;

std::string numbered_lines(std::string_view pattern, int count) {
  std::string text;
  for (int at = 1; at <= count; ++at) text += fmt::format(fmt::runtime(pattern), at);
  return text;
}

TEST(PlanLimits, EveryReaderStopsAtTheSeatThatPassesTheLimit) {
  const std::string pretix = numbered_lines(R"({{"seat_number": {}, "position": {{}}}},)", 4);
  const std::string seatsio = numbered_lines(R"({{"label": {0}, "x": {0}, "y": 0}},)", 4);
  for (const std::string& text : std::vector<std::string>{
           "row,seat\n" + numbered_lines("A,{}\n", 4), "row,seat\nA,1-2\nB,1-2\n", "A: oo\nB: oo\n",
           R"({"zones": [{"rows": [{"seats": [)" + pretix + "]}]}]}",
           R"({"subChart": {"rows": [{"label": "A", "seats": [)" + seatsio + "]}]}}"}) {
    EXPECT_EQ(plan_of(text, {.limits = {4}}).seats.size(), 4);
    EXPECT_THAT(refusal_of(text, {.limits = {3}}), HasSubstr("limit of 3 seats")) << text;
  }
}

TEST(PlanLimits, WhatTheServerWouldRefuseIsRefusedWithItsLimit) {
  expect_refusals({
      {"row,seat\nA,1-3000000\n", "line 2: the plan passes the limit of 250000 seats"},
      {"row,seat\nA,1-99999999999999999999999\n", "line 2: the plan passes the limit of 250000"},
      {"section,capacity\n" + numbered_lines("a{},1\n", 1001),
       "line 1002: the plan passes the limit of 1000 areas"},
      {"row,seat,category\n" + numbered_lines("A,{0},c{0}\n", 1001),
       "line 1002: the plan passes the limit of 1000 categories"},
      {"section,capacity\nfield,100000001\n", "line 2: the plan passes the limit of 100000000"},
      {"row,seat\n" + std::string(65, 'A') + ",1-9\n", "line 2: the name 'AAA"},
  });
}

TEST(PlanLimits, ALineOfEndlessCommasOrSeatsIsNotSplit) {
  for (const std::string& text :
       {std::string(2 << 20, ','), "row,seat\n" + std::string(2 << 20, ','),
        "A: " + std::string(2 << 20, 'o')}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("the line is longer than the limit of 1 MiB"));
  }
  EXPECT_THAT(refusal_of("row,seat\n" + std::string(20'000, ',') + "x"),
              HasSubstr("16384 columns"));
}

TEST(PlanLimits, JsonStopsWhereItWouldOutgrowItsMemory) {
  const std::string zeros = "[" + numbered_lines("0,", 100'000) + "0]";
  EXPECT_EQ(parse_json(zeros, {}, 1 << 20).error().message,
            "the JSON takes more than the limit of 1 MiB to read");
  EXPECT_EQ(parse_json(zeros, {}, 16 << 20)->as_array().size(), 100'001);
  const std::string seats =
      "[" + numbered_lines(R"({{"n": "é{}", "at": {{"x": 1.5}}}},)", 9999) + "0]";
  EXPECT_TRUE(parse_json(seats, {}, 1 << 20).error().too_large);
  EXPECT_EQ(*parse_json(seats, {}, 16 << 20), *parse_json(seats, {}, 1 << 30));
}

}  // namespace
}  // namespace usher::api
