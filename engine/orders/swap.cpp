// Swap: an order gives up its tickets in a showing and takes others, in one decision.

#include "engine/orders/swap.hpp"

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/orders/claims.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/swap_prices.hpp"
#include "engine/payments/refund_draft.hpp"
#include "engine/requests/fingerprint.hpp"
#include "engine/requests/operations.hpp"

namespace usher::engine {
namespace {

// A client that names no version reads it first, so only the rest tells a resend by its id.
Fingerprint fingerprint_of_items(const msg::Swap& request) {
  return fingerprint_of(msg::Swap{.items = request.items});
}

Fingerprint fingerprint_without_id(const msg::Swap& request) {
  return fingerprint_of(msg::Swap{request.order, request.buyer, request.version, request.items});
}

Checked<void> check_swappable(const State& state, const StoredOrder& order, const Claim& claim) {
  for (const StoredTicket& ticket : order.tickets) {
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

// The prices of the order's tickets in the items, and their part of the adjustments.
std::pair<Amount, Amount> price_and_adjustment(const TicketsByShowing& items) {
  Amount price;
  Amount share;
  for (const ShowingTickets& item : items) {
    for (const PricedPlace& ticket : item.tickets) {
      price += ticket.price;
      share += ticket.share.value_or(ticket.price);
    }
  }
  return {price, share - price};
}

// Puts the claim's tickets into the decision, at what they cost this order.
Checked<void> price_swap(const StoredOrder& order, const Claim& claim, SwapPrices& prices,
                         OrderSwapped& swapped) {
  OrderFacts& after = swapped.order;
  const Amount swapped_before = order.extras ? order.extras->swap_adjustment : Amount{};
  if (order.state == OrderState::locked) {
    prices.carry_adjustments(-swapped_before);
  } else if (const Amount extra = prices.carry_shares(); extra != Amount{}) {
    return refuse(Status::price_differs,
                  fmt::format("the order is {}, so its total must stay {}; this would make it {}",
                              msg::name_of(order.state), format_amount(after.total, after.currency),
                              format_amount(after.total + extra, after.currency)));
  }
  const auto [old_price, old_adjustment] = price_and_adjustment(swapped.replaced);
  const auto [price, adjustment] = price_and_adjustment(claim.items);
  swapped.adjustment = adjustment - old_adjustment;
  after.total += price - old_price + swapped.adjustment;
  for (const Amount amount : {swapped.adjustment, swapped_before + swapped.adjustment}) {
    USHER_TRY(check_amount("an adjustment", std::max(amount, -amount).minor, after.currency));
  }
  for (const ShowingTickets& item : claim.items) {
    *std::ranges::find(after.items, item.showing, &ShowingTickets::showing) = item;
  }
  std::size_t tickets = std::ranges::count(order.tickets, true, &StoredTicket::refunded);
  for (const ShowingTickets& item : after.items) tickets += item.tickets.size();
  if (tickets > kMaxTicketsPerOrder) return too_many_tickets();
  USHER_TRY(check_serials(order, tickets));
  return check_amount("an order's total", after.total.minor, after.currency);
}

// For an order whose tickets have just been replaced by `items`. `before` and `went` are of the
// tickets that it had.
OrderMoney money_after_swap(const StoredOrder& order, const TicketsByShowing& items,
                            const OrderMoney& before, const std::vector<bool>& went) {
  std::vector<TicketMoney> gone;
  // Only refunds that 0.1.0 made can have reached tickets that the order still holds.
  Amount refunded;
  for (std::size_t at = 0; at < before.size(); ++at) {
    if (went[at]) gone.push_back(before[at]);
    if (!went[at]) refunded += before[at].refunded;
  }
  std::vector<Amount> shares;
  for (const ShowingTickets& item : items) {
    for (const PricedPlace& ticket : item.tickets) {
      shares.push_back(std::max(ticket.share.value_or(Amount{}), Amount{}));
    }
  }
  const std::vector<Amount> parts = share_out(refunded, shares);
  OrderMoney money;
  std::size_t held = 0;
  for (const StoredTicket& ticket : order.tickets) {
    money.push_back(ticket.refunded ? gone[money.size() - held]
                                    : TicketMoney{shares[held], parts[held]});
    held += !ticket.refunded;
  }
  return money;
}

}  // namespace

bool has_swapped(const StoredOrder& order, const msg::Swap& request) {
  if (const MadeChange* made = order.find_change({request.change})) {
    return made->fingerprint == fingerprint_of_items(request);
  }
  return order.extras && order.extras->last_swap == fingerprint_without_id(request);
}

Verdict decide(const State& state, const msg::Swap& request, const Context& context) {
  const auto handle = find_own_order(state, request.order, request.buyer);
  USHER_TRY(handle);
  const StoredOrder& order = state.orders[*handle];
  if (order.is_overdue(context.now)) return ExpireFirst{*handle};
  if (has_swapped(order, request)) return Unchanged{};
  if (order.has_made({request.change})) return refuse_reused_change(request.change);
  if (occupancy_of(order.state) == SeatState::free) return refuse_in_state(order, "swapped");
  USHER_TRY(check_version(order, request.version));
  if (is_unpaid(order.state)) USHER_TRY(check_still_sellable(state, order, context.now));
  USHER_TRY(check_not_frozen(state, order));

  Claim claim{.allocation = order.allocation(),
              .is_for_old_order = true,
              .replaces = *handle,
              .marks = order.marks(),
              .at_counter = order.is_from_counter()};
  USHER_TRY(resolve_items(state, request.items, claim));
  OrderSwapped swapped{.order = next_facts(state, order),
                       .state = order.state,
                       .expires_at = order.deadline,
                       .fingerprint = fingerprint_without_id(request),
                       .change = {{request.change}, fingerprint_of_items(request)}};
  SwapPrices prices(state, claim);
  for (std::size_t part = 0; part < claim.items.size(); ++part) {
    const Name& showing = claim.items[part].showing;
    const auto held = std::ranges::find(swapped.order.items, showing, &ShowingTickets::showing);
    if (held == swapped.order.items.end()) {
      return invalid(fmt::format(
          "the order is not for {}: a swap stays within the order's showings", showing.view()));
    }
    prices.compare(part, swapped.replaced.emplace_back(*held));
  }
  if (prices.changes_nothing()) return Unchanged{};
  USHER_TRY(check_swappable(state, order, claim));
  if (auto obstacle = check_claim(state, claim, request.buyer, context.now)) {
    return *std::move(obstacle);
  }
  USHER_TRY(price_swap(order, claim, prices, swapped));
  return swapped;
}

Result<void> apply(State& state, Stamp stamp, const OrderSwapped& decision) {
  const auto handle = next_version(state, decision.order);
  USHER_TRY(handle);
  StoredOrder& order = state.orders[*handle];
  const Amount total = order.total();
  const OrderMoney money = money_of(order, balance_of(state, order).refunded);
  std::vector<bool> went;
  for (const StoredTicket& ticket : order.tickets) went.push_back(ticket.refunded);

  const TicketsByShowing& items = decision.order.items;
  USHER_TRY(replace_tickets(state, *handle, items, stamp.sequence));
  OrderExtras& extras = order.need_extras();
  extras.swap_adjustment += decision.adjustment;
  const auto has_shares = [](const ShowingTickets& item) {
    return !item.tickets.empty() && item.tickets.front().share;
  };
  if (std::ranges::any_of(items, has_shares)) {
    store_money(order, money_after_swap(order, items, money, went));
  }
  USHER_TRY(check_total(order));
  if (order.state != decision.state ||
      (order.state != OrderState::locked && order.total() != total)) {
    return Error{"the order is in another state, or its fixed total would change"};
  }
  order.split = false;
  extras.last_swap = decision.fingerprint;
  order.note_change(decision.change.id, decision.change.fingerprint);
  return {};
}

}  // namespace usher::engine
