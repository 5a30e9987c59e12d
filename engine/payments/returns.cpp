// Cancel: a buyer gives up a booking, or returns tickets that were paid for.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/closing/closing.hpp"
#include "engine/orders/order_operations.hpp"
#include "engine/payments/refund_draft.hpp"
#include "engine/requests/fingerprint.hpp"

namespace usher::engine {
namespace {

Checked<void> check_cancel_in_time(const StoredShowing& showing, Instant now) {
  const std::optional<Duration> notice = showing.policy.cancel_before;
  if (!notice || now < showing.details.starts_at - *notice) return {};
  return refuse_in(
      showing, Status::too_late,
      "the time to cancel ended at " + format_instant(showing.details.starts_at - *notice),
      {.limit = "cancel_before", .allowed = static_cast<std::uint64_t>(notice->count())});
}

bool takes_returns(const StoredShowing& showing) {
  return showing.policy.refund_before || showing.policy.refund_until;
}

// Whichever of the two keys gives longer counts.
Checked<void> check_return_in_time(const StoredShowing& showing, Instant now) {
  const Policy& policy = showing.policy;
  const ShowingDetails& details = showing.details;
  const Instant by_start =
      policy.refund_before ? details.starts_at - *policy.refund_before : Instant();
  const Instant by_date = policy.refund_until.value_or(Instant());
  const Instant last = std::min(std::max(by_start, by_date), details.ends_at);
  if (now < last) return {};
  return refuse_in(showing, Status::too_late,
                   "the time to return tickets ended at " + format_instant(last),
                   {.limit = by_date > by_start ? "refund_until" : "refund_before"});
}

Checked<void> check_returnable(const State& state, const StoredOrder& order,
                               const TicketList& tickets, bool is_paid, Instant now) {
  for (const StoredTicket* ticket : tickets) {
    if (!is_paid || takes_returns(showing_of(state, order, *ticket))) continue;
    return refuse(Status::wrong_state, fmt::format("order {} was paid for: refund it instead",
                                                   to_string(order.id.uuid)));
  }
  USHER_TRY(check_unscanned(order, tickets));
  USHER_TRY(check_not_frozen(state, order));
  for (const StoredTicket* ticket : tickets) {
    const StoredShowing& showing = showing_of(state, order, *ticket);
    USHER_TRY(is_paid ? check_return_in_time(showing, now) : check_cancel_in_time(showing, now));
  }
  return {};
}

}  // namespace

Verdict decide(const State& state, const msg::Cancel& request, const Context& context) {
  return with_own_order(state, request, context.now, [&](const StoredOrder& order) -> Verdict {
    const bool is_whole = request.items.empty();
    if (!is_whole && request.change.is_nil()) {
      return invalid("a return of some tickets needs a change id: pick a random UUID");
    }
    // An order is returned whole only once, so its own id will do for that.
    const MadeChange change{{request.change.is_nil() ? request.order : request.change},
                            fingerprint_of(msg::Cancel{.items = request.items})};
    if (Obstacle made = check_new_change(order, change)) return *std::move(made);
    if (order.state == OrderState::cancelled && is_whole) return Unchanged{};
    if (!can_move(order.state, OrderState::cancelled)) return refuse_in_state(order, "cancelled");

    const bool is_paid = balance_of(state, order).paid > Amount{};
    USHER_TRY_LET(tickets, find_held_tickets(state, order, request.items));
    USHER_TRY(check_returnable(state, order, tickets, is_paid, context.now));
    RefundDraft draft(state, order);
    for (const StoredTicket* ticket : tickets) draft.take(*ticket);
    if (is_whole && !is_paid && draft.takes_the_rest())
      return OrderCancelled{next_facts(state, order)};

    draft.keep_fees();
    const Amount amount = draft.usual_amount();
    return std::move(draft).decide({.id = {context.random.uuid()},
                                    .amount = amount,
                                    .reason = msg::RefundReason::returned,
                                    .change = change},
                                   {}, Name(context.caller), context);
  });
}

}  // namespace usher::engine
