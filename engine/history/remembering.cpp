#include "engine/history/remembering.hpp"

#include <algorithm>
#include <chrono>

#include "engine/closing/closing.hpp"
#include "engine/history/former_orders.hpp"
#include "engine/memory/memory_count.hpp"
#include "engine/orders/claims.hpp"
#include "engine/orders/shares.hpp"
#include "engine/requests/validation.hpp"

namespace usher::engine {
namespace {

// The newest note always stays.
void add_note(StoredOrder& order, Stamp stamp, HistoryNote note) {
  note.sequence = stamp.sequence;
  note.at = stamp.at;
  std::vector<HistoryNote>& notes = order.need_extras().notes;
  notes.push_back(std::move(note));
  std::size_t tickets = 0;
  for (const HistoryNote& each : notes) tickets += each.count_tickets();
  while (notes.size() > kNotesRemembered || (tickets > kNotedTickets && notes.size() > 1)) {
    tickets -= notes.front().count_tickets();
    notes.erase(notes.begin());
    notes.front().follows_gap = true;
  }
}

// The same outside apply(), where nothing else keeps the count of memory.
void note_ahead(State& state, Stamp stamp, const OrderFacts& facts, HistoryNote note) {
  const OrderHandle handle = order_of(state, facts);
  if (!handle) return;
  StoredOrder& order = state.orders[handle];
  state.weight -= weight_of(state, order);
  add_note(order, stamp, std::move(note));
  state.weight += weight_of(state, order);
}

const StoredOrder* order_before(const State& state, const OrderFacts& facts) {
  const OrderHandle handle = order_of(state, facts);
  return handle ? &state.orders[handle] : nullptr;
}

std::vector<NotedItem> noted_items(const std::vector<msg::EventItem>& items) {
  std::vector<NotedItem> noted;
  noted.reserve(items.size());
  for (const msg::EventItem& item : items) {
    noted.push_back({item.showing, item.plan_id, item.seats, item.area,
                     static_cast<std::uint16_t>(item.quantity)});
  }
  return noted;
}

HistoryNote note_on(HistoryKind kind, const TicketsByShowing& tickets, std::string_view by = {}) {
  return {.kind = kind,
          .tickets = noted_items(event_items(tickets)),
          .source = PaymentSource::of({}, {}, {}, by, {})};
}

HistoryNote ending_note(EndReason reason, std::string_view showing = {}) {
  return {.kind = HistoryKind::ended, .end_reason = reason, .subject = std::string(showing)};
}

// True if one of the order's showings is giving its orders back, which is then why it ends.
bool note_cancelling(State& state, Stamp stamp, const OrderFacts& facts, const StoredOrder& order) {
  for (const Part& part : order.parts) {
    const StoredShowing& showing = state.showings[part.showing];
    if (!showing.closure.is_winding_up()) continue;
    note_ahead(state, stamp, facts,
               ending_note(EndReason::showing_cancelled, showing.details.name));
    return true;
  }
  return false;
}

void note_handover(State& state, Stamp stamp, const Handover& handover, const OrderFacts& receiver,
                   std::string_view by) {
  const bool is_transfer = receiver.buyer != handover.order.buyer;
  HistoryNote note =
      note_on(is_transfer ? HistoryKind::transferred : HistoryKind::exchanged, handover.taken, by);
  note.other_order = receiver.id;
  for (const MoneyPart& part : handover.passed) note.amount += part.amount;
  if (is_transfer) note.subject = receiver.buyer;
  note_ahead(state, stamp, handover.order, std::move(note));
}

// It is apart, so that a sale in time pays for one comparison.
[[gnu::noinline, gnu::cold]] void note_expiry(State& state, Stamp expiry, const OrderFacts& facts) {
  note_ahead(state, expiry, facts, ending_note(EndReason::timed_out));
}

}  // namespace

std::size_t heap_bytes_of_notes(const std::vector<HistoryNote>& notes) {
  std::size_t bytes = heap_bytes(notes);
  for (const HistoryNote& note : notes) {
    bytes += heap_bytes(note.subject) + heap_bytes(note.source.parts);
    for (const auto* items : {&note.tickets, &note.new_tickets}) {
      bytes += heap_bytes(*items);
      for (const NotedItem& item : *items)
        bytes += heap_bytes(item.showing) + heap_bytes(item.seats);
    }
  }
  return bytes;
}

// Nearly every order is checked out, so two bytes of the order itself say when. A note is needed
// only if they are too few, or too coarse to place the checkout among other notes.
void remember(State& state, Stamp stamp, const OrderCheckedOut& decision) {
  const OrderHandle handle = order_of(state, decision.order);
  if (!handle) return;
  StoredOrder& order = state.orders[handle];
  const auto second = std::chrono::floor<std::chrono::seconds>(stamp.at - order.created.at).count();
  if (order.notes().empty() && second >= 0 && second < UINT16_MAX) {
    order.checkout_second = static_cast<std::uint16_t>(second + 1);
  } else {
    note_ahead(state, stamp, decision.order, {.kind = HistoryKind::checked_out});
  }
}

void remember(State& state, Stamp stamp, const OrderSold& decision) {
  const StoredOrder* order = order_before(state, decision.order);
  if (order != nullptr && order->state == OrderState::expired)
    note_expiry(state, {stamp.sequence, order->deadline}, decision.order);
}

void remember(State& state, Stamp stamp, const OrderReleased& decision) {
  if (const StoredOrder* order = order_before(state, decision.order))
    note_cancelling(state, stamp, decision.order, *order);
}

void remember(State& state, Stamp stamp, const OrderCancelled& decision) {
  note_ahead(state, stamp, decision.order, ending_note(EndReason::returned));
}

void remember(State& state, Stamp stamp, const OrderSwapped& decision) {
  const TicketsByShowing& now = decision.order.items;
  HistoryNote note = note_on(HistoryKind::swapped, tickets_apart(decision.replaced, now));
  note.new_tickets = noted_items(event_items(tickets_apart(now, decision.replaced)));
  note_ahead(state, stamp, decision.order, std::move(note));
}

void remember(State& state, Stamp stamp, const TicketsMoved& decision) {
  HistoryNote note = note_on(HistoryKind::moved, decision.from, decision.by);
  note.new_tickets = noted_items(event_items(decision.to));
  note_ahead(state, stamp, decision.order, std::move(note));
}

void remember(State& state, Stamp stamp, const StayExtended& decision) {
  note_ahead(
      state, stamp, decision.order,
      {.kind = HistoryKind::extended, .new_tickets = noted_items(event_items(decision.added))});
}

void remember(State& state, Stamp stamp, const TicketsHandedOver& decision) {
  note_handover(state, stamp, decision.handover, decision.sale.order, decision.by);
}

void remember(State& state, Stamp stamp, const ExchangePaid& decision) {
  remember(state, stamp, decision.sale);
  note_handover(state, stamp, decision.handover, decision.sale.order, {});
}

void remember(State& state, Stamp stamp, const TicketsGivenBack& decision) {
  const SeasonChange& facts = decision.facts;
  note_ahead(state, stamp, facts.order, note_on(HistoryKind::given_back, facts.tickets));
}

void remember(State& state, Stamp stamp, const TicketsReclaimed& decision) {
  const SeasonChange& facts = decision.facts;
  note_ahead(state, stamp, facts.order, note_on(HistoryKind::reclaimed, facts.tickets));
}

void remember(State& state, Stamp stamp, const TicketReissued& decision) {
  note_ahead(state, stamp, decision.facts.order,
             note_on(HistoryKind::reissued, {decision.facts.ticket}, decision.by));
}

void remember(State& state, Stamp stamp, const TicketUnscanned& decision) {
  note_ahead(state, stamp, decision.facts.order,
             note_on(HistoryKind::scan_undone, {decision.facts.ticket}, decision.by));
}

// The visit itself has the time of the arrival.
void remember(State& state, Stamp stamp, const OrderCheckedIn& decision) {
  const StoredOrder* order = order_before(state, decision.order);
  if (order != nullptr && order->state == OrderState::away)
    note_ahead(state, stamp, decision.order, {.kind = HistoryKind::checked_in});
}

void remember(State& state, Stamp stamp, const OrderSteppedOut& decision) {
  note_ahead(state, stamp, decision.order, {.kind = HistoryKind::stepped_out});
}

void remember(State& state, Stamp stamp, const OrderCompleted& decision) {
  const StoredOrder* order = order_before(state, decision.order);
  if (order == nullptr || order->visit() == nullptr) return;
  const bool is_overdue = order->is_overdue(stamp.at);
  if (!is_overdue && note_cancelling(state, stamp, decision.order, *order)) return;
  if (is_overdue && order->state == OrderState::away &&
      decision.ended_at < order->visit()->times.ends_at) {
    note_ahead(state, {stamp.sequence, decision.ended_at}, decision.order,
               ending_note(EndReason::stayed_out));
  }
}

void remember(State& state, Stamp /*stamp*/, const OrderForgotten& decision) {
  keep_if_owed(state, decision.order);
}

void remember(State& state, Stamp /*stamp*/, const OrderArchived& decision) {
  keep_if_owed(state, decision.order);
}

Verdict decide(const State& state, const msg::DeclinePayment& request, const Context& context) {
  if (!is_label(request.payment, Reference::kCapacity))
    return invalid(reference_rule("a payment's reference"));
  if (!is_label(request.provider)) return invalid(name_rule("the provider"));
  if (!is_label(request.method)) return invalid(name_rule("the method"));
  USHER_TRY_LET(handle, find_order(state, request.order));
  const StoredOrder& order = state.orders[handle];
  if (order.is_overdue(context.now)) return ExpireFirst{handle};
  const auto is_same = [&](const HistoryNote& note) {
    return note.kind == HistoryKind::declined && note.subject == request.payment;
  };
  if (!awaits_money(order) || archive_of(state, order) ||
      std::ranges::any_of(order.notes(), is_same)) {
    return Unchanged{};
  }
  return PaymentDeclined{facts_of(state, order), request.payment,
                         PaymentSource::of(request.provider, request.method, {}, {}, {})};
}

Result<void> apply(State& state, Stamp stamp, const PaymentDeclined& decision) {
  const OrderHandle handle = order_of(state, decision.order);
  if (!handle || !awaits_money(state.orders[handle]))
    return Error{"the order whose payment failed is unknown, or has nothing to pay"};
  add_note(state.orders[handle], stamp,
           {.kind = HistoryKind::declined, .subject = decision.payment, .source = decision.source});
  return {};
}

}  // namespace usher::engine
