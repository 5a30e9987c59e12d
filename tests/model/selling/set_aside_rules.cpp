// The standing places of allocations. An area's places are all alike, so no ticket owns one: an
// order of an allocation moves one of its places if it has any that stands so, and else a public
// one.

#include "tests/model/selling/selling.hpp"

namespace usher::model {
namespace {

msg::Counts* counts_behind(World& world, const Order& order, const Place& place) {
  auto& set_aside = world.showing(place.showing)->set_aside;
  const auto found = set_aside.find({order.allocation, place.area});
  return found == set_aside.end() ? nullptr : &found->second;
}

}  // namespace

void set_places_aside(const World& world, const msg::ShowingSeats& item,
                      const std::string& allocation, Time now, Showing& showing,
                      Objections& objections) {
  const msg::Area* area =
      find_by(world.plan_of(showing).areas, in_lower_case(item.area), &msg::Area::name);
  if (area == nullptr) return objections.push_back({Status::unknown_area});
  if (item.quantity == 0) return objections.push_back({Status::invalid_quantity});
  const Place place{item.showing, area->name};
  const msg::Counts own = showing.places_of(allocation, area->name);
  const std::uint32_t held = own.locked + own.sold;
  const std::uint32_t most = own.capacity + showing.capacity_of(*area) -
                             world.recorded_holders_of(place) - showing.blocked_in(area->name);
  if (item.quantity >= held && item.quantity <= most) {
    showing.set_aside[{allocation, area->name}].free = item.quantity - held;
  } else if (world.holders_of(place, now) < world.recorded_holders_of(place)) {
    objections.push_back({Status::busy});
  } else if (item.quantity < held) {
    objections.push_back(
        refusal_in(showing, Status::places_held, {.area = area->name, .held = held}));
  } else {
    objections.push_back(
        refusal_in(showing, Status::sold_out, {.area = area->name, .available = most}));
  }
}

void end_allocation(Showing& showing, const std::string& name) {
  showing.allocations.erase(name);
  std::erase_if(showing.kept, [&](const auto& kept) { return kept.second == name; });
  std::erase_if(showing.set_aside, [&](const auto& each) { return each.first.first == name; });
}

Tally tally_of(OrderState state) {
  const Order order{.state = state};
  return order.is_unpaid() ? &msg::Counts::locked
         : order.is_sold() ? &msg::Counts::sold
                           : &msg::Counts::free;
}

void recount_set_aside(World& world, const Order& order, const Ticket& ticket, Tally from,
                       Tally to) {
  msg::Counts* counts = counts_behind(world, order, ticket.place);
  if (counts == nullptr || counts->*from == 0) return;
  --(counts->*from);
  ++(counts->*to);
}

void recount_set_aside(World& world, const Order& order, Tally from, Tally to) {
  for (const Ticket& ticket : order.tickets) {
    if (!ticket.refunded) recount_set_aside(world, order, ticket, from, to);
  }
}

void make_public(World& world, const Order& order, const Place& place, Tally standing) {
  if (place.area.empty()) {
    world.showing(place.showing)->kept.erase(place.seat);
  } else if (msg::Counts* counts = counts_behind(world, order, place)) {
    if (counts->*standing > 0) --(counts->*standing);
  }
}

}  // namespace usher::model
