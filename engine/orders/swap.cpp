#include "engine/orders/swap.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "engine/closing/closing.hpp"
#include "engine/orders/claims.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/payments/refund_draft.hpp"
#include "engine/pricing/order_price.hpp"
#include "engine/requests/fingerprint.hpp"
#include "engine/requests/operations.hpp"
#include "engine/vouchers/redeeming.hpp"

namespace usher::engine {
namespace {

// The tickets that a swap takes and gives, in the showings that it names. It views the state and
// the claim, and writes the prices and shares of the claim's tickets.
class SwapPrices {
 public:
  SwapPrices(const State& state, Claim& claim) : state_(state), claim_(claim) {}

  // Call it for each of the claim's items in turn, with what the order holds in that showing.
  // Places that the order keeps keep their prices and shares.
  void compare(std::size_t part, const ShowingTickets& held);
  bool changes_nothing() const { return dropped_.empty() && gained_.empty(); }
  bool adds_tickets() const { return gained_.size() > dropped_.size(); }

  // New places get the types of the dropped ones, in order, and are standard once those run out.
  Checked<void> carry_types();

  // For a lock. New places have today's prices. Each takes over the part of the adjustments that a
  // dropped one had, and the parts that are left over go. `fees_gone` went so in earlier swaps.
  void carry_adjustments(Amount fees_gone);

  // After checkout or sale. The new places get all that was paid for the dropped ones. Returns what
  // they cost more, before or else after a voucher's `off_each`. That must be nothing if the swap
  // is to be made.
  Amount carry_shares(Amount off_each);

 private:
  struct Dropped {
    std::size_t part;
    PricedPlace ticket;
  };
  struct Gained {
    std::size_t part;
    PricedPlace* ticket;
  };

  Amount extra_price(Amount off_each = {}) const;
  void keep_prices_of_likes();

  const State& state_;
  Claim& claim_;
  std::vector<Dropped> dropped_;
  std::vector<Gained> gained_;
  Amount dearest_fee_;  // of the tickets held
};

Amount adjustment_of(const PricedPlace& ticket) {
  return ticket.share ? *ticket.share - ticket.price - ticket.fee : Amount{};
}

// A discount never becomes a larger part of the price. Otherwise a buyer could have a coupon worked
// out on the dearest seats, and then swap to the cheapest.
Amount inherited_adjustment(const PricedPlace& old, Amount price) {
  const Amount adjustment = adjustment_of(old);
  if (adjustment >= Amount{} || price >= old.price) return adjustment;
  return {static_cast<std::int64_t>(static_cast<__int128_t>(adjustment.minor) * price.minor /
                                    old.price.minor)};
}

void SwapPrices::compare(std::size_t part, const ShowingTickets& held) {
  auto left = held.tickets;
  for (const PricedPlace& ticket : left) {
    dearest_fee_ = std::max(dearest_fee_, adjustment_of(ticket));
  }
  for (PricedPlace& ticket : claim_.items[part].tickets) {
    const auto kept = std::ranges::find(left, ticket.place, &PricedPlace::place);
    if (kept == left.end()) {
      gained_.push_back({part, &ticket});
      continue;
    }
    ticket = *kept;
    claim_.items[part].note_type(state_.showings[claim_.showings[part]].details.tariff,
                                 ticket.type);
    left.erase(kept);
  }
  for (const PricedPlace& ticket : left) dropped_.push_back({part, ticket});
}

Checked<void> SwapPrices::carry_types() {
  std::vector<Dropped> left = dropped_;
  for (const auto& [part, ticket] : gained_) {
    const auto replaced = std::ranges::find(left, part, &Dropped::part);
    if (replaced == left.end()) continue;
    USHER_TRY(set_type(state_.showings[claim_.showings[part]], replaced->ticket.type,
                       claim_.items[part], *ticket));
    left.erase(replaced);
  }
  return {};
}

void SwapPrices::carry_adjustments(Amount fees_gone) {
  // Dearest first, and otherwise as they were.
  std::multimap<Amount, Dropped, std::greater<>> left;
  std::multimap<Amount, Gained, std::greater<>> gained;
  for (const Dropped& each : dropped_) left.emplace(each.ticket.price, each);
  for (const Gained& each : gained_) gained.emplace(each.ticket->price, each);
  for (const auto& entry : gained) {
    const auto [part, ticket] = entry.second;
    const auto replaced =
        std::ranges::find(left, part, [](const auto& each) { return each.second.part; });
    if (replaced != left.end()) {
      ticket->share = ticket->price + inherited_adjustment(replaced->second.ticket, ticket->price);
      left.erase(replaced);
      continue;
    }
    // Or swapping down and up again would shed the fees.
    const Amount fee = std::clamp(fees_gone, Amount{}, dearest_fee_);
    ticket->share = ticket->price + fee;
    fees_gone = fees_gone - fee;
  }
}

Amount SwapPrices::extra_price(Amount off_each) const {
  Amount extra;
  for (const Gained& gained : gained_) extra += price_less(*gained.ticket, off_each);
  for (const Dropped& dropped : dropped_) extra = extra - price_less(dropped.ticket, off_each);
  return extra;
}

// A place's like has its category and type, and the same price today.
void SwapPrices::keep_prices_of_likes() {
  std::vector<Dropped> left = dropped_;
  for (const Gained& gained : gained_) {
    const StoredShowing& showing = state_.showings[claim_.showings[gained.part]];
    const auto like = std::ranges::find_if(left, [&](const Dropped& dropped) {
      const Place place = dropped.ticket.place;
      return dropped.part == gained.part && dropped.ticket.type == gained.ticket->type &&
             showing.price_of(place, dropped.ticket.type) == gained.ticket->price &&
             showing.plan->category_of(place) == showing.plan->category_of(gained.ticket->place);
    });
    if (like == left.end()) continue;
    gained.ticket->price = like->ticket.price;
    left.erase(like);
  }
}

Amount SwapPrices::carry_shares(Amount off_each) {
  if (extra_price() != Amount{}) keep_prices_of_likes();
  std::vector<PricedPlace*> receivers;
  receivers.reserve(gained_.size());
  for (const Gained& gained : gained_) receivers.push_back(gained.ticket);
  if (receivers.empty()) {
    for (ShowingTickets& item : claim_.items) {
      for (PricedPlace& ticket : item.tickets) receivers.push_back(&ticket);
    }
  }
  Amount freed;
  Amount freed_fees;
  for (const Dropped& dropped : dropped_) {
    freed += dropped.ticket.share.value_or(Amount{});
    freed_fees += dropped.ticket.fee;
  }
  std::vector<Amount> prices;
  std::vector<Amount> lessened;
  for (const PricedPlace* receiver : receivers) {
    prices.push_back(receiver->price);
    lessened.push_back(price_less(*receiver, off_each));
  }
  const std::vector<Amount> parts = share_out(freed - freed_fees, lessened);
  const std::vector<Amount> fees = share_out(freed_fees, prices);
  for (std::size_t at = 0; at < receivers.size(); ++at) {
    receivers[at]->share = receivers[at]->share.value_or(Amount{}) + parts[at] + fees[at];
    receivers[at]->fee += fees[at];
  }
  return extra_price() != Amount{} ? extra_price() : extra_price(off_each);
}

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
  std::vector<Amount> fees;
  for (const ShowingTickets& item : items) {
    for (const PricedPlace& ticket : item.tickets) {
      shares.push_back(std::max(ticket.share.value_or(Amount{}), Amount{}));
      fees.push_back(ticket.fee);
    }
  }
  const std::vector<Amount> parts = share_out(refunded, shares);
  OrderMoney money;
  std::size_t held = 0;
  for (const StoredTicket& ticket : order.tickets) {
    money.push_back(ticket.refunded ? gone[money.size() - held]
                                    : TicketMoney{shares[held], parts[held], fees[held]});
    held += !ticket.refunded;
  }
  return money;
}

// The tickets whose places `others` lacks, in the showings that both have.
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

Result<void> apply(State& state, Stamp stamp, const OrderSwapped& decision) {
  USHER_TRY_LET(handle, next_version(state, decision.order));
  StoredOrder& order = state.orders[handle];
  const Amount total = order.total();
  const OrderMoney money = money_of(order, balance_of(state, order).refunded);
  std::vector<bool> went;
  for (const StoredTicket& ticket : order.tickets) went.push_back(ticket.refunded);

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
