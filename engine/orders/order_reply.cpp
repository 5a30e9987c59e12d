#include "engine/orders/order_reply.hpp"

#include <algorithm>

#include "engine/orders/order_changes.hpp"
#include "engine/payments/refund_draft.hpp"
#include "schemas/copies.hpp"

namespace usher::engine {
namespace {

// Which of an order's lists has a ticket.
enum class Listed : std::uint8_t { held, gone, given_back };

Listed list_of(const StoredTicket& ticket) {
  if (!ticket.refunded) return Listed::held;
  return ticket.resale == Resale::offered ? Listed::given_back : Listed::gone;
}

// An order has one item for its seats in each showing, and one for each area.
bool share_an_item(const StoredTicket& one, const StoredTicket& other) {
  return one.part == other.part && list_of(one) == list_of(other) &&
         (one.place.is_seat() ? other.place.is_seat() && one.place.former() == other.place.former()
                              : one.place == other.place);
}

// The lists that an item has only if a ticket of it needs them.
void write_rare_lists(const Tariff& tariff, const StoredOrder& order, const OrderMoney& money,
                      const StoredTicket& first, msg::OrderItemWriter out) {
  std::vector<std::string> types;
  std::vector<std::int64_t> fees;
  std::vector<std::int64_t> passed_on;
  for (std::size_t at = order.position_of(first); at < money.size(); ++at) {
    if (!share_an_item(first, order.tickets[at])) continue;
    types.emplace_back(tariff.name_of(order.tickets[at].type));
    fees.push_back(money[at].fee.minor);
    passed_on.push_back(money[at].passed_on.minor);
  }
  if (!std::ranges::all_of(types, &std::string::empty)) out.types(types);
  if (std::ranges::any_of(fees, std::identity())) out.fees(fees);
  if (std::ranges::any_of(passed_on, std::identity())) out.passed_on(passed_on);
}

// Writes the item that begins with that ticket.
void write_item(const State& state, const StoredOrder& order, const OrderMoney& money,
                const StoredTicket& first, msg::OrderItemWriter out) {
  // Only the first `count` of each are set.
  std::array<std::uint32_t, kMaxTicketsPerOrder> seats;
  std::array<std::int64_t, kMaxTicketsPerOrder> prices;
  std::array<std::int64_t, kMaxTicketsPerOrder> shares;
  std::array<std::int64_t, kMaxTicketsPerOrder> refunded;
  std::size_t count = 0;
  USHER_CHECK(order.tickets.size() <= kMaxTicketsPerOrder);
  const TicketMoney* own = &money[&first - order.tickets.begin()];
  const StoredTicket* const end = order.tickets.end();
  std::int64_t rare = 0;
  for (const StoredTicket* ticket = &first; ticket != end; ++ticket, ++own) {
    if (!share_an_item(first, *ticket)) continue;
    seats[count] = ticket->place.plain().index();
    prices[count] = ticket->price.minor;
    shares[count] = own->share.minor;
    refunded[count++] = own->refunded.minor;
    rare |= ticket->type | own->fee.minor | own->passed_on.minor;
  }
  const StoredShowing& showing = showing_of(state, order, first);
  out.showing(showing.details.name);
  const StoredPlan& plan = showing.plan_of(first.place);
  out.plan_id(static_cast<std::uint32_t>(plan.id()));
  if (first.place.is_seat()) out.seats({seats.data(), count});
  if (!first.place.is_seat()) out.area(plan.label_of(first.place.plain()));
  out.quantity(static_cast<std::uint32_t>(count));
  out.prices({prices.data(), count});
  out.shares({shares.data(), count});
  out.refunded({refunded.data(), count});
  if (rare != 0) write_rare_lists(showing.details.tariff, order, money, first, out);
}

void write_adjustments(const OrderExtras& extras, msg::OrderWriter out) {
  const bool swapped = extras.swap_adjustment != Amount{};
  const auto fees = extras.terms ? extras.terms->fees : std::span<const StoredAdjustment>();
  auto list = out.adjustments(extras.adjustments.size() + fees.size() +
                              extras.checkout_adjustments.size() + swapped);
  const auto add = [&](std::string_view label, Amount amount) {
    msg::AdjustmentWriter adjustment = list.add();
    adjustment.label(label);
    adjustment.amount(amount.minor);
  };
  for (const auto& [label, amount] : extras.adjustments) add(label, amount);
  for (const auto& [label, amount] : fees) add(label, amount);
  for (const auto& [label, amount] : extras.checkout_adjustments) add(label, amount);
  if (swapped) add(kSwapLabel, extras.swap_adjustment);
}

void write_terms(const State& state, const OrderTerms& terms, std::string_view buyer,
                 const OrderMoney& money, msg::OrderWriter out) {
  Amount fees;
  for (const TicketMoney& each : money) fees += each.fee;
  out.fees(fees.minor);
  out.offer(terms.is_offer);
  out.reference(terms.reference);
  out.season(terms.season);
  if (terms.extends) out.extends(terms.extends->uuid);
  if (state.vouchers.has(terms.voucher) && terms.voucher_buyer == buyer)
    out.voucher(state.vouchers[terms.voucher].spelling());
  if (!terms.origin) return;
  out.from_order(terms.origin->order.uuid);
  out.credit(terms.origin->credit.minor);
}

void write_funds(std::span<const Fund> funds, msg::OrderWriter out) {
  auto list = out.payments(funds.size());
  for (const Fund& fund : funds) {
    msg::PaymentPartWriter part = list.add();
    part.payment(fund.payment);
    part.amount(fund.amount.minor);
  }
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
  std::size_t gone = 0;
  std::size_t given_back = 0;
  for (const StoredTicket& ticket : order.tickets) {
    const auto is_with = [&](const StoredTicket* first) { return share_an_item(*first, ticket); };
    if (std::ranges::any_of(firsts, is_with)) continue;
    firsts.push_back(&ticket);
    gone += list_of(ticket) == Listed::gone;
    given_back += list_of(ticket) == Listed::given_back;
  }
  const auto write_items = [&](Listed list, msg::ListWriter<msg::OrderItemWriter> items) {
    for (const StoredTicket* first : firsts) {
      if (list_of(*first) == list) write_item(state, order, money, *first, items.add());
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
  if (awaits_money(order)) out.to_pay(to_pay_of(order).minor);
  if (const Visit* visit = order.visit()) write_visit(*visit, order.state, out);
  out.buyer(buyer);
  write_items(Listed::held, out.items(firsts.size() - gone - given_back));
  out.currency(currency_of(state, order));
  if (order.extras) {
    write_adjustments(*order.extras, out);
    write_funds(order.extras->funds, out);
    out.passed_on(balance.passed_on.minor);
    if (order.terms()) write_terms(state, *order.terms(), buyer, money, out);
  }
  out.payment(state.ledger.reference_of(order.payment));
  if (gone > 0) write_items(Listed::gone, out.refunded_items(gone));
  if (given_back > 0) write_items(Listed::given_back, out.given_back_items(given_back));
}

msg::Order describe_order(const State& state, const StoredOrder& order, std::string_view buyer,
                          msg::FrameBuffer& scratch) {
  scratch.clear();
  write_order(state, order, buyer, scratch.begin_frame<msg::OrderWriter>());
  msg::Order described;
  msg::read(msg::root_of<msg::OrderView>(scratch.end_frame()), described);
  return described;
}

}  // namespace usher::engine
