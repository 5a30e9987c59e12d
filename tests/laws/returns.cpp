// Law 3. Giving tickets back one at a time, in any order, comes to the same as all at once.
//
// That holds if each ticket has a share that nothing else changes, and brings back just that.

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "tests/laws/checks.hpp"

namespace usher::laws {
namespace {

// Either rounding of the exact share will do.
Result<void> check_shared_by_price(const Change& change) {
  const Tickets& tickets = change.after.held;
  const Money total = change.after.total;
  const Money prices = sum(tickets, &Ticket::price);
  const Money weights = prices > 0 ? prices : std::ssize(tickets);
  if (tickets.size() > 1) {
    change.count("law 3: a coupon was shared", total < prices);
    change.count("law 3: a fee was shared", total > prices);
    change.count("law 3: a fee was shared over free tickets", prices == 0 && total > 0);
  }
  for (const Ticket& ticket : tickets) {
    const Money exact = (prices > 0 ? ticket.price : 1) * total;
    change.count("law 3: a share was rounded", exact % weights != 0);
    if (std::abs(ticket.share * weights - exact) < weights) continue;
    return Error{fmt::format("a ticket of {} among {} has {} of a total of {}", ticket.price,
                             prices, ticket.share, total)};
  }
  return {};
}

Result<void> check_shares_stay(const Change& change) {
  const Tickets gone = without(change.before.held, change.after.held);
  const Tickets come = without(change.after.held, change.before.held);
  if (change.event.type != EventType::order_swapped) {
    if (come.empty() && gone == tickets_taken(change.event)) return {};
    return Error{"the tickets or their shares are not those that the order had"};
  }
  // Once the total is fixed, the share of a place that is dropped must go to those that stay.
  const bool may_move = change.after.state != OrderState::locked &&
                        change.after.held.size() < change.before.held.size();
  for (const Ticket& old : gone) {
    for (const Ticket& fresh : come) {
      if (old.showing != fresh.showing || old.spot != fresh.spot || may_move) continue;
      return Error{
          fmt::format("a place that was kept goes from {} with a share of {} to {} with {}",
                      old.price, old.share, fresh.price, fresh.share)};
    }
  }
  return {};
}

// Only what staff gave beyond other tickets' shares can leave too little for these: of the payment,
// or of what was paid for a showing that is cancelled.
Result<void> check_default_refund(const Change& change) {
  const auto& [event, books, before, after, tally] = change;
  for (const msg::RefundedTicket& ticket : event.refund->tickets) {
    const bool is_cancelled = books.cancelled_showings.contains(ticket.showing);
    const bool is_capped =
        after.gifts > 0 &&
        (after.left() == 0 || (is_cancelled && after.takings.at(ticket.showing) <= 0));
    if (!ticket.taken) {
      if (ticket.amount == 0 || is_cancelled) continue;
      return Error{
          fmt::format("{} that was kept for {} comes back unasked", ticket.amount, ticket.showing)};
    }
    if (ticket.amount == ticket.share || (is_capped && ticket.amount < ticket.share)) continue;
    return Error{
        fmt::format("a ticket with a share of {} brings back {}", ticket.share, ticket.amount)};
  }
  return {};
}

void count_refund(const Change& change) {
  const auto& [event, books, before, after, tally] = change;
  const bool asked = event.refund->asked;
  const bool is_part = event.type == EventType::tickets_refunded;
  const bool is_adjusted = sum(before.held, &Ticket::share) != sum(before.held, &Ticket::price);
  const bool by_venue = event.refund->reason == msg::RefundReason::showing_cancelled;
  change.count("law 3: a part refund without an amount", is_part && !asked && !by_venue);
  change.count("law 3: a part refund with an amount", is_part && asked);
  change.count("law 3: a part refund with a coupon or fee", is_part && !asked && is_adjusted);
  change.count("law 3: a refund after money was kept", !asked && before.kept > 0);
  change.count("law 3: a refund for a cancelled showing", by_venue);
  change.count("law 3: one showing of several was cancelled", by_venue && is_part);
  change.count("law 3: kept money came back", event.type == EventType::remainder_refunded);
}

// A cancelling gives back all at once, whatever had been given back before it.
Result<void> check_wound_up(const Change& change) {
  const std::string& showing = change.event.showing->name;
  for (const auto& [order, account] : change.books.accounts) {
    const auto takings = account.takings.find(showing);
    if (takings == account.takings.end() || takings->second <= 0 || account.left() == 0) continue;
    return Error{fmt::format("{} is cancelled, and still has {} from order {}", showing,
                             takings->second, to_string(order))};
  }
  return {};
}

}  // namespace

Result<void> check_returns(const Change& change) {
  const msg::Event& event = change.event;
  if (event.type == EventType::showing_wound_up) return check_wound_up(change);
  if (!event.order) return {};
  if (makes_offer(event)) return check_shared_by_price(change);
  USHER_TRY(check_shares_stay(change));
  if (!event.refund || !change.after.is_paid()) return {};
  count_refund(change);
  return event.refund->asked ? Result<void>() : check_default_refund(change);
}

}  // namespace usher::laws
