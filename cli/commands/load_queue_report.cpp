#include "cli/commands/load_queue_report.hpp"

#include <cmath>

#include <fmt/format.h>

namespace usher::cli {
namespace {

using CrowdSide = bench::CrowdCounts::Side;

// The scripts' share of something that both sides have, from 0 to 1.
double scripts_share(const bench::CrowdCounts& crowd, std::uint64_t CrowdSide::* count) {
  const std::uint64_t both = crowd.honest.*count + crowd.scripts.*count;
  return both == 0 ? 0 : static_cast<double>(crowd.scripts.*count) / static_cast<double>(both);
}

boost::json::object side_fields(const CrowdSide& side) {
  return {{"people", side.people},
          {"accounts", side.accounts},
          {"requests", side.requests},
          {"seats", side.tickets}};
}

boost::json::object latency_fields(const bench::JoinFigures::Latency& latency) {
  return {{"p50_ms", latency.p50_ms}, {"p99_ms", latency.p99_ms}, {"max_ms", latency.max_ms}};
}

std::string latency_text(const bench::JoinFigures::Latency& latency, std::string_view when) {
  return fmt::format("p50 {:.2f} ms, p99 {:.2f} ms, max {:.2f} ms {} the opening", latency.p50_ms,
                     latency.p99_ms, latency.max_ms, when);
}

}  // namespace

void add_queue_fields(const bench::Tally& tally, boost::json::object& fields) {
  if (const auto& join = tally.join) {
    fields["bytes_per_buyer"] = std::llround(join->bytes_per_buyer);
    fields["resident_bytes"] = join->resident_bytes;
    fields["before_opening"] = latency_fields(join->before_opening);
    fields["across_opening"] = latency_fields(join->across_opening);
    fields["admitted"] = join->admitted;
  }
  if (const auto& crowd = tally.crowd) {
    fields["sold_out"] = crowd->sold_out;
    fields["honest"] = side_fields(crowd->honest);
    fields["scripts"] = side_fields(crowd->scripts);
    fields["scripts_share"] = {{"people", scripts_share(*crowd, &CrowdSide::people)},
                               {"accounts", scripts_share(*crowd, &CrowdSide::accounts)},
                               {"requests", scripts_share(*crowd, &CrowdSide::requests)},
                               {"seats", scripts_share(*crowd, &CrowdSide::tickets)}};
    boost::json::object& limits = fields["limits"].emplace_object();
    for (const auto& [limit, count] : crowd->limits) limits[limit] = count;
  }
}

std::vector<std::pair<std::string, std::string>> queue_lines(const bench::Tally& tally) {
  using fmt::group_digits;
  std::vector<std::pair<std::string, std::string>> lines;
  if (const auto& join = tally.join) {
    lines = {{"memory", fmt::format("{:.0f} bytes more for each buyer; {} MiB in all",
                                    join->bytes_per_buyer, join->resident_bytes >> 20)},
             {"other locks", latency_text(join->before_opening, "before")},
             {"", latency_text(join->across_opening, "across")},
             {"admitted", fmt::format("{} meanwhile", group_digits(join->admitted))}};
  }
  if (const auto& crowd = tally.crowd) {
    const auto percent = [&](auto count) { return 100 * scripts_share(*crowd, count); };
    lines = {
        {"sold", fmt::format("{} seats{}", group_digits(crowd->tickets()),
                             crowd->sold_out ? ", which is all" : "")},
        {"scripts won", fmt::format("{} seats, or {:.1f}%", group_digits(crowd->scripts.tickets),
                                    percent(&CrowdSide::tickets))},
        {"", fmt::format("with {:.1f}% of the people, {:.1f}% of the accounts and {:.1f}% of the "
                         "requests",
                         percent(&CrowdSide::people), percent(&CrowdSide::accounts),
                         percent(&CrowdSide::requests))}};
    std::string label = "limits met";
    for (const auto& [limit, count] : crowd->limits) {
      lines.emplace_back(std::exchange(label, ""),
                         fmt::format("{} {}", group_digits(count), limit));
    }
  }
  return lines;
}

}  // namespace usher::cli
