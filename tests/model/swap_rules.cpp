#include "tests/model/rules.hpp"

namespace usher::model {
namespace {

bool is_in_showing(const std::vector<Ticket>& tickets, const std::string& showing) {
  return find_by(tickets, showing, [](const Ticket& each) { return each.place.showing; }) !=
         nullptr;
}

// The showings stay in their order. In each, new tickets follow those that were refunded.
std::vector<Ticket> tickets_after(const std::vector<Ticket>& before,
                                  const std::vector<Ticket>& wanted) {
  std::vector<Ticket> after;
  for (const Ticket& first : before) {
    const std::string& showing = first.place.showing;
    if (is_in_showing(after, showing)) continue;
    const std::vector<Ticket>& live = is_in_showing(wanted, showing) ? wanted : before;
    for (const bool refunded : {true, false}) {
      std::ranges::copy_if(refunded ? before : live, std::back_inserter(after),
                           [&](const Ticket& each) {
                             return each.place.showing == showing && each.refunded == refunded;
                           });
    }
  }
  return after;
}

// Not where a ticket has been used, nor into a slot that a visit has lost.
bool is_swappable(const World& world, const Order& order, const std::vector<Ticket>& wanted) {
  const Showings held = world.showings_held_by(order);
  return std::ranges::none_of(order.tickets, [&](const Ticket& old) {
    const bool is_lost =
        order.visit && std::ranges::count(held, world.showing(old.place.showing)) == 0;
    return is_in_showing(wanted, old.place.showing) && (old.is_scanned() || is_lost);
  });
}

}  // namespace

Expected expect(World& world, const msg::Swap& request, const Call& call) {
  Order* order = world.order(request.order);
  if (order == nullptr) return only(Status::unknown_order);
  if (order->buyer != request.buyer) return only(Status::not_owner);
  if (order->last_swap == request) return describe(world, *order);
  if (!order->is_live()) return refuse_in_state(*order);
  if (request.version != order->version) {
    return Objections{{Status::stale_version, {.version = order->version}}};
  }
  if (auto cancelled = cancellations_of(world, *order); order->is_unpaid() && !cancelled.empty()) {
    return cancelled;
  }
  if (archive_of(world, *order) != nullptr) return only(Status::wrong_state);
  Objections objections;
  std::vector<Ticket> wanted = tickets_for(world, request.items, objections);
  std::vector<Ticket> given_up = order->tickets;
  std::erase_if(given_up, [&](const Ticket& old) {
    return old.refunded || !is_in_showing(wanted, old.place.showing);
  });
  bool gains = false;
  for (Ticket& ticket : wanted) {
    if (!is_in_showing(order->tickets, ticket.place.showing)) {
      objections.push_back({Status::invalid_request});
    }
    const auto kept = std::ranges::find(given_up, ticket.place, &Ticket::place);
    gains = gains || kept == given_up.end();
    if (kept == given_up.end()) continue;
    ticket = *kept;
    given_up.erase(kept);
  }
  if (!objections.empty()) return objections;
  if (!gains && given_up.empty()) return describe(world, *order);
  if (!is_swappable(world, *order, wanted)) return only(Status::wrong_state);

  Order changed = *order;
  changed.tickets = tickets_after(order->tickets, wanted);
  // All of the order's showings set its limits, but only those named can stand in the way.
  objections = obstacles_in(world, changed, world.showings_of({.tickets = wanted}), call.now);
  if (changed.total() < 0) objections.push_back({Status::invalid_amount});
  if (order->state != OrderState::locked && changed.total() != order->total()) {
    objections.push_back({Status::price_differs});
  }
  if (!objections.empty()) return objections;
  for (const Ticket& old : given_up) changed.void_codes.insert(in_lower_case(old.code));
  changed.split = false;
  changed.last_swap = request;
  changed.move_to(changed.state, call.now);
  *order = changed;
  return describe(world, *order);
}

}  // namespace usher::model
