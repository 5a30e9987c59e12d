#include "engine/memory/memory_count.hpp"

#include <algorithm>

#include "engine/containers/heap_bytes.hpp"
#include "engine/records/state_io.hpp"

namespace usher::engine {
namespace {

// A checkout is promised room for so many adjustments.
constexpr std::size_t kPromisedAdjustments = 2;
constexpr std::size_t kLongNameBytes = heap_bytes(kMaxNameBytes + 1);
constexpr std::size_t kRoomForCheckout =
    kPromisedAdjustments * (sizeof(StoredAdjustment) + kLongNameBytes) + sizeof(Reminder);

std::size_t adjustment_bytes(const std::vector<StoredAdjustment>& adjustments) {
  std::size_t bytes = heap_bytes(adjustments);
  for (const StoredAdjustment& adjustment : adjustments) bytes += heap_bytes(adjustment.label);
  return bytes;
}

std::size_t terms_bytes(const OrderExtras& extras) {
  std::size_t bytes = extras.funds.size() * (sizeof(Fund) + kLongNameBytes);
  const OrderTerms* terms = extras.terms.get();
  if (terms == nullptr) return bytes;
  bytes += heap_bytes(sizeof *terms + 2 * sizeof(void*)) + adjustment_bytes(terms->fees) +
           heap_bytes(terms->voucher_buyer) + heap_bytes(terms->season);
  if (terms->origin) bytes += heap_bytes(terms->origin->tickets);
  if (!terms->reference.empty())
    bytes += heap_bytes(terms->reference) + kNodeBytes<decltype(State::references)>;
  return bytes;
}

}  // namespace

std::size_t weight_of(const State& state, const StoredOrder& order) {
  std::size_t bytes = order.tickets.heap_bytes() + order.parts.heap_bytes() +
                      order.marks.heap_bytes() +
                      state.orders.buyers()[order.buyer].name.heap_bytes();
  // What it has gained since its checkout.
  std::size_t later = 0;
  if (const OrderExtras* extras = order.extras.get()) {
    bytes += adjustment_bytes(extras->adjustments) +
             adjustment_bytes(extras->checkout_adjustments) + heap_bytes(extras->allocation) +
             terms_bytes(*extras);
    later = heap_bytes(extras->scans) + heap_bytes(extras->money) + heap_bytes(extras->changes);
    if (!extras->notes.empty()) bytes += heap_bytes_of_notes(extras->notes);
  }
  constexpr std::size_t kExtrasBytes = heap_bytes(sizeof(OrderExtras));
  if (occupancy_of(order.state) == SeatState::free) {
    return bytes + later + (order.extras ? kExtrasBytes : 0);
  }
  const std::size_t tickets = order.tickets.size();
  if (order.state == OrderState::locked) bytes += kRoomForCheckout;
  if (!order.is_paid()) bytes += Ledger::kRoomForPayment;
  bytes += kExtrasBytes + std::max(later, tickets * (sizeof(Scan) + sizeof(TicketMoney)));
  // Cancelling its showings makes a refund for each.
  return bytes + Ledger::kRoomForExtras + order.parts.size() * Ledger::kRoomForRefund +
         heap_bytes(tickets * sizeof(RefundLine));
}

std::size_t weight_of(const WaitingRoom& room) {
  return sizeof room + room.members().bytes() + room.members().size() * kMaxNameBytes;
}

std::size_t weight_of_stock(const StoredShowing& showing) {
  // An owner, a state, a pool and a price of its own, and its part in the picker's index.
  constexpr std::size_t kSeatBytes = 16;
  return showing.plan->seat_count() * kSeatBytes +
         showing.plan->layout().areas.size() * sizeof(msg::Counts);
}

std::size_t weight_of(const StoredShowing& showing) {
  // In the table, the schedule, the list by name, its hall's schedule, its group and its room.
  constexpr std::size_t kListedBytes = HashTable<StoredShowing>::kRecordBytes + 832;
  const ShowingDetails& details = showing.details;
  return kListedBytes + heap_bytes(details.title) + heap_bytes(details.prices) +
         heap_bytes(details.stages) + details.tariff.heap_bytes() +
         heap_bytes(details.free_details) + heap_bytes(size_in_bytes(details.free_details)) +
         details.production.heap_bytes() + showing.history.heap_bytes() +
         (showing.closure.emptied ? 0 : weight_of_stock(showing));
}

std::size_t weight_of(const SeasonAdded& season) {
  return kNodeBytes<decltype(State::seasons)> + season.showings.size() * sizeof(Name) +
         season.prices.size() * (sizeof(CategoryPrice) + kLongNameBytes);
}

std::size_t weigh_all(const State& state) {
  std::size_t bytes = 0;
  for (const OrderHandle order : state.orders.table().handles()) {
    bytes += weight_of(state, state.orders[order]);
  }
  for (const auto& [name, showing] : state.showings.by_name()) {
    bytes += weight_of(state.showings[showing]);
  }
  for (const auto& [name, room] : state.queues.rooms) bytes += weight_of(room);
  for (const auto& [name, season] : state.seasons) bytes += weight_of(season);
  return bytes;
}

MemoryUse memory_use(const State& state) {
  // With their parts on the heap, and their entries in indexes.
  constexpr std::size_t kOffenderBytes = 192;
  constexpr std::size_t kBanBytes = 768;
  const OrderBook& orders = state.orders;
  const HashTable<Offender>& offenders = state.strikes.table();
  return {.promised_bytes =
              state.weight + orders.table().bytes() + orders.buyers().bytes() +
              orders.reminder_count() * sizeof(Reminder) + state.ledger.bytes() +
              state.plans.bytes() + state.showings.index().bytes() + state.filings.bytes() +
              state.tallies.bytes() + offenders.bytes() + offenders.size() * kOffenderBytes +
              state.bans.all().size() * kBanBytes + state.vouchers.bytes() + state.resales.bytes() +
              state.waitlists.bytes() + state.productions.bytes() + state.price_lists.bytes() +
              state.change_sets.bytes() + state.attempts.bytes() + state.alerts.bytes(),
          .abandoned_bytes = orders.abandoned().size() * HashTable<StoredOrder>::kRecordBytes};
}

bool was_promised_room(const State& state, const Decision& decision) {
  const auto order_in = [&](const auto& kind) -> const StoredOrder& {
    return state.orders[order_of(state, kind.order)];
  };
  if (const auto* sold = std::get_if<OrderSold>(&decision)) return is_unpaid(order_in(*sold).state);
  if (const auto* paid = std::get_if<ExchangePaid>(&decision))
    return is_unpaid(order_in(paid->sale).state);
  if (const auto* checkout = std::get_if<OrderCheckedOut>(&decision)) {
    return checkout->adjustments.size() <= kPromisedAdjustments;
  }
  if (const auto* swap = std::get_if<OrderSwapped>(&decision)) {
    std::size_t tickets = 0;
    for (const ShowingTickets& item : swap->order.items) tickets += item.tickets.size();
    return tickets <= order_in(*swap).tickets.size();
  }
  return !std::holds_alternative<PaymentUnmatched>(decision) &&
         !std::holds_alternative<PaymentDeclined>(decision);
}

}  // namespace usher::engine
