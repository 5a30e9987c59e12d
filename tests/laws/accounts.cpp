#include "tests/laws/accounts.hpp"

#include <algorithm>
#include <iterator>

namespace usher::laws {
namespace {

template <class T>
T nth_or_zero(const std::vector<T>& values, std::size_t at) {
  return at < values.size() ? values[at] : 0;
}

Spot spot_in(const auto& item, std::size_t at) {
  return {item.plan_id, item.area.has_value(), item.area.value_or(nth_or_zero(item.seats, at))};
}

void add_takings(Account& account, const Tickets& tickets, Money sign) {
  for (const Ticket& ticket : tickets) account.takings[ticket.showing] += sign * ticket.share;
}

void enter_refund(Account& account, const msg::Event& event) {
  const msg::EventRefund& refund = *event.refund;
  const Tickets taken = tickets_taken(event);
  const Money shares = sum(taken, &Ticket::share);
  account.returned += shares;
  account.refunded += refund.amount;
  if (!account.is_paid()) return;
  if (refund.asked && !taken.empty()) account.gifts += std::max<Money>(refund.amount - shares, 0);
  account.kept += shares;
  for (const msg::RefundedTicket& ticket : refund.tickets) {
    account.kept -= ticket.amount;
    account.takings[ticket.showing] -= ticket.amount;
  }
}

}  // namespace

Tickets tickets_in(const std::vector<msg::EventItem>& items) {
  Tickets tickets;
  for (const msg::EventItem& item : items) {
    for (std::size_t at = 0; at < item.quantity; ++at) {
      tickets.push_back({item.showing, spot_in(item, at), nth_or_zero(item.prices, at),
                         nth_or_zero(item.shares, at)});
    }
  }
  std::ranges::sort(tickets);
  return tickets;
}

Tickets tickets_taken(const msg::Event& event) {
  Tickets tickets;
  if (!event.refund) return tickets;
  for (const msg::RefundedTicket& each : event.refund->tickets) {
    if (each.taken) tickets.push_back({each.showing, spot_in(each, 0), each.price, each.share});
  }
  std::ranges::sort(tickets);
  return tickets;
}

Tickets without(const Tickets& tickets, const Tickets& others) {
  Tickets rest;
  std::ranges::set_difference(tickets, others, std::back_inserter(rest));
  return rest;
}

Money sum(const Tickets& tickets, Money Ticket::* part) {
  Money all = 0;
  for (const Ticket& ticket : tickets) all += ticket.*part;
  return all;
}

bool opens_order(const msg::Event& event) {
  return event.type == EventType::order_locked || event.type == EventType::order_booked;
}

bool makes_offer(const msg::Event& event) {
  return opens_order(event) || event.type == EventType::order_checked_out;
}

Account account_after(Account account, const msg::Event& event, Time now) {
  const msg::EventOrder& order = *event.order;
  if (opens_order(event)) account.opened_by = event.sequence;
  account.state = order.state;
  // A lock ends at its deadline, even if a server that was down tells of it much later.
  const bool is_late = order.state == OrderState::expired && account.expires_at < event.decided_at;
  account.changed_at = now - (is_late ? event.decided_at - account.expires_at : 0);
  if (order.expires_at != 0) account.expires_at = order.expires_at;
  account.total = order.total;

  // A refunded order's event lists the tickets that it held last.
  Tickets held = order.state == OrderState::refunded ? Tickets() : tickets_in(order.items);
  if (event.type == EventType::order_swapped && account.is_paid()) {
    add_takings(account, account.held, -1);
    add_takings(account, held, 1);
  }
  account.held = std::move(held);
  if (makes_offer(event)) account.offered = account.held;

  if (event.payment) {
    account.payment = event.payment->payment;
    account.currency = event.payment->currency;
    account.paid += event.payment->amount;
    add_takings(account, account.held, 1);
  }
  if (event.refund) enter_refund(account, event);
  return account;
}

}  // namespace usher::laws
