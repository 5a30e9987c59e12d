// Swap: an order gives up its tickets in a showing and takes others, in one decision.

#include "engine/orders/swap.hpp"

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/fingerprint.hpp"
#include "engine/operations.hpp"
#include "engine/orders/claims.hpp"
#include "engine/orders/order_changes.hpp"

namespace usher::engine {
namespace {

// Gives the places that the order keeps the prices that they had. Returns whether it keeps all and
// gains none.
bool keep_prices(ShowingTickets held, ShowingTickets& wanted) {
  const bool as_many = held.tickets.size() == wanted.tickets.size();
  for (PricedPlace& ticket : wanted.tickets) {
    const auto kept = std::ranges::find(held.tickets, ticket.place, &PricedPlace::place);
    if (kept == held.tickets.end()) continue;
    ticket.price = kept->price;
    held.tickets.erase(kept);
  }
  return as_many && held.tickets.empty();
}

Checked<void> check_swappable(const State& state, const Order& order, const Claim& claim) {
  for (const Ticket& ticket : order.tickets) {
    const ShowingHandle showing = order.parts[ticket.part].showing;
    if (!claim.is_in(showing)) continue;
    // A fresh ticket would admit a second time.
    if (order.scan_of(ticket) != nullptr) {
      return refuse(Status::wrong_state, "a ticket of the order has been used at the door");
    }
    if (order.visit() != nullptr && !order.has_tickets_in(showing)) {
      return refuse(Status::wrong_state, fmt::format("{} is no longer a part of this visit",
                                                     state.showings[showing].details.name.view()));
    }
  }
  return {};
}

// What the order would be after the swap must fit its payment and the bounds of any order.
Checked<void> check_swapped(const Order& order, const OrderFacts& after) {
  if (order.state != OrderState::locked && after.total != order.total()) {
    return refuse(
        Status::price_differs,
        fmt::format("the order is {}, so its total must stay {}; this would make it {}",
                    msg::name_of(order.state), format_amount(order.total(), after.currency),
                    format_amount(after.total, after.currency)));
  }
  std::size_t tickets = std::ranges::count(order.tickets, true, &Ticket::refunded);
  for (const ShowingTickets& item : after.items) tickets += item.tickets.size();
  if (tickets > kMaxTicketsPerOrder) return too_many_tickets();
  USHER_TRY(check_serials(order, tickets));
  return check_amount("an order's total", after.total.minor);
}

}  // namespace

Verdict decide(const State& state, const msg::Swap& request, const Context& context) {
  const auto handle = find_own_order(state, request.order, request.buyer);
  USHER_TRY(handle);
  const Order& order = state.orders[*handle];
  if (order.is_overdue(context.now)) return ExpireFirst{*handle};
  const Fingerprint fingerprint = fingerprint_of(request);
  if (order.extras && order.extras->last_swap == fingerprint) return Unchanged{};
  if (occupancy_of(order.state) == SeatState::free) return refuse_in_state(order, "swapped");
  USHER_TRY(check_version(order, request.version));
  if (is_unpaid(order.state)) USHER_TRY(check_not_cancelled(state, order));
  USHER_TRY(check_not_frozen(state, order));

  Claim claim{.allocation = order.allocation(),
              .is_for_old_order = true,
              .replaces = *handle,
              .marks = order.marks()};
  USHER_TRY(resolve_items(state, request.items, claim));
  OrderSwapped swapped{.order = next_facts(state, order),
                       .state = order.state,
                       .expires_at = order.deadline,
                       .fingerprint = fingerprint};
  bool same = true;
  for (ShowingTickets& wanted : claim.items) {
    const auto held =
        std::ranges::find(swapped.order.items, wanted.showing, &ShowingTickets::showing);
    if (held == swapped.order.items.end()) {
      return invalid(
          fmt::format("the order is not for {}: a swap stays within the order's showings",
                      wanted.showing.view()));
    }
    same = keep_prices(*held, wanted) && same;
    for (const PricedPlace& ticket : held->tickets) {
      swapped.order.total = swapped.order.total - ticket.price;
    }
    swapped.replaced.push_back(std::exchange(*held, wanted));
  }
  if (same) return Unchanged{};
  USHER_TRY(check_swappable(state, order, claim));
  swapped.order.total += claim.price();
  if (auto obstacle = check_claim(state, claim, request.buyer, context.now)) {
    return *std::move(obstacle);
  }
  USHER_TRY(check_swapped(order, swapped.order));
  return swapped;
}

Result<void> apply(State& state, Stamp stamp, const OrderSwapped& decision) {
  const auto handle = next_version(state, decision.order);
  USHER_TRY(handle);
  Order& order = state.orders[*handle];
  const Amount before = order.total();
  USHER_TRY(replace_tickets(state, *handle, decision.order.items, stamp.sequence));
  if (order.state != decision.state ||
      (order.state != OrderState::locked && order.total() != before)) {
    return Error{"the order is in another state, or its fixed total would change"};
  }
  order.split = false;
  order.need_extras().last_swap = decision.fingerprint;
  return {};
}

}  // namespace usher::engine
