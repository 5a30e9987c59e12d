#include "api/plans/layout.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "base/split.hpp"

namespace usher::api {
namespace {

using DraftRow = std::vector<DraftSeat>;

std::optional<std::int64_t> whole_number(const DraftSeat& draft) {
  return parse_number<std::uint32_t>(draft.seat.number);
}

std::vector<DraftRow> group_rows(std::vector<DraftSeat> seats) {
  std::map<std::string, std::size_t> sections;
  std::map<std::pair<std::string, std::string>, std::size_t> row_ranks;
  // By the ranks of the section and the row.
  std::map<std::pair<std::size_t, std::size_t>, DraftRow> ranked;
  for (DraftSeat& draft : seats) {
    const msg::Seat& seat = draft.seat;
    const std::size_t section = sections.try_emplace(seat.section, sections.size()).first->second;
    const std::size_t row =
        row_ranks.try_emplace({seat.section, seat.row}, row_ranks.size()).first->second;
    ranked[{section, row}].push_back(std::move(draft));
  }
  std::vector<DraftRow> rows;
  rows.reserve(ranked.size());
  for (auto& entry : ranked) rows.push_back(std::move(entry.second));
  return rows;
}

void join_neighbours(DraftRow& row) {
  const bool numbered = std::ranges::all_of(
      row, [](const DraftSeat& draft) { return whole_number(draft).has_value(); });
  if (numbered) std::ranges::sort(row, {}, whole_number);
  for (std::size_t at = 0; at + 1 < row.size(); ++at) {
    const bool consecutive = !numbered || *whole_number(row[at]) + 1 == *whole_number(row[at + 1]);
    row[at].seat.joins_next = consecutive && !row[at].aisle_after;
  }
}

}  // namespace

void lay_out(std::vector<DraftSeat> seats, bool positioned, msg::ImportPlan& plan) {
  float y = 0;
  for (DraftRow& row : group_rows(std::move(seats))) {
    join_neighbours(row);
    if (!plan.seats.empty())
      y += plan.seats.back().section == row.front().seat.section ? 1.0F : 2.0F;
    float x = 0;
    for (DraftSeat& draft : row) {
      if (!positioned) {
        draft.seat.x = x;
        draft.seat.y = y;
      }
      x += draft.seat.joins_next ? 1.0F : 2.0F;
      plan.seats.push_back(draft.seat);
    }
    const msg::Seat& first = row.front().seat;
    const msg::Seat& last = row.back().seat;
    if (!plan.focus) plan.focus = {(first.x + last.x) / 2, (first.y + last.y) / 2};
  }
}

}  // namespace usher::api
