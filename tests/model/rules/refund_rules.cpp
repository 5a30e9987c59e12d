#include <ranges>

#include "tests/model/selling/selling.hpp"

namespace usher::model {
namespace {

std::int64_t kept_for(const Order& order, const RefundedTickets& tickets) {
  if (!order.has_money()) return 0;
  return total_of(tickets, [](const auto& each) { return each.first->kept(); });
}

std::int64_t owed_back(const Ticket& ticket, bool keeps_fees) {
  return keeps_fees ? std::max<std::int64_t>(ticket.kept() - ticket.fee, 0) : ticket.kept();
}

// Over the tickets, by what each is owed.
std::vector<std::int64_t> spread_over(const RefundedTickets& tickets, std::int64_t amount,
                                      bool keeps_fees) {
  std::vector<std::int64_t> weights;
  for (const auto& [ticket, taken] : tickets) {
    weights.push_back(std::max<std::int64_t>(owed_back(*ticket, keeps_fees), 0));
  }
  return split(amount, weights);
}

// Takes so much of the order's money, from the newest payment back.
std::vector<PaidIn> draw_money(Order& order, std::int64_t amount, std::int64_t PaidIn::* as) {
  std::vector<PaidIn> parts;
  for (PaidIn& source : std::views::reverse(order.money)) {
    const std::int64_t part = std::min(amount, source.left());
    if (part > 0) parts.push_back({source.payment, part});
    source.*as += part;
    amount -= part;
  }
  return parts;
}

void take_by_codes(const World& world, const Order& order, const std::vector<std::string>& codes,
                   RefundedTickets& taken, Objections& objections) {
  std::vector<Ticket> named;
  for (const std::string& code : codes) {
    const std::vector<const Ticket*> tickets = tickets_coded(order, code);
    if (tickets.empty()) {
      objections.push_back({Status::unknown_ticket});
    } else if (std::ranges::all_of(tickets, &Ticket::refunded)) {
      objections.push_back(
          refusal_in(*world.showing(tickets[0]->place.showing), Status::ticket_refunded));
    }
    for (const Ticket* ticket : tickets) {
      if (ticket->refunded) continue;
      if (!taken.emplace(ticket, true).second) objections.push_back({Status::invalid_request});
      named.push_back(*ticket);
    }
  }
  object_to_half_couples(world, named, objections);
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

void take_off_sale(World& world, const Order& order, const Place& place) {
  Showing& showing = *world.showing(place.showing);
  make_public(world, order, place, &msg::Counts::free);
  if (const auto* area = find_by(world.plan_of(showing).areas, place.area, &msg::Area::name)) {
    showing.capacities[area->name] = showing.capacity_of(*area) - 1;
  } else {
    showing.block(place.seat);
  }
}

Ticket& own_ticket(Order& order, const Ticket* ticket) {
  return order.tickets[ticket - order.tickets.data()];
}

// An order lasts while it has a ticket, or one that is given back and not paid out.
void let_tickets_go(World& world, Order& order, const RefundedTickets& tickets, OrderState last,
                    Time now) {
  for (const auto& [ticket, taken] : tickets) own_ticket(order, ticket).given_back = GivenBack::no;
  const auto stays = [&](const Ticket& each) {
    return !tickets.contains(&each) && each.is_owned();
  };
  if (std::ranges::none_of(tickets, &RefundedTickets::value_type::second)) {
    return order.move_to(order.state, now);
  }
  if (std::ranges::none_of(order.tickets, stays)) return move_order(world, order, last, now);
  for (const auto& [ticket, taken] : tickets) {
    if (taken) recount_set_aside(world, order, *ticket, &msg::Counts::sold, &msg::Counts::free);
    own_ticket(order, ticket).refunded = true;
  }
  go_on_with_fewer(world, order, now);
}

}  // namespace

msg::RefundedTicket line_for(const World& world, const Ticket& ticket, bool taken) {
  msg::RefundedTicket out{.showing = ticket.place.showing,
                          .plan_id = world.plan_id_of(ticket.place),
                          .price = ticket.price,
                          .share = ticket.share,
                          .taken = taken,
                          .type = ticket.type};
  const auto& areas = world.plan_of(ticket.place).areas;
  if (const msg::Area* area = find_by(areas, ticket.place.area, &msg::Area::name)) {
    out.area = area - areas.data();
  } else {
    out.seats = {ticket.place.seat};
  }
  return out;
}

msg::Refund pay_back_money(World& world, Order& order, Refund first, std::vector<Uuid> ids,
                           Time now) {
  msg::Refund& details = first.details;
  std::vector<PaidIn> parts = draw_money(order, details.amount, &PaidIn::paid_back);
  if (parts.empty()) parts.push_back({order.has_money() ? order.money.back().payment : ""});
  ids.resize(parts.size());
  details.refund = first.made_with = first.request ? first.request->refund : ids[0];
  details.payment = parts[0].payment;
  details.amount = parts[0].amount;
  details.order = order.id;
  details.currency = order.currency;
  for (std::size_t at = 1; at < parts.size(); ++at) {
    details.further.push_back({ids[at], parts[at].payment, parts[at].amount});
  }
  msg::Refund made = open_refund(world, first, now);
  for (const auto& [id, payment, amount] : made.further) {
    open_refund(world,
                {.details = {.refund = id,
                             .payment = payment,
                             .order = order.id,
                             .amount = amount,
                             .currency = order.currency,
                             .reason = made.reason,
                             .by = made.by,
                             .showing = made.showing},
                 .made_with = made.refund},
                now);
  }
  return made;
}

const msg::Refund& open_refund(World& world, Refund refund, Time now) {
  const msg::Payment* payment = world.payment(refund.details.payment);
  refund.details.venue =
      payment != nullptr ? payment->venue : world.venue_of(*world.order(refund.details.order));
  refund.details.created_at = now;
  if (refund.details.amount == 0) refund.details.settled_at = now;
  if (refund.made_with.is_nil()) refund.made_with = refund.details.refund;
  world.refunds_made.push_back(refund.details.refund);
  return world.refunds.emplace_back(refund).details;
}

std::vector<msg::Refund> refunds_of(const World& world, const std::string& payment) {
  std::vector<msg::Refund> found;
  for (const Refund& refund : world.refunds) {
    if (refund.details.payment == payment) found.push_back(refund.details);
  }
  return found;
}

// Of the places in one area, unused ones go first.
void take_tickets(const World& world, const Order& order, const std::vector<msg::Item>& items,
                  RefundedTickets& taken, Objections& objections, GivenBack standing) {
  const auto can_take = [&](const Ticket& ticket) {
    return !taken.contains(&ticket) &&
           (standing == GivenBack::no ? !ticket.refunded : ticket.given_back == standing);
  };
  if (items.empty()) {
    for (const Ticket& ticket : order.tickets) {
      if (can_take(ticket)) taken[&ticket] = true;
    }
    return;
  }
  for (const Ticket& asked : tickets_for(world, items, objections)) {
    const Ticket* held = nullptr;
    for (const Ticket& ticket : order.tickets) {
      if (!can_take(ticket) || ticket.place != asked.place) continue;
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

std::int64_t usual_refund(const Order& order, const RefundedTickets& tickets, bool keeps_fees) {
  const std::int64_t owed =
      total_of(tickets, [&](const auto& each) { return owed_back(*each.first, keeps_fees); });
  return std::clamp<std::int64_t>(owed, 0, total_of(order.money, &PaidIn::left));
}

msg::Refund make_refund(World& world, Order& order, const RefundedTickets& tickets, Refund refund,
                        const std::vector<Uuid>& ids, Time now) {
  msg::Refund& details = refund.details;
  details.kept = kept_for(order, tickets) - details.amount;
  const std::vector<std::int64_t> parts =
      spread_over(tickets, details.amount, details.reason == msg::RefundReason::returned);
  std::vector<Place> used;
  auto next_part = parts.begin();
  for (const auto& [ticket, taken] : tickets) {
    const std::int64_t part = *next_part++;
    if (!taken && part == 0 && ticket->given_back == GivenBack::no) continue;
    msg::RefundedTicket& line = details.tickets.emplace_back(line_for(world, *ticket, taken));
    line.amount = part;
    line.used =
        taken && details.reason == msg::RefundReason::requested && is_used(world, order, *ticket);
    if (line.used) used.push_back(ticket->place);
    own_ticket(order, ticket).paid_back += part;
  }
  let_tickets_go(world, order, tickets, OrderState::refunded, now);
  for (const Place& place : used) take_off_sale(world, order, place);
  return pay_back_money(world, order, refund, ids, now);
}

std::vector<PaidIn> pass_money_on(World& world, Order& order, const RefundedTickets& tickets,
                                  std::int64_t most, OrderState last, const Call& call) {
  const std::int64_t credit = usual_refund(order, tickets);
  const std::int64_t passed = std::min(credit, most);
  Refund surplus{{.amount = credit - passed,
                  .reason = msg::RefundReason::exchanged,
                  .by = call.caller,
                  .kept = kept_for(order, tickets) - credit}};
  const std::vector<std::int64_t> credits = spread_over(tickets, credit, false);
  const std::vector<std::int64_t> parts = split(passed, credits);
  for (const auto& [ticket, taken] : tickets) {
    const std::size_t at = surplus.details.tickets.size();
    msg::RefundedTicket& line =
        surplus.details.tickets.emplace_back(line_for(world, *ticket, true));
    line.passed_on = parts[at];
    line.amount = credits[at] - parts[at];
    own_ticket(order, ticket).passed_on += line.passed_on;
    own_ticket(order, ticket).paid_back += line.amount;
  }
  let_tickets_go(world, order, tickets, last, call.now);
  if (passed < credit) pay_back_money(world, order, surplus, call.refund_ids, call.now);
  std::vector<PaidIn> money = draw_money(order, passed, &PaidIn::passed_on);
  std::ranges::reverse(money);
  return money;
}

Expected expect(World& world, const msg::RefundOrder& request, const Call& call) {
  const bool names_tickets = !request.items.empty() || !request.codes.empty();
  if (request.all && names_tickets) return only(Status::invalid_request);
  if (const Refund* known = world.refund(request.refund)) {
    if (!known->request || !is_same_request(*known->request, request)) {
      return only(Status::refund_id_reused);
    }
    return known->details;
  }
  Order* order = world.order(request.order);
  if (order == nullptr) return only(Status::unknown_order);
  if (request.version != 0 && request.version != order->version) {
    return Objections{{Status::stale_version, {.version = order->version}}};
  }
  if (archive_of(world, *order) != nullptr) return only(Status::wrong_state);
  const bool has_tickets =
      order->is_live() && std::ranges::any_of(order->tickets, &Ticket::is_owned);
  const bool is_sold = has_tickets && order->state == OrderState::sold;
  if (!is_sold &&
      (has_tickets || !order->has_money() || names_tickets || request.amount.value_or(0) == 0)) {
    return refuse_in_state(*order);
  }

  RefundedTickets tickets;
  Objections objections;
  take_by_codes(world, *order, request.codes, tickets, objections);
  if (is_sold && (!request.items.empty() || !names_tickets)) {
    take_tickets(world, *order, request.items, tickets, objections);
  }
  for (const Ticket& ticket : order->tickets) {
    if (!names_tickets && (!is_sold || ticket.given_back != GivenBack::no)) {
      tickets[&ticket] = false;
    }
  }
  const std::int64_t amount = request.amount.value_or(usual_refund(*order, tickets));
  if (amount < 0 || amount > total_of(order->money, &PaidIn::left)) {
    objections.push_back({Status::invalid_amount});
  }
  if (!objections.empty()) return objections;
  return make_refund(
      world, *order, tickets,
      {{.amount = amount, .reason = msg::RefundReason::requested, .by = call.caller}, request},
      call.refund_ids, call.now);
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
  std::vector<msg::Refund> all;
  std::uint32_t limit = request.limit == 0 ? 100 : request.limit;
  Uuid last_decision;
  for (const Refund& each : world.refunds) {
    const msg::Refund& refund = each.details;
    if ((!request.include_settled && refund.settled_at != 0) ||
        world.filed_payments.contains(refund.payment) ||
        (!request.showing.empty() && refund.showing != request.showing)) {
      continue;
    }
    // A page does not end among refunds that were made together.
    if (all.size() == limit && each.made_with == last_decision) ++limit;
    last_decision = each.made_with;
    all.push_back(refund);
  }
  return first_page(&msg::RefundPage::refunds, std::move(all), limit, call);
}

}  // namespace usher::model
