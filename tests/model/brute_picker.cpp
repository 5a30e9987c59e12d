#include "tests/model/brute_picker.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "tests/model/rules/rules.hpp"

namespace usher::model {
namespace {

// Compared field by field: the least is the best.
struct Choice {
  int groups = 0;
  int stranding_groups = 0;
  std::int64_t distance = 0;
  std::vector<std::uint32_t> seats;

  auto operator<=>(const Choice&) const = default;
};

// Rounded to steps of which the farthest seat has 2^24.
std::vector<std::int64_t> distances_in(const msg::ImportPlan& plan) {
  const msg::Point focus = plan.focus.value_or(msg::Point{});
  const auto exact = [&](const msg::Seat& seat) {
    const double x = double{seat.x} - focus.x;
    const double y = double{seat.y} - focus.y;
    return std::sqrt(x * x + y * y);
  };
  double farthest = 0;
  for (const msg::Seat& seat : plan.seats) farthest = std::max(farthest, exact(seat));
  std::vector<std::int64_t> distances;
  distances.reserve(plan.seats.size());
  for (const msg::Seat& seat : plan.seats) {
    distances.push_back(farthest == 0 ? 0 : std::llround(exact(seat) / farthest * (1 << 24)));
  }
  return distances;
}

bool can_take(const Hall& hall, std::uint32_t seat) {
  return hall.suits[seat] &&
         std::ranges::all_of(hall.free, [&](const std::vector<bool>& free) { return free[seat]; });
}

bool is_accessible(const Hall& hall, std::uint32_t seat) {
  return hall.plan.seats[seat].kind == msg::SeatKind::accessible;
}

}  // namespace

bool strands_a_seat(const Hall& hall, std::uint32_t first, std::uint32_t last) {
  const std::vector<msg::Seat>& seats = hall.plan.seats;
  return std::ranges::any_of(hall.free, [&](const std::vector<bool>& free) {
    int before = 0;
    for (auto at = first; at > 0 && seats[at - 1].joins_next && free[at - 1] && before < 2; --at)
      ++before;
    int after = 0;
    for (auto at = last; seats[at].joins_next && free[at + 1] && after < 2; ++at) ++after;
    return before == 1 || after == 1;
  });
}

std::uint32_t seats_to_be_had(const Hall& hall, const msg::BestSeats& asked) {
  std::uint32_t accessible = 0;
  std::uint32_t others = 0;
  for (std::uint32_t seat = 0; seat < hall.plan.seats.size(); ++seat) {
    if (can_take(hall, seat) && can_take(hall, partner_of(hall.plan, seat).value_or(seat))) {
      ++(is_accessible(hall, seat) ? accessible : others);
    }
  }
  return std::min(accessible, asked.accessible) + std::min(others, asked.count - asked.accessible);
}

std::vector<std::uint32_t> best_seats(const Hall& hall, const msg::BestSeats& asked) {
  const std::vector<msg::Seat>& seats = hall.plan.seats;
  const std::vector<std::int64_t> distances = distances_in(hall.plan);
  // For each seat: the best choice from that seat on, by its number of seats and of accessible
  // ones.
  using Choices = std::map<std::pair<std::uint32_t, std::uint32_t>, Choice>;
  std::vector<Choices> from(seats.size() + 1);
  from.back()[{0, 0}] = {};
  for (auto first = static_cast<std::uint32_t>(seats.size()); first-- > 0;) {
    from[first] = from[first + 1];
    if (partner_of(hall.plan, first).value_or(first) < first) continue;
    Choice run;
    std::uint32_t accessible = 0;
    for (auto last = first; run.seats.size() < asked.count; ++last) {
      if ((last > first && !seats[last - 1].joins_next) || !can_take(hall, last)) break;
      run.seats.push_back(last);
      run.distance += distances[last];
      accessible += is_accessible(hall, last);
      if (partner_of(hall.plan, last).value_or(last) > last) continue;
      if (!asked.allow_split && run.seats.size() < asked.count) continue;
      for (const auto& [numbers, rest] : from[last + 1]) {
        const std::pair<std::uint32_t, std::uint32_t> sum(numbers.first + run.seats.size(),
                                                          numbers.second + accessible);
        if (sum.first > asked.count || sum.second > asked.accessible) continue;
        Choice both{rest.groups + 1, rest.stranding_groups + strands_a_seat(hall, first, last),
                    rest.distance + run.distance, run.seats};
        both.seats.insert(both.seats.end(), rest.seats.begin(), rest.seats.end());
        if (!from[first].contains(sum) || both < from[first][sum]) from[first][sum] = both;
      }
    }
  }
  return from[0][{asked.count, asked.accessible}].seats;
}

bool are_side_by_side(const msg::ImportPlan& plan, const std::vector<std::uint32_t>& seats) {
  return std::ranges::adjacent_find(seats, [&](std::uint32_t seat, std::uint32_t next) {
           return next != seat + 1 || !plan.seats[seat].joins_next;
         }) == seats.end();
}

}  // namespace usher::model
