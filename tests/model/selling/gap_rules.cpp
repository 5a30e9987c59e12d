// The policy single_gaps=refuse.

#include "tests/model/brute_picker.hpp"
#include "tests/model/selling/selling.hpp"

namespace usher::model {
namespace {

std::vector<std::uint32_t> seats_beside(const msg::ImportPlan& plan, std::uint32_t seat) {
  std::vector<std::uint32_t> beside;
  if (seat > 0 && plan.seats[seat - 1].joins_next) beside.push_back(seat - 1);
  if (plan.seats[seat].joins_next) beside.push_back(seat + 1);
  return beside;
}

bool stands_alone(const msg::ImportPlan& plan, const std::vector<bool>& free, std::uint32_t seat) {
  return free[seat] && std::ranges::none_of(seats_beside(plan, seat),
                                            [&](std::uint32_t next) { return free[next]; });
}

// Whether as many seats as were chosen in the category are to be had together and strand none.
bool has_better_choice(const msg::ImportPlan& plan, const std::vector<bool>& free,
                       const std::vector<std::uint32_t>& chosen, const std::string& category) {
  Hall hall{.plan = plan, .free = {free}};
  for (const msg::Seat& seat : plan.seats) {
    hall.suits.push_back(category_or_standard(seat.category) == category);
  }
  msg::BestSeats alike;
  for (const std::uint32_t seat : chosen) {
    alike.count += hall.suits[seat];
    alike.accessible += hall.suits[seat] && plan.seats[seat].kind == msg::SeatKind::accessible;
  }
  const std::vector<std::uint32_t> best = best_seats(hall, alike);
  return !best.empty() && !strands_a_seat(hall, best.front(), best.back());
}

void object_to_stranding(const World& world, const Order& order, const Showing& showing, Time now,
                         Objections& objections) {
  const msg::ImportPlan& plan = world.plan_of(showing);
  const std::string allocation = allocation_in(world, order, showing, now);
  std::vector<std::uint32_t> chosen;
  std::vector<bool> before;
  std::vector<bool> after;
  for (std::uint32_t seat = 0; seat < plan.seats.size(); ++seat) {
    const Place place{showing.details.name, "", seat};
    const bool is_chosen = std::ranges::any_of(
        order.tickets, [&](const Ticket& each) { return !each.refunded && each.place == place; });
    const bool was_own = world.count_tickets([&](const Order& holder, const Place& held) {
      return holder.id == order.id && held == place;
    }) > 0;
    if (is_chosen) chosen.push_back(seat);
    before.push_back(showing.offers(seat, allocation) && world.recorded_holders_of(place) == 0);
    after.push_back((before.back() || was_own) && !is_chosen);
  }
  for (const std::uint32_t seat : chosen) {
    for (const std::uint32_t next : seats_beside(plan, seat)) {
      if (stands_alone(plan, after, next) && !stands_alone(plan, before, next) &&
          has_better_choice(plan, before, chosen,
                            category_or_standard(plan.seats[seat].category))) {
        objections.push_back(refusal_in(showing, Status::leaves_gap, {.seats = {next}}));
      }
    }
  }
}

}  // namespace

void object_to_single_gaps(const World& world, const Order& order,
                           const std::vector<msg::Item>& items, Time now, Objections& objections) {
  const auto names_seats = [](const msg::Item& item) { return !item.seats.empty(); };
  if (order.counter || !order.season.empty() || std::ranges::none_of(items, names_seats)) return;
  for (const msg::Item& item : items) {
    for (const std::string& name : showings_named_by(item)) {
      const Showing& showing = *world.showing(name);
      if (showing.setting("single_gaps") == "refuse") {
        object_to_stranding(world, order, showing, now, objections);
      }
    }
  }
}

}  // namespace usher::model
