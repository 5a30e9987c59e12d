// What the tests of the plan readers share.
#pragma once

#include <gmock/gmock.h>

#include "api/plans/plan_file.hpp"

namespace usher::api {

inline msg::ImportPlan plan_of(std::string_view text, const PlanFileOptions& options = {}) {
  const Result<PlanFile> file = read_plan_file(text, options);
  if (file) return file->plan;
  ADD_FAILURE() << file.error().message << '\n' << text;
  return {};
}

// The ids, with '+' between neighbours.
inline std::string seating_of(std::string_view text, const PlanFileOptions& options = {}) {
  std::string ids;
  for (const msg::Seat& seat : plan_of(text, options).seats)
    ids += seat.id + (seat.joins_next ? "+" : " ");
  return ids;
}

inline std::string refusal_of(std::string_view text, const PlanFileOptions& options = {}) {
  const Result<PlanFile> file = read_plan_file(text, options);
  return file ? "accepted" : file.error().message;
}

inline std::vector<std::string> warnings_of(std::string_view text,
                                            const PlanFileOptions& options = {}) {
  const Result<PlanFile> file = read_plan_file(text, options);
  return file ? file->warnings : std::vector{"refused: " + file.error().message};
}

// Each case is a file, and how its error starts after the file's name.
inline void expect_refusals(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(refusal_of(text, {.name = "hall"}), ::testing::StartsWith("hall " + message))
        << text;
  }
}

}  // namespace usher::api
