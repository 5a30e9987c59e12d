#include "api/plans/rows.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numbers>

namespace usher::api {
namespace {

std::int64_t value_of(const DraftSeat* draft) { return seat_number(draft).value.value_or(0); }
bool is_odd(const DraftSeat* draft) { return value_of(draft) % 2 == 1; }

// For a row listed like 5 3 1 2 4 6 or 1 3 5 6 4 2, the index at which the second side starts.
std::optional<std::size_t> second_side(const DraftRow& row) {
  const auto in_first = [&](const DraftSeat* draft) {
    return is_odd(draft) == is_odd(row.front());
  };
  if (!std::ranges::is_partitioned(row, in_first)) return std::nullopt;
  const auto second = std::ranges::partition_point(row, in_first);
  const auto is_side = [](std::span<DraftSeat* const> side) {
    return side.size() >= 2 && (std::ranges::is_sorted(side, {}, value_of) ||
                                std::ranges::is_sorted(side, std::greater(), value_of));
  };
  if (!is_side({row.begin(), second}) || !is_side({second, row.end()})) return std::nullopt;
  return static_cast<std::size_t>(second - row.begin());
}

// A step this many times the usual one is an aisle.
constexpr double kAisleRatio = 1.4;
// With fewer steps, an aisle could pass for the usual step.
constexpr std::size_t kTellingSteps = 3;

DraftRow sorted_by(const DraftRow& row, auto key_of) {
  std::vector<std::pair<double, DraftSeat*>> keyed;
  keyed.reserve(row.size());
  for (DraftSeat* draft : row) keyed.emplace_back(key_of(place_of(draft)), draft);
  std::ranges::sort(keyed);
  DraftRow sorted;
  sorted.reserve(row.size());
  for (const auto& entry : keyed) sorted.push_back(entry.second);
  return sorted;
}

// For a straight or gently curved row, at any angle.
DraftRow along_a_line(const DraftRow& row) {
  const auto farthest_from = [&](Vector from) {
    return place_of(std::ranges::max(
        row, {}, [&](const DraftSeat* draft) { return std::norm(place_of(draft) - from); }));
  };
  const Vector end = farthest_from(place_of(row.front()));
  const Vector direction = std::conj(farthest_from(end) - end);
  return sorted_by(row, [&](Vector place) { return ((place - end) * direction).real(); });
}

// For a horseshoe or a ring, which is opened at its widest step.
DraftRow around_a_centre(const DraftRow& row) {
  Vector centre;
  for (const DraftSeat* draft : row) centre += place_of(draft) / static_cast<double>(row.size());
  DraftRow ring = sorted_by(row, [&](Vector place) { return std::arg(place - centre); });
  std::size_t start = 0;
  double widest = std::abs(place_of(ring.front()) - place_of(ring.back()));
  for (std::size_t at = 0; at + 1 < ring.size(); ++at) {
    if (const double step = std::abs(step_after(ring, at)); step > widest) {
      widest = step;
      start = at + 1;
    }
  }
  std::ranges::rotate(ring, ring.begin() + static_cast<std::ptrdiff_t>(start));
  return ring;
}

// The true order is the shortest walk. The numbers win a near tie, as at a round table.
DraftRow shortest_walk(const DraftRow& row) {
  DraftRow best = row;
  order_by_numbers(best);
  const auto consider = [&](DraftRow other) {
    const double margin = 0.1 * length_of(best) / static_cast<double>(row.size());
    if (length_of(other) < length_of(best) - margin) best = std::move(other);
  };
  if (row.size() > 2) {
    consider(row);
    consider(along_a_line(row));
    consider(around_a_centre(row));
  }
  if (is_numbered(best) && seat_number(best.back()) < seat_number(best.front())) {
    std::ranges::reverse(best);
  }
  return best;
}

// Whether the walk turns a corner to get from one piece to another after this index.
bool turns_into_another_piece(const DraftRow& row, std::size_t at) {
  if (row[at]->piece == row[at + 1]->piece) return false;
  const auto turns_from = [&](std::size_t other) {
    const Vector turn = step_after(row, at) * std::conj(step_after(row, other));
    return std::abs(std::arg(turn)) > std::numbers::pi / 3;
  };
  return (at > 0 && turns_from(at - 1)) || (at + 2 < row.size() && turns_from(at + 1));
}

// The two halves of a couple seat may be closer than other neighbours, so they do not count.
void collect_steps(const DraftRow& row, std::vector<double>& steps) {
  for (std::size_t at = 0; at + 1 < row.size(); ++at) {
    const double step = std::abs(step_after(row, at));
    const bool couple = row[at]->seat.kind == msg::SeatKind::couple &&
                        row[at + 1]->seat.kind == msg::SeatKind::couple;
    if (step > 0 && !couple) steps.push_back(step);
  }
}

// The step that has one in `parts` of the others below it.
double low_step(std::vector<double>& steps, std::size_t parts) {
  const auto chosen = steps.begin() + static_cast<std::ptrdiff_t>((steps.size() - 1) / parts);
  std::ranges::nth_element(steps, chosen);
  return *chosen;
}

}  // namespace

bool is_numbered(const DraftRow& row) {
  return std::ranges::all_of(row, [](auto* draft) { return seat_number(draft).value.has_value(); });
}

bool mixes_parities(const DraftRow& row) {
  return std::ranges::any_of(row, is_odd) && !std::ranges::all_of(row, is_odd);
}

void order_by_numbers(DraftRow& row) {
  if (!is_numbered(row) || std::ranges::is_sorted(row, {}, seat_number) || second_side(row)) return;
  // Among equal numbers the address keeps the file's order.
  std::vector<std::pair<Numbered, DraftSeat*>> keyed;
  keyed.reserve(row.size());
  for (DraftSeat* draft : row) keyed.emplace_back(seat_number(draft), draft);
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, row.begin(), [](const auto& entry) { return entry.second; });
}

void join_by_numbers(const DraftRow& row, bool counts_by_one) {
  const bool has_numbers = is_numbered(row);
  const std::optional<std::size_t> second = has_numbers ? second_side(row) : std::nullopt;
  const bool one_side = !mixes_parities(row) && (row.size() > 2 || !counts_by_one);
  const auto rise = [&](std::size_t at) { return value_of(row[at + 1]) - value_of(row[at]); };
  for (std::size_t at = 0; at + 1 < row.size(); ++at) {
    const Numbered here = seat_number(row[at]);
    const Numbered next = seat_number(row[at + 1]);
    bool& joins = row[at]->seat.joins_next;
    if (!has_numbers || here.prefix != next.prefix) {
      // Desks that are in no row need not be side by side.
      joins = !has_numbers && !row[at]->seat.row.empty();
    } else if (at + 1 == second) {
      // The sides meet only if they count toward each other or away from each other.
      joins = std::abs(rise(at)) == 1 && (rise(at - 1) > 0) != (rise(at + 1) > 0);
    } else {
      joins = std::abs(rise(at)) == (second || one_side ? 2 : 1) ||
              (rise(at) == 0 && here.suffix != next.suffix);
    }
  }
}

std::optional<Seam> seam_of(const DraftRow& row) {
  const std::optional<std::size_t> second = is_numbered(row) ? second_side(row) : std::nullopt;
  if (!second) return std::nullopt;
  const auto rises = [&](std::size_t at) { return value_of(row[at + 1]) > value_of(row[at]); };
  if (rises(0) == rises(*second)) return std::nullopt;
  return Seam{*second - 1, rises(0)};
}

std::int64_t numbers_skipped(const DraftRow& row, std::size_t at) {
  return std::max<std::int64_t>(std::abs(value_of(row[at + 1]) - value_of(row[at])) - 1, 0);
}

std::vector<DraftRow> order_by_positions(DraftRow row) {
  std::map<std::size_t, DraftRow> pieces;
  for (DraftSeat* draft : row) pieces[draft->piece].push_back(draft);
  row = shortest_walk(row);
  std::vector<DraftRow> rows(1);
  for (std::size_t at = 0; at < row.size(); ++at) {
    rows.back().push_back(row[at]);
    if (at + 1 < row.size() && turns_into_another_piece(row, at)) rows.emplace_back();
  }
  if (rows.size() == 1) return rows;
  if (rows.size() <= pieces.size()) {
    std::ranges::transform(rows, rows.begin(), shortest_walk);
    return rows;
  }
  // The walk zigzags between pieces that lie side by side.
  rows.clear();
  for (const auto& piece : pieces) rows.push_back(shortest_walk(piece.second));
  return rows;
}

double usual_step(std::span<const DraftRow* const> rows) {
  std::vector<double> steps;
  for (const DraftRow* row : rows) collect_steps(*row, steps);
  return steps.size() < kTellingSteps ? 0 : low_step(steps, 2);
}

void join_by_positions(const DraftRow& row, double usual) {
  std::vector<double> steps;
  collect_steps(row, steps);
  if (steps.empty()) {
    for (std::size_t at = 0; at + 1 < row.size(); ++at)
      steps.push_back(std::abs(step_after(row, at)));
    if (steps.empty()) return;
  }
  // A low step, since in a row of short blocks most steps can be aisles. A row may have wider
  // seats than those around it, but not without limit.
  double own = low_step(steps, 4);
  const bool all_couples = std::ranges::all_of(
      row, [](const DraftSeat* draft) { return draft->seat.kind == msg::SeatKind::couple; });
  if (usual > 0)
    own = std::min(own, steps.size() < kTellingSteps && !all_couples ? usual : 2 * usual);
  for (std::size_t at = 0; at + 1 < row.size(); ++at) {
    row[at]->seat.joins_next = std::abs(step_after(row, at)) <= own * kAisleRatio;
  }
}

}  // namespace usher::api
