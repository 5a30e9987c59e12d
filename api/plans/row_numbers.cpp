#include "api/plans/row_numbers.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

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

}  // namespace usher::api
