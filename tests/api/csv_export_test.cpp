#include <cmath>

#include <fmt/format.h>

#include "api/plans/plan_file.hpp"
#include "base/random.hpp"
#include "base/split.hpp"
#include "tests/api/plan_reading.hpp"

namespace usher::api {
namespace {

// Nothing in it follows from anything else, so an export that left something to inference would
// fail.
msg::ImportPlan random_plan(Random& random) {
  static const std::vector<std::string> kNames{
      "A",     "a",    "1",   "007",  "1.0",        "1-2",   "=1+1",  "'=x", "'t", "@me",  "a;b",
      "\"q\"", "楼座", "row", "seat", "一楼（左）", "Total", "Mar 3", "#",   "{",  "#N/A", "2-Jan"};
  const auto name = [&] { return kNames[random.below(kNames.size())]; };
  const auto coordinate = [&] {
    const auto digits = static_cast<float>(random.below(2'000'001)) - 1e6F;
    return digits / std::pow(10.0F, static_cast<float>(random.below(12)));
  };
  msg::ImportPlan plan{.focus = msg::Point{coordinate(), coordinate()}};
  for (std::uint64_t runs = random.below(8); runs > 0; --runs) {
    const std::string section = random.below(3) == 0 ? "" : name();
    const std::string row = random.below(9) == 0 ? "" : name();
    const auto kind = static_cast<msg::SeatKind>(random.below(3));
    for (auto left = (1 + random.below(3)) * (kind == msg::SeatKind::couple ? 2 : 1); left-- > 0;) {
      plan.seats.push_back({fmt::format("{}-{}", name(), plan.seats.size()), section, row, name(),
                            name() + ", b", kind, coordinate(), coordinate(), left > 0});
    }
  }
  for (auto areas = random.below(3) + (plan.seats.empty() ? 1 : 0); areas > 0; --areas) {
    plan.areas.push_back({fmt::format("{} {}", name(), areas), name(),
                          static_cast<std::uint32_t>(1 + random.below(5000))});
  }
  return plan;
}

TEST(CsvExport, ARandomPlanReadsBackExactly) {
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    SeededRandom random(seed);
    const msg::ImportPlan plan = random_plan(random);
    const std::string csv = export_csv_plan(plan);
    ASSERT_EQ(plan_of(csv), plan) << "seed " << seed << '\n' << csv;
  }
}

TEST(CsvExport, AFormulaIsWrittenAsText) {
  EXPECT_THAT(export_csv_plan(plan_of("row,seat\n=A1,'1-2\n")),
              ::testing::HasSubstr("\n,'=A1,'1-2,'=A1-1-2,standard,"));
}

TEST(CsvExport, TheSheetCanBeSortedAndMended) {
  const std::string csv = export_csv_plan(plan_of("A: oo o\n"));
  const std::vector<std::string_view> lines = split(csv, '\n');
  std::string fixed(lines.at(2));
  fixed.replace(fixed.find("yes"), 3, "no");
  EXPECT_EQ(seating_of(fmt::format("{}\n{}\n{}\n{}\n", lines[0], lines[3], fixed, lines[1])),
            "A-1+A-2+A-3 ");
}

}  // namespace
}  // namespace usher::api
