// Walks the orders of a cancelled or filed showing, a few at a time.

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/visits/visit_times.hpp"

namespace usher::engine {
namespace {

using ClosingStep = std::optional<Decision>;

bool is_all_cancelled(const State& state, const Order& order) {
  // A visit that was cut short had only the slots that were not refunded.
  const bool was_cut_short = order.state == OrderState::completed;
  return std::ranges::all_of(order.parts, [&](const Part& part) {
    return state.showings[part.showing].closure.is_cancelled() ||
           (was_cut_short && !order.has_tickets_in(part.showing));
  });
}

ClosingStep wind_up(const State& state, const Showing& showing, const Order& order,
                    const Context& context) {
  // An unpaid order goes whole: its buyer asked for all or nothing, and may be paying the total.
  if (is_unpaid(order.state)) return OrderReleased{next_facts(state, order)};

  const Payment* payment = state.ledger.find_payment(order.payment());
  const Amount left = payment ? payment->amount - payment->refunded : Amount{};
  const Name& by = showing.closure.cancelled_by;
  OrderFacts rest = next_facts(state, order);
  const auto refund_of = [&](Amount amount) {
    return RefundFacts{.id = {context.random.uuid()},
                       .payment = Name(order.payment()),
                       .order = order.id,
                       .amount = amount,
                       .currency = showing.details.currency,
                       .reason = msg::RefundReason::showing_cancelled,
                       .showing = showing.details.name};
  };
  if (occupancy_of(order.state) == SeatState::free) {
    if (left == Amount{} || !is_all_cancelled(state, order)) return {};
    return RemainderRefunded{std::move(rest), refund_of(left), by, order.state};
  }

  ShowingTickets& here =
      *std::ranges::find(rest.items, showing.details.name, &ShowingTickets::showing);
  if (here.tickets.empty()) return {};
  const auto has_tickets = [](const ShowingTickets& item) { return !item.tickets.empty(); };
  if (std::ranges::count_if(rest.items, has_tickets) == 1) {
    if (order.state != OrderState::sold) return OrderCompleted{std::move(rest), context.now};
    return OrderRefunded{std::move(rest), refund_of(left), {}, by};
  }
  TicketsByShowing taken{here};
  Amount price;
  for (const PricedPlace& ticket : here.tickets) price += ticket.price;
  here.tickets.clear();
  const auto visit = replan_visit(state, order, rest.items, context.now);
  return TicketsRefunded{std::move(rest),
                         std::move(taken),
                         refund_of(std::min(price, left)),
                         {},
                         by,
                         order.state,
                         visit};
}

ClosingStep drop(const State& state, ShowingHandle showing, const Order& order) {
  if (is_abandoned(order.state)) return OrderForgotten{order.id};
  if (archive_of(state, order) == showing) return OrderArchived{order.id};
  return {};
}

ClosingStep sweep_one(State& state, ShowingHandle handle, const Context& context) {
  Showing& showing = state.showings[handle];
  Closure& closure = showing.closure;
  const OrderHandle next =
      closure.swept ? state.orders[closure.swept].links_in(handle).next : showing.orders.first;
  if (!next) {
    if (closure.is_filed()) return ShowingArchived{showing.details.name};
    return ShowingWoundUp{showing.details.name};
  }
  const Order& order = state.orders[next];
  ClosingStep step =
      closure.is_filed() ? drop(state, handle, order) : wind_up(state, showing, order, context);
  // A visit that this completes is looked at again, for its money.
  if (!step || !std::get_if<OrderCompleted>(&*step)) closure.swept = next;
  return step;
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
    ClosingStep step = sweep_one(state, state.showings.find(*sweeps.begin()), context);
    if (step) return step;
  }
  return {};
}

}  // namespace usher::engine
