#include "engine/orders/order_reply.hpp"

#include <algorithm>

#include "engine/orders/order_changes.hpp"
#include "engine/payments/refund_draft.hpp"
#include "schemas/copies.hpp"

namespace usher::engine {
namespace {

// An order has one item for its seats in each showing, and one for each area.
bool share_an_item(const StoredTicket& one, const StoredTicket& other) {
  return one.part == other.part && one.refunded == other.refunded &&
         (one.place.is_seat() ? other.place.is_seat() : one.place == other.place);
}

// Writes the item that begins with that ticket.
void write_item(const State& state, const StoredOrder& order, const OrderMoney& money,
                const StoredTicket& first, msg::OrderItemWriter out) {
  SmallList<std::uint32_t, 8> seats;
  SmallList<std::int64_t, 8> prices;
  SmallList<std::int64_t, 8> shares;
  SmallList<std::int64_t, 8> refunded;
  const TicketMoney* own = &money[&first - order.tickets.begin()];
  const StoredTicket* const end = order.tickets.end();
  for (const StoredTicket* ticket = &first; ticket != end; ++ticket, ++own) {
    if (!share_an_item(first, *ticket)) continue;
    if (ticket->place.is_seat()) seats.push_back(ticket->place.index());
    prices.push_back(ticket->price.minor);
    shares.push_back(own->share.minor);
    refunded.push_back(own->refunded.minor);
  }
  const StoredShowing& showing = showing_of(state, order, first);
  out.showing(showing.details.name);
  out.plan_id(static_cast<std::uint32_t>(showing.details.plan_id));
  out.seats(seats);
  if (!first.place.is_seat()) out.area(showing.plan->label_of(first.place));
  out.quantity(static_cast<std::uint32_t>(prices.size()));
  out.prices(prices);
  out.shares(shares);
  out.refunded(refunded);
}

void write_adjustments(const OrderExtras& extras, msg::OrderWriter out) {
  const bool swapped = extras.swap_adjustment != Amount{};
  auto list =
      out.adjustments(extras.adjustments.size() + extras.checkout_adjustments.size() + swapped);
  const auto add = [&](std::string_view label, Amount amount) {
    msg::AdjustmentWriter adjustment = list.add();
    adjustment.label(label);
    adjustment.amount(amount.minor);
  };
  for (const auto& [label, amount] : extras.adjustments) add(label, amount);
  for (const auto& [label, amount] : extras.checkout_adjustments) add(label, amount);
  if (swapped) add(kSwapLabel, extras.swap_adjustment);
}

void write_visit(const Visit& visit, OrderState state, msg::OrderWriter out) {
  out.checked_in_at(to_ms(visit.checked_in_at));
  out.ended_at(to_ms(visit.ended_at));
  if (state != OrderState::sold) return;
  out.check_in_opens_at(to_ms(visit.times.check_in_opens_at));
  out.check_in_closes_at(to_ms(visit.times.check_in_closes_at));
}

}  // namespace

void write_order(const State& state, const StoredOrder& order, std::string_view buyer,
                 msg::OrderWriter out) {
  const Balance balance = balance_of(state, order);
  const OrderMoney money = money_of(order, balance.refunded);
  SmallList<const StoredTicket*, 4> firsts;
  std::size_t refunded_items = 0;
  for (const StoredTicket& ticket : order.tickets) {
    const auto is_with = [&](const StoredTicket* first) { return share_an_item(*first, ticket); };
    if (std::ranges::any_of(firsts, is_with)) continue;
    firsts.push_back(&ticket);
    refunded_items += ticket.refunded;
  }
  const auto write_items = [&](bool refunded, msg::ListWriter<msg::OrderItemWriter> items) {
    for (const StoredTicket* first : firsts) {
      if (first->refunded == refunded) write_item(state, order, money, *first, items.add());
    }
  };

  out.order(order.id.uuid);
  out.state(order.state);
  out.version(order.version);
  out.split(order.split);
  out.counter(order.counter);
  out.total(order.total().minor);
  out.paid(balance.paid.minor);
  out.refunded(balance.refunded.minor);
  out.created_at(to_ms(order.created.at));
  if (order.has_deadline()) out.expires_at(to_ms(order.deadline));
  if (awaits_money(order)) out.to_pay(held_shares(order).minor);
  if (const Visit* visit = order.visit()) write_visit(*visit, order.state, out);
  out.buyer(buyer);
  write_items(false, out.items(firsts.size() - refunded_items));
  out.currency(currency_of(state, order));
  if (order.extras) write_adjustments(*order.extras, out);
  out.payment(state.ledger.reference_of(order.payment));
  if (refunded_items > 0) write_items(true, out.refunded_items(refunded_items));
}

msg::Order describe_order(const State& state, const StoredOrder& order, msg::FrameBuffer& scratch) {
  scratch.clear();
  write_order(state, order, state.orders.buyer_of(order), scratch.begin_frame<msg::OrderWriter>());
  msg::Order described;
  msg::read(msg::root_of<msg::OrderView>(scratch.end_frame()), described);
  return described;
}

}  // namespace usher::engine
