#include "engine/orders/swap.hpp"

#include <algorithm>
#include <vector>

#include "engine/closing/closing.hpp"
#include "engine/orders/claims.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/swap_prices.hpp"
#include "engine/payments/refund_draft.hpp"
#include "engine/pricing/order_price.hpp"
#include "engine/requests/fingerprint.hpp"
#include "engine/requests/operations.hpp"
#include "engine/vouchers/redeeming.hpp"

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
  Amount adjustment;
  for (const ShowingTickets& item : items) {
    for (const PricedPlace& ticket : item.tickets) {
      price += ticket.price;
      adjustment += adjustment_of(ticket);
    }
  }
  return {price, adjustment};
}

// A lock pays today's fees for the tickets that it ends up with, as a new one would.
void charge_fees_again(const State& state, const StoredOrder& order, OrderSwapped& swapped) {
  const auto add_fees = [&](int sign) {
    for (ShowingTickets& item : swapped.order.items) {
      for (PricedPlace& ticket : item.tickets)
        ticket.share = ticket.share.value_or(ticket.price) + Amount{sign * ticket.fee.minor};
    }
  };
  add_fees(-1);
  std::vector<StoredAdjustment> fees = charge_fees(state, swapped.order.items);
  add_fees(1);
  const auto had = order.terms() ? order.terms()->fees : std::span<const StoredAdjustment>();
  if (std::ranges::equal(fees, had)) return;
  swapped.added_fees = sum_of(fees) - sum_of(had);
  swapped.order.total += swapped.added_fees;
  swapped.fees = std::move(fees);
}

Checked<void> check_terms_allow(const StoredOrder& order, const SwapPrices& prices) {
  const char* why = nullptr;
  if (order.is_season()) why = "a season's seats are the same in every showing";
  if (order.origin() && is_unpaid(order.state))
    why = "it is an exchange: release it, and exchange again";
  if (order.terms() && order.terms()->voucher != 0 && prices.adds_tickets())
    why = "its voucher covers no more tickets: make a new order for those";
  if (why == nullptr) return {};
  return refuse(Status::wrong_state, fmt::format("the order cannot be swapped so, since {}", why));
}

// Puts the claim's tickets into the decision, at what they cost this order.
Checked<void> price_swap(const State& state, const StoredOrder& order, const Claim& claim,
                         SwapPrices& prices, OrderSwapped& swapped) {
  USHER_TRY(prices.carry_types());
  OrderFacts& after = swapped.order;
  const Amount swapped_before = order.extras ? order.extras->swap_adjustment : Amount{};
  if (order.state == OrderState::locked) {
    prices.carry_adjustments(-swapped_before);
  } else if (const Amount extra = prices.carry_shares(amount_off(state, order));
             extra != Amount{}) {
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
  if (order.state == OrderState::locked) charge_fees_again(state, order, swapped);
  std::size_t tickets = order.tickets.size() - order.count_held();
  for (const ShowingTickets& item : after.items) tickets += item.tickets.size();
  if (tickets > kMaxTicketsPerOrder) return too_many_tickets();
  USHER_TRY(check_serials(order, tickets));
  return check_amount("an order's total", after.total.minor, after.currency);
}

}  // namespace

bool has_swapped(const StoredOrder& order, const msg::Swap& request) {
  if (const MadeChange* made = order.find_change({request.change})) {
    return made->fingerprint == fingerprint_of_items(request);
  }
  return order.extras && order.extras->last_swap == fingerprint_without_id(request);
}

Verdict decide(const State& state, const msg::Swap& request, const Context& context) {
  USHER_TRY_LET(handle, find_own_order(state, request.order, request.buyer));
  const StoredOrder& order = state.orders[handle];
  if (order.is_overdue(context.now)) return ExpireFirst{handle};
  if (has_swapped(order, request)) return Unchanged{};
  if (order.has_made({request.change})) return refuse_reused_change(request.change);
  if (occupancy_of(order.state) == SeatState::free) return refuse_in_state(order, "swapped");
  USHER_TRY(check_version(order, request.version));
  if (is_unpaid(order.state)) USHER_TRY(check_still_sellable(state, order, context.now));
  USHER_TRY(check_not_frozen(state, order));

  Claim claim{.allocation = order.allocation(),
              .is_for_old_order = true,
              .replaces = handle,
              .hashes = order.hashes(),
              .at_counter = order.counter,
              .opens_at = early_opening_of(state, order)};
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
  USHER_TRY(check_terms_allow(order, prices));
  USHER_TRY(check_swappable(state, order, claim));
  if (auto obstacle = check_claim(state, claim, request.buyer, context.now)) {
    return *std::move(obstacle);
  }
  USHER_TRY(price_swap(state, order, claim, prices, swapped));
  return swapped;
}

TicketsByShowing tickets_apart(const TicketsByShowing& tickets, const TicketsByShowing& others) {
  TicketsByShowing apart;
  for (const ShowingTickets& showing : tickets) {
    const auto other = std::ranges::find(others, showing.showing, &ShowingTickets::showing);
    if (other == others.end()) continue;
    auto& left = apart.emplace_back(showing).tickets;
    for (const PricedPlace& ticket : other->tickets) {
      const auto kept = std::ranges::find(left, ticket.place, &PricedPlace::place);
      if (kept != left.end()) left.erase(kept);
    }
  }
  return apart;
}

Result<void> apply(State& state, Stamp stamp, const OrderSwapped& decision) {
  USHER_TRY_LET(handle, next_version(state, decision.order));
  StoredOrder& order = state.orders[handle];
  const Amount total = order.total();
  std::vector<PlacedTicket> before = placed_tickets(state, order);

  const TicketsByShowing& items = decision.order.items;
  USHER_TRY(replace_tickets(state, handle, items, stamp.sequence));
  OrderExtras& extras = order.need_extras();
  extras.swap_adjustment += decision.adjustment;
  if (decision.fees) {
    if (!extras.terms) extras.terms = std::make_shared<OrderTerms>();
    extras.terms->fees = *decision.fees;
  }
  if (state.resales.has_offers() && !is_unpaid(order.state))
    note_resales(state, tickets_apart(items, decision.replaced));
  const auto has_shares = [](const ShowingTickets& item) {
    return !item.tickets.empty() && item.tickets.front().share;
  };
  if (std::ranges::any_of(items, has_shares)) {
    store_money(order, money_after_swap(order, items, std::move(before)));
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

std::optional<msg::Event> event_of(const OrderSwapped& swapped) {
  msg::Event event =
      order_event(EventType::order_swapped, swapped.order, swapped.state, swapped.expires_at);
  if (swapped.adjustment != Amount{}) {
    event.order->added_adjustments = {{std::string(kSwapLabel), swapped.adjustment.minor}};
  }
  if (swapped.added_fees != Amount{})
    event.order->added_adjustments.push_back({"fees", swapped.added_fees.minor});
  event.order->removed_items = event_items(tickets_apart(swapped.replaced, swapped.order.items));
  event.order->added_items = event_items(tickets_apart(swapped.order.items, swapped.replaced));
  return event;
}

}  // namespace usher::engine
