#include "engine/orders/saved_order.hpp"

#include "engine/orders/order_changes.hpp"
#include "engine/records/encoding.hpp"

namespace usher::engine {
namespace {

bool holds_anything(const OrderExtras& extras) {
  return !extras.adjustments.empty() || !extras.checkout_adjustments.empty() ||
         !extras.allocation.empty() || extras.last_swap || extras.visit || !extras.scans.empty() ||
         extras.next_serial != 0 || extras.swap_adjustment != Amount{} || !extras.money.empty() ||
         !extras.changes.empty() || !extras.funds.empty() || !extras.notes.empty();
}

Result<void> fill_extras(const State& state, const SavedExtras& saved, StoredOrder& order) {
  if (holds_anything(saved)) order.need_extras() = static_cast<const OrderExtras&>(saved);
  if (saved.own_terms) order.need_extras().terms = std::make_shared<OrderTerms>(*saved.own_terms);
  order.saves_extras = true;
  order.set_hashes(saved.marks);
  order.counter = saved.counter;
  if (saved.payment.empty()) return {};
  order.payment = state.ledger.payments().find(bytes_of(saved.payment));
  if (!order.payment) return Error{"an order's payment is unknown"};
  return {};
}

Result<void> fill_resales(const std::vector<Resale>& resales, StoredOrder& order) {
  for (std::size_t at = 0; at < resales.size(); ++at) {
    if (resales[at] == Resale::none) continue;
    if (at >= order.tickets.size() || !order.tickets[at].refunded || !order.is_season()) {
      return Error{"a ticket that is given back is not a season's, or is still held"};
    }
    order.tickets[at].resale = resales[at];
  }
  return {};
}

void save_terms(const StoredOrder& order, SavedExtras& saved) {
  if (order.terms() == nullptr) return;
  saved.own_terms = *order.terms();
  for (const StoredTicket& ticket : order.tickets) {
    if (ticket.resale == Resale::none) continue;
    saved.resales.resize(order.tickets.size());
    saved.resales[order.position_of(ticket)] = ticket.resale;
  }
}

Result<void> fill_order(const State& state, const SavedOrder& saved, StoredOrder& order) {
  order.id = saved.id;
  order.deadline = saved.deadline;
  order.created = {saved.created_by, saved.created_at};
  order.fingerprint = saved.fingerprint;
  order.state = saved.state;
  order.split = saved.split;
  order.version = saved.version;
  order.checkout_second = saved.checkout_second;
  if (saved.extras) USHER_TRY(fill_extras(state, *saved.extras, order));
  USHER_TRY(give_tickets(state, order, saved.items));
  for (const std::uint16_t position : saved.refunded) {
    if (position >= order.tickets.size()) return Error{"a refunded ticket is out of range"};
    order.tickets[position].refunded = true;
  }
  if (saved.extras) USHER_TRY(fill_resales(saved.extras->resales, order));
  if (saved.serials.empty()) return {};
  if (saved.serials.size() != order.tickets.size()) return Error{"a ticket has no serial"};
  for (std::size_t at = 0; at < saved.serials.size(); ++at)
    order.tickets[at].serial = saved.serials[at];
  return {};
}

// The showing of a forgotten order may have taken another plan since it was packed.
void leave_in_its_plan(const State& state, ShowingTickets& item) {
  const ShowingHandle handle = state.showings.find(item.showing);
  if (!handle || state.showings[handle].details.plan_id == item.plan_id) return;
  const std::vector<FormerPlan>& former = state.showings[handle].history.former;
  const auto plan = std::ranges::find(former, item.plan_id, &FormerPlan::id);
  if (plan == former.end()) return;
  for (PricedPlace& ticket : item.tickets) {
    if (ticket.place.former() == 0)
      ticket.place = ticket.place.in_former(plan - former.begin() + 1);
  }
}

}  // namespace

SavedOrder saved_order(const State& state, const StoredOrder& order) {
  SavedOrder saved{
      order.id,      order.created.sequence, order.created.at,  order.state,
      order.version, order.deadline,         order.fingerprint, Name(state.orders.buyer_of(order))};
  for (const Part& part : order.parts) {
    const ShowingDetails& showing = state.showings[part.showing].details;
    saved.items.push_back({showing.name, showing.plan_id});
  }
  for (const StoredTicket& ticket : order.tickets) {
    saved.items[ticket.part].tickets.push_back(
        {.place = ticket.place, .price = ticket.price, .type = ticket.type});
    if (ticket.refunded) saved.refunded.push_back(&ticket - order.tickets.begin());
    if (order.extras && order.extras->next_serial != 0) saved.serials.push_back(ticket.serial);
  }
  saved.split = order.split;
  saved.checkout_second = order.checkout_second;
  if (order.extras || order.saves_extras || order.payment || order.counter) {
    saved.extras = {order.extras ? *order.extras : OrderExtras(),
                    Reference(state.ledger.reference_of(order.payment)), order.hashes(),
                    state.orders.remind_at(order), order.counter};
    save_terms(order, *saved.extras);
  }
  return saved;
}

Result<void> rebuild_order(const State& state, const SavedOrder& saved, StoredOrder& order) {
  USHER_TRY(fill_order(state, saved, order));
  if (order.payment) {
    // Otherwise the payment might be filed while the order still points to it.
    const StoredPayment& payment = state.ledger[order.payment];
    if (!payment.accepted || payment.order != order.id || payment.outlives_order() ||
        payment.is_done()) {
      return Error{"an order's payment is not one that bought it"};
    }
  }
  return check_new_order(order, saved.buyer);
}

std::string pack_order(const SavedOrder& saved) {
  Bytes bytes;
  Writer(bytes).write(saved);
  return std::string(text_of(bytes));
}

std::string pack_order(const State& state, const StoredOrder& order) {
  return pack_order(saved_order(state, order));
}

Result<SavedOrder> read_packed_order(std::string_view packed) {
  Reader reader(bytes_of(packed));
  auto saved = reader.read<SavedOrder>();
  if (reader.failed()) return reader.error("a packed order");
  return saved;
}

Result<Name> unpack_order(const State& state, std::string_view packed, StoredOrder& order) {
  USHER_TRY_LET(saved, read_packed_order(packed));
  for (ShowingTickets& item : saved.items) leave_in_its_plan(state, item);
  USHER_TRY(fill_order(state, saved, order));
  return saved.buyer;
}

}  // namespace usher::engine
