#include "tests/model/rules/rules.hpp"

namespace usher::model {

std::optional<std::uint32_t> partner_of(const msg::ImportPlan& plan, std::uint32_t seat) {
  const auto is_couple = [&](std::uint32_t at) {
    return plan.seats[at].kind == msg::SeatKind::couple;
  };
  if (!is_couple(seat)) return std::nullopt;
  std::uint32_t start = seat;
  while (start > 0 && plan.seats[start - 1].joins_next && is_couple(start - 1)) --start;
  return (seat - start) % 2 == 0 ? seat + 1 : seat - 1;
}

void object_to_half_couples(const World& world, const std::vector<Ticket>& tickets,
                            Objections& objections) {
  for (const Ticket& ticket : tickets) {
    const Place& place = ticket.place;
    const Showing& showing = *world.showing(place.showing);
    if (showing.frozen_by != 0) continue;
    const auto partner =
        place.area.empty() ? partner_of(world.plan_of(showing), place.seat) : std::nullopt;
    if (partner && !find_by(tickets, Place{place.showing, "", *partner}, &Ticket::place)) {
      objections.push_back(
          {Status::unpaired_seat,
           {.showing = place.showing, .plan_id = showing.details.plan_id, .seats = {*partner}}});
    }
  }
}

}  // namespace usher::model
