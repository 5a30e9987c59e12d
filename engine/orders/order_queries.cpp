// Orders as clients see them: one at a time, and in pages.

#include <algorithm>

#include "engine/orders/order_changes.hpp"
#include "engine/orders/saved_order.hpp"
#include "engine/payments/refund_draft.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::engine {
namespace {

// Groups tickets into one item for the seats of each showing and one for each of its areas. It
// writes over the items that are there, to reuse their buffers.
void describe_items(const State& state, const StoredOrder& order, const OrderMoney& money,
                    bool refunded, std::vector<msg::OrderItem>& items) {
  std::size_t count = 0;
  std::size_t first_of_part = 0;
  const StoredTicket* previous = nullptr;
  for (const StoredTicket& ticket : order.tickets) {
    if (ticket.refunded != refunded) continue;
    if (previous != nullptr && previous->part != ticket.part) first_of_part = count;
    previous = &ticket;
    const StoredShowing& showing = showing_of(state, order, ticket);
    const std::string_view area =
        ticket.place.is_seat() ? std::string_view() : showing.plan->label_of(ticket.place);

    std::size_t at = first_of_part;
    while (at < count && items[at].area != area) ++at;
    if (at == items.size()) items.emplace_back();
    msg::OrderItem& item = items[at];
    if (at == count) {
      ++count;
      copy_text(item.showing, showing.details.name);
      copy_text(item.area, area);
      item.plan_id = static_cast<std::uint32_t>(showing.details.plan_id);
      item.seats.clear();
      item.prices.clear();
      item.shares.clear();
      item.refunded.clear();
    }
    if (ticket.place.is_seat()) item.seats.push_back(ticket.place.index());
    item.prices.push_back(ticket.price.minor);
    const TicketMoney& own = money[&ticket - order.tickets.begin()];
    item.shares.push_back(own.share.minor);
    item.refunded.push_back(own.refunded.minor);
    item.quantity = static_cast<std::uint32_t>(item.prices.size());
  }
  items.resize(count);
}

void describe_visit(const StoredOrder& order, msg::Order& out) {
  static constexpr Visit kNone{};
  const Visit& visit = order.visit() != nullptr ? *order.visit() : kNone;
  const VisitTimes& times = order.state == OrderState::sold ? visit.times : kNone.times;
  out.check_in_opens_at = to_ms(times.check_in_opens_at);
  out.check_in_closes_at = to_ms(times.check_in_closes_at);
  out.checked_in_at = to_ms(visit.checked_in_at);
  out.ended_at = to_ms(visit.ended_at);
}

void describe_order(const State& state, const StoredOrder& order, std::string_view buyer,
                    msg::Order& out) {
  out.order = order.id.uuid;
  out.state = order.state;
  out.version = order.version;
  out.split = order.split;
  copy_text(out.buyer, buyer);
  const Balance balance = balance_of(state, order);
  const OrderMoney money = money_of(order, balance.refunded);
  describe_items(state, order, money, false, out.items);
  out.refunded_items.clear();
  if (std::ranges::any_of(order.tickets, &StoredTicket::refunded)) {
    describe_items(state, order, money, true, out.refunded_items);
  }
  out.total = order.total().minor;
  copy_text(out.currency, currency_of(state, order));
  out.created_at = to_ms(order.created.at);
  out.expires_at = order.has_deadline() ? to_ms(order.deadline) : 0;
  describe_visit(order, out);
  out.adjustments.clear();
  copy_text(out.payment, order.payment());
  out.paid = balance.paid.minor;
  out.refunded = balance.refunded.minor;
  out.to_pay = awaits_money(order) ? held_shares(order).minor : 0;
  out.counter = order.is_from_counter();
  if (!order.extras) return;
  for (const auto* list : {&order.extras->adjustments, &order.extras->checkout_adjustments}) {
    for (const auto& [label, amount] : *list) out.adjustments.push_back({label, amount.minor});
  }
  if (const Amount swapped = order.extras->swap_adjustment; swapped != Amount{}) {
    out.adjustments.push_back({std::string(kSwapLabel), swapped.minor});
  }
}

class OrderListing {
 public:
  OrderListing(const State& state, const msg::ListOrders& request, ShowingHandle showing,
               msg::OrderPage& page)
      : state_(state), request_(request), showing_(showing), page_(page), budget_(request.limit) {}

  void list_payment() {
    const StoredPayment* payment = state_.ledger.find_payment(request_.payment);
    if (const OrderHandle order = payment ? state_.orders.find(payment->order) : OrderHandle{}) {
      consider(state_.orders[order]);
    }
  }

  void list_buyer(const Cursor& from) {
    const Buyer* buyer = state_.orders.find_buyer(request_.buyer);
    if (buyer == nullptr) return;
    const auto is_theirs = [&](const StoredOrder& order) {
      return state_.orders.buyer_of(order) == request_.buyer;
    };
    walk(resume(from, buyer->orders, is_theirs), from,
         [](const StoredOrder& order) { return order.among_all.next; });
  }

  // Returns false if the page filled up. Across showings, an order is listed under its first.
  bool list_showing(ShowingHandle showing, const Cursor& from) {
    first_showing_ = showing_ ? ShowingHandle{} : showing;
    const auto is_there = [&](const StoredOrder& order) { return order.is_in(showing); };
    return walk(resume(from, state_.showings[showing].orders, is_there), from,
                [&](const StoredOrder& order) { return order.links_in(showing).next; });
  }

  // By name, since a start can move behind the cursor.
  void list_all(const Cursor& from) {
    const auto& showings = state_.showings.by_name();
    for (auto entry = showings.lower_bound(from.showing); entry != showings.end(); ++entry) {
      const Cursor start{.showing = entry->first};
      if (budget_.is_spent()) {
        page_.next = format_cursor(start);
        return;
      }
      budget_.skip();
      if (!list_showing(entry->second, start.showing == from.showing ? from : start)) return;
    }
  }

 private:
  // If the cursor's order has been forgotten, the walk starts over and skips what was listed.
  OrderHandle resume(const Cursor& from, const List<StoredOrder>& list, auto&& is_member) const {
    const OrderHandle order = state_.orders.find(from.order);
    const bool stands = order && state_.orders[order].created.sequence <= from.sequence &&
                        is_member(state_.orders[order]);
    return stands ? order : list.first;
  }

  bool walk(OrderHandle handle, Cursor from, auto&& next_of) {
    for (; handle; handle = next_of(state_.orders[handle])) {
      const StoredOrder& order = state_.orders[handle];
      if (budget_.is_spent()) {
        from.sequence = std::max(from.sequence, order.created.sequence);
        from.order = order.id;
        page_.next = format_cursor(from);
        return false;
      }
      if (order.created.sequence < from.sequence) {
        budget_.skip();
      } else {
        consider(order);
      }
    }
    return true;
  }

  void consider(const StoredOrder& order) {
    if ((request_.state && order.state != *request_.state) ||
        (showing_ && !order.is_in(showing_)) ||
        (first_showing_ && order.parts[0].showing != first_showing_) ||
        (!request_.buyer.empty() && state_.orders.buyer_of(order) != request_.buyer)) {
      budget_.skip();
      return;
    }
    budget_.add_result(order.tickets.size());
    describe_order(state_, order, state_.orders.buyer_of(order), page_.orders.emplace_back());
  }

  const State& state_;
  const msg::ListOrders& request_;
  ShowingHandle showing_;
  ShowingHandle first_showing_;
  msg::OrderPage& page_;
  PageBudget budget_;
};

}  // namespace

Answered answer_with_order(const State& state, const Uuid& id, msg::Order& out) {
  USHER_TRY_LET(order, find_order(state, id));
  describe_order(state, state.orders[order], state.orders.buyer_of(state.orders[order]), out);
  return {};
}

Answered answer_with_archived_order(const State& state, const StoredPayment& payment,
                                    msg::Order& out) {
  StoredOrder order;
  const Result<Name> buyer = unpack_order(state, payment.archived_order, order);
  if (!buyer) return refuse(Status::internal_error, buyer.error().message);
  describe_order(state, order, *buyer, out);
  return {};
}

Answered answer(const State& state, const msg::ListOrders& request, Instant /*now*/,
                msg::OrderPage& out) {
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  if (request.state && !msg::is_known(*request.state)) return invalid("the state is unknown");
  if (!request.showing.empty()) USHER_TRY(find_showing(state, request.showing));
  const ShowingHandle showing = state.showings.find(request.showing);

  out = {};
  OrderListing listing(state, request, showing, out);
  if (!request.payment.empty()) {
    listing.list_payment();
  } else if (!request.buyer.empty()) {
    listing.list_buyer(cursor);
  } else if (showing) {
    listing.list_showing(showing, cursor);
  } else {
    listing.list_all(cursor);
  }
  return {};
}

}  // namespace usher::engine
