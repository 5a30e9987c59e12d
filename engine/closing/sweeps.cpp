// Walks the orders of a cancelled or filed showing, a few at a time.

#include <algorithm>

#include "engine/closing/closing.hpp"

namespace usher::engine {
namespace {

using ClosingStep = std::optional<Decision>;

bool is_all_cancelled(const State& state, const Order& order) {
  return std::ranges::all_of(order.parts, [&](const Part& part) {
    return state.showings[part.showing].closure.is_cancelled();
  });
}

ClosingStep wind_up(const State& state, const Showing& showing, const Order& order,
                    Random& random) {
  // An unpaid order goes whole: its buyer asked for all or nothing, and may be paying the total.
  if (is_unpaid(order.state)) return OrderReleased{next_facts(state, order)};

  const Payment* payment = state.ledger.find_payment(order.payment());
  const Amount left = payment ? payment->amount - payment->refunded : Amount{};
  const Name& by = showing.closure.cancelled_by;
  OrderFacts rest = next_facts(state, order);
  const auto refund_of = [&](Amount amount) {
    return RefundFacts{.id = {random.uuid()},
                       .payment = Name(order.payment()),
                       .order = order.id,
                       .amount = amount,
                       .currency = showing.details.currency,
                       .reason = msg::RefundReason::showing_cancelled,
                       .showing = showing.details.name};
  };
  if (order.state == OrderState::refunded && left > Amount{} && is_all_cancelled(state, order)) {
    return RemainderRefunded{std::move(rest), refund_of(left), by};
  }
  if (order.state != OrderState::sold) return {};

  ShowingTickets& here =
      *std::ranges::find(rest.items, showing.details.name, &ShowingTickets::showing);
  if (here.tickets.empty()) return {};
  const auto has_tickets = [](const ShowingTickets& item) { return !item.tickets.empty(); };
  if (std::ranges::count_if(rest.items, has_tickets) == 1) {
    return OrderRefunded{std::move(rest), refund_of(left), {}, by};
  }
  TicketsByShowing taken{here};
  Amount price;
  for (const PricedPlace& ticket : here.tickets) price += ticket.price;
  here.tickets.clear();
  return TicketsRefunded{
      std::move(rest), std::move(taken), refund_of(std::min(price, left)), {}, by};
}

ClosingStep drop(const State& state, ShowingHandle showing, const Order& order) {
  if (is_abandoned(order.state)) return OrderForgotten{order.id};
  if (archive_of(state, order) == showing) return OrderArchived{order.id};
  return {};
}

ClosingStep sweep_one(State& state, ShowingHandle handle, Random& random) {
  Showing& showing = state.showings[handle];
  Closure& closure = showing.closure;
  const OrderHandle next =
      closure.swept ? state.orders[closure.swept].links_in(handle).next : showing.orders.first;
  if (!next) {
    if (closure.is_filed()) return ShowingArchived{showing.details.name};
    return ShowingWoundUp{showing.details.name};
  }
  closure.swept = next;
  const Order& order = state.orders[next];
  return closure.is_filed() ? drop(state, handle, order) : wind_up(state, showing, order, random);
}

}  // namespace

std::optional<Decision> next_closing_step(State& state, const Context& context,
                                          std::uint32_t& budget) {
  const auto& [sweeps, unfiled] = state.closing;
  if (budget > 0 && !unfiled.empty() && unfiled.begin()->first <= context.filed_through) {
    --budget;
    return ShowingFiled{unfiled.begin()->second};
  }
  while (budget > 0 && !sweeps.empty()) {
    --budget;
    ClosingStep step = sweep_one(state, state.showings.find(*sweeps.begin()), context.random);
    if (step) return step;
  }
  return {};
}

}  // namespace usher::engine
