#include "tests/model/rules/rules.hpp"

namespace usher::model {
namespace {

std::vector<msg::Refund> refunds_where(const World& world, auto&& matches) {
  std::vector<msg::Refund> found;
  for (const Refund& refund : world.refunds) {
    if (matches(refund.details)) found.push_back(refund.details);
  }
  return found;
}

std::int64_t left_of_payment(const World& world, const Order& order) {
  return order.payment.empty() ? 0 : paid_for(order) - world.refunded(order.payment);
}

std::int64_t kept_for(const Order& order, const RefundedTickets& tickets) {
  std::int64_t kept = 0;
  for (const auto& [ticket, taken] : tickets) kept += ticket->share - ticket->paid_back;
  return order.payment.empty() ? 0 : kept;
}

void take_by_codes(const World& world, const Order& order, const std::vector<std::string>& codes,
                   RefundedTickets& taken, Objections& objections) {
  std::vector<Ticket> named;
  for (const std::string& code : codes) {
    const Ticket* ticket = find_by(order.tickets, code, &Ticket::code);
    if (ticket == nullptr) {
      objections.push_back({Status::unknown_ticket});
    } else if (ticket->refunded) {
      objections.push_back(
          refusal_in(*world.showing(ticket->place.showing), Status::ticket_refunded));
    } else if (!taken.emplace(ticket, true).second) {
      objections.push_back({Status::invalid_request});
    } else {
      named.push_back(*ticket);
    }
  }
  object_to_half_couples(world, named, objections);
}

void take_by_places(const World& world, const Order& order, const std::vector<msg::Item>& items,
                    RefundedTickets& taken, Objections& objections) {
  for (const Ticket& asked : tickets_for(world, items, objections)) {
    const Ticket* held = nullptr;
    for (const Ticket& ticket : order.tickets) {
      if (ticket.refunded || taken.contains(&ticket) || ticket.place != asked.place) continue;
      if (held == nullptr || (held->is_scanned() && !ticket.is_scanned())) held = &ticket;
    }
    if (held != nullptr) {
      taken[held] = true;
      continue;
    }
    const bool is_seat = asked.place.area.empty();
    objections.push_back(refusal_in(*world.showing(asked.place.showing),
                                    is_seat ? Status::unknown_seat : Status::invalid_quantity));
    if (is_seat) objections.back().facts.seats = {asked.place.seat};
  }
}

// It was scanned, or the other half of its couple was.
bool is_used(const World& world, const Order& order, const Ticket& ticket) {
  const Place& place = ticket.place;
  if (ticket.is_scanned() || !place.area.empty()) return ticket.is_scanned();
  const auto partner = partner_of(world.plan_of(*world.showing(place.showing)), place.seat);
  return partner && std::ranges::any_of(order.tickets, [&](const Ticket& other) {
           return !other.refunded && other.is_scanned() &&
                  other.place == Place{place.showing, "", *partner};
         });
}

// Also takes the place of a used ticket off sale.
msg::RefundedTicket refund_ticket(World& world, const Ticket& ticket, bool used) {
  auto& showing = const_cast<Showing&>(*world.showing(ticket.place.showing));
  msg::RefundedTicket out{.showing = ticket.place.showing,
                          .plan_id = showing.details.plan_id,
                          .price = ticket.price,
                          .share = ticket.share,
                          .used = used};
  const auto& areas = world.plan_of(showing).areas;
  if (const msg::Area* area = find_by(areas, ticket.place.area, &msg::Area::name)) {
    out.area = area - areas.data();
    if (used) showing.capacities[area->name] = showing.capacity_of(*area) - 1;
  } else {
    out.seats = {ticket.place.seat};
    if (used) showing.kept[ticket.place.seat] = "";
  }
  return out;
}

}  // namespace

const msg::Refund& open_refund(World& world, Refund refund, Time now) {
  refund.details.created_at = now;
  if (refund.details.amount == 0) refund.details.settled_at = now;
  return world.refunds.emplace_back(refund).details;
}

std::vector<msg::Refund> refunds_of(const World& world, const std::string& payment) {
  return refunds_where(world, [&](const msg::Refund& refund) { return refund.payment == payment; });
}

std::int64_t usual_refund(const World& world, const Order& order, const RefundedTickets& tickets) {
  return std::clamp<std::int64_t>(kept_for(order, tickets), 0, left_of_payment(world, order));
}

const msg::Refund& make_refund(World& world, Order& order, const RefundedTickets& tickets,
                               Refund refund, Time now) {
  msg::Refund& details = refund.details;
  details.payment = order.payment;
  details.order = order.id;
  details.currency = order.currency;
  details.kept = kept_for(order, tickets) - details.amount;

  std::vector<Ticket*> named = by_showing(order.tickets);
  std::erase_if(named, [&](const Ticket* ticket) { return !tickets.contains(ticket); });
  std::vector<std::int64_t> weights(named.size());
  std::ranges::transform(named, weights.begin(), [](const Ticket* ticket) {
    return std::max<std::int64_t>(ticket->share - ticket->paid_back, 0);
  });
  const std::vector<std::int64_t> parts = split(details.amount, weights);
  for (std::size_t at = 0; at < named.size(); ++at) {
    const bool taken = tickets.at(named[at]);
    if (!taken && parts[at] == 0) continue;
    const bool used = taken && details.reason == msg::RefundReason::requested &&
                      is_used(world, order, *named[at]);
    details.tickets.push_back(refund_ticket(world, *named[at], used));
    details.tickets.back().amount = parts[at];
    details.tickets.back().taken = taken;
    named[at]->paid_back += parts[at];
  }

  const auto taken = std::ranges::count(details.tickets, true, &msg::RefundedTicket::taken);
  if (taken == 0) {
    order.move_to(order.state, now);
  } else if (taken == std::ranges::count(order.tickets, false, &Ticket::refunded)) {
    order.move_to(OrderState::refunded, now);
  } else {
    for (Ticket* ticket : named) ticket->refunded = true;
    go_on_with_fewer(world, order, now);
  }
  return open_refund(world, refund, now);
}

Expected expect(World& world, const msg::RefundOrder& request, const Call& call) {
  const bool names_tickets = !request.items.empty() || !request.codes.empty();
  if (request.all && names_tickets) return only(Status::invalid_request);
  if (const Refund* known = world.refund(request.refund)) {
    if (known->request != request) return only(Status::refund_id_reused);
    return known->details;
  }
  Order* order = world.order(request.order);
  if (order == nullptr) return only(Status::unknown_order);
  if (request.version != 0 && request.version != order->version) {
    return Objections{{Status::stale_version, {.version = order->version}}};
  }
  if (archive_of(world, *order) != nullptr) return only(Status::wrong_state);
  const bool is_sold = order->state == OrderState::sold;
  if (!is_sold && (order->is_live() || order->payment.empty() || names_tickets ||
                   request.amount.value_or(0) == 0)) {
    return refuse_in_state(*order);
  }

  RefundedTickets tickets;
  Objections objections;
  take_by_codes(world, *order, request.codes, tickets, objections);
  if (!request.items.empty()) take_by_places(world, *order, request.items, tickets, objections);
  for (const Ticket& ticket : order->tickets) {
    if (!names_tickets && (!is_sold || !ticket.refunded)) tickets[&ticket] = is_sold;
  }
  const std::int64_t amount = request.amount.value_or(usual_refund(world, *order, tickets));
  if (amount < 0 || amount > left_of_payment(world, *order)) {
    objections.push_back({Status::invalid_amount});
  }
  if (!objections.empty()) return objections;
  return make_refund(world, *order, tickets,
                     {{.refund = request.refund,
                       .amount = amount,
                       .reason = msg::RefundReason::requested,
                       .by = call.caller},
                      request},
                     call.now);
}

Expected expect(World& world, const msg::SettleRefund& request, const Call& call) {
  Refund* refund = world.refund(request.refund);
  if (refund == nullptr) return only(Status::unknown_refund);
  if (refund->details.settled_at == 0) {
    refund->details.settled_at = call.now;
    refund->details.settled_by = call.caller;
    refund->settling = request.change;
  }
  if (refund->settling &&
      (refund->settling != request.change || refund->details.settled_by != call.caller)) {
    return Objections{{Status::already_settled, {.refund = refund->details}}};
  }
  return refund->details;
}

Expected expect(World& world, const msg::ListRefunds& request, const Call& call) {
  auto all = refunds_where(world, [&](const msg::Refund& refund) {
    return (request.include_settled || refund.settled_at == 0) &&
           !world.filed_payments.contains(refund.payment) &&
           (request.showing.empty() || refund.showing == request.showing);
  });
  return first_page(&msg::RefundPage::refunds, std::move(all), request.limit, call);
}

}  // namespace usher::model
