// Orders as clients see them: one at a time, and in pages.

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <utility>

#include "engine/access/ownership.hpp"
#include "engine/closing/closing.hpp"
#include "engine/history/history.hpp"
#include "engine/orders/order_reply.hpp"
#include "engine/orders/saved_order.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"
#include "engine/secret.hpp"
#include "engine/showings/showing_fields.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::engine {
namespace {

class OrderListing {
 public:
  OrderListing(const State& state, const msg::ListOrders& request, msg::VenueScope venues,
               ShowingHandle showing, msg::OrderPage& page)
      : state_(state),
        request_(request),
        venues_(venues),
        showing_(showing),
        page_(page),
        budget_(request.limit) {}

  void list_payment() {
    const StoredPayment* payment = state_.ledger.find_payment(request_.payment);
    if (payment == nullptr || !is_within(venues_, state_, *payment)) return;
    const std::optional<KnownOrder> known = find_known_order(state_, payment->order);
    if (known && (request_.in_full || !known->is_former()) && !is_foreign(known->order()))
      consider(*known);
  }

  void list_reference(Cursor from) {
    const auto& references = state_.references;
    for (auto at = references.lower_bound({request_.reference, from.sequence});
         at != references.end() && at->first.first == request_.reference; ++at) {
      const StoredOrder& order = state_.orders[at->second];
      if (ends_page(order)) {
        from.sequence = at->first.second;
        page_.next = format_cursor(from);
        return;
      }
      if (!is_foreign(order)) consider(order);
    }
  }

  // Oldest first.
  void list_holders(Cursor from) {
    std::map<Sequence, OrderHandle> holders;
    for (const std::uint32_t seat : request_.seats) {
      if (const OrderHandle owner = state_.showings[showing_].stock.owner_of(seat))
        holders[state_.orders[owner].created.sequence] = owner;
    }
    for (auto at = holders.lower_bound(from.sequence); at != holders.end(); ++at) {
      if (budget_.is_spent()) {
        from.sequence = at->first;
        page_.next = format_cursor(from);
        return;
      }
      consider(state_.orders[at->second]);
    }
  }

  // Returns false if the page filled up. A cursor among these has a time, unlike one after them.
  bool list_former(Sequence from) {
    const auto& debts = state_.ledger.former_debts();
    for (auto at = debts.lower_bound({request_.buyer, from});
         at != debts.end() && at->buyer == request_.buyer;
         at = debts.lower_bound({request_.buyer, at->made_by + 1})) {
      const auto known = find_known_order(state_, at->order, at->made_by);
      if (known ? ends_page(known->order()) : budget_.is_spent()) {
        page_.next = format_cursor({.starts_at = instant_from_ms(1), .sequence = at->made_by});
        return false;
      }
      if (known && is_foreign(known->order())) continue;
      budget_.add_work(kWorkOfUnpacking);
      if (known) consider(*known);
    }
    return true;
  }

  void list_buyer(Cursor from) {
    if (request_.in_full && (request_.after.empty() || from.starts_at != Instant())) {
      if (!list_former(from.sequence)) return;
      from = {};
    }
    const Buyer* buyer = state_.orders.find_buyer(request_.buyer);
    if (buyer == nullptr) return;
    if (const auto sealed = read_code(cursor_secret(), std::exchange(from.showing, {})))
      from.order = sealed->order;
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
      if (venues_.is_limited()) {
        const Name* own = state_.showings.index().by_venue().first_from(venues_, entry->first);
        if (own == nullptr) return;
        entry = showings.find(*own);
      }
      const Cursor start{.showing = entry->first};
      if (budget_.is_spent()) {
        page_.next = format_cursor(start);
        return;
      }
      budget_.add_work(1 + venues_.names().size());
      if (!list_showing(entry->second, start.showing == from.showing ? from : start)) return;
    }
  }

 private:
  bool is_foreign(const StoredOrder& order) const { return !is_within(venues_, state_, order); }

  bool ends_page(const StoredOrder& order) {
    return is_foreign(order) ? ++foreign_ > kMostForeignPerPage : budget_.is_spent();
  }

  // A cursor must not name another venue's order, so it has that id encrypted, where other listings
  // have a showing. The key is this run's: after a restart the walk starts over.
  Secret cursor_secret() const {
    return {.for_tickets = std::bit_cast<Key>(std::array{state_.hash_seed, state_.hash_seed})};
  }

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
      // Only a buyer's list is of several venues.
      const bool is_own = !is_foreign(order);
      if (ends_page(order)) {
        from.sequence = std::max(from.sequence, order.created.sequence);
        from.order = is_own ? order.id : OrderId{};
        if (!is_own) from.showing = Name(code_of(cursor_secret(), {order.id}));
        page_.next = format_cursor(from);
        return false;
      }
      if (!is_own) continue;
      if (order.created.sequence < from.sequence) {
        budget_.skip();
      } else {
        consider(order);
      }
    }
    return true;
  }

  void consider(const StoredOrder& order) { consider(KnownOrder(state_, order)); }

  void consider(const KnownOrder& known) {
    const StoredOrder& order = known.order();
    if ((request_.state && order.state != *request_.state) ||
        (showing_ && !order.is_in(showing_)) ||
        (!request_.reference.empty() &&
         !(order.terms() && order.terms()->reference == request_.reference)) ||
        (first_showing_ && order.parts[0].showing != first_showing_) ||
        (!request_.buyer.empty() && known.buyer().view() != request_.buyer)) {
      budget_.skip();
      return;
    }
    std::size_t work = order.tickets.size();
    msg::Order described = request_.in_full ? describe_in_full(state_, known, scratch_, work)
                                            : describe_order(state_, order, scratch_);
    if (known.is_former() && !described.refund_due && request_.payment.empty()) {
      budget_.add_work(work);
      return;
    }
    budget_.add_result(work);
    page_.orders.push_back(std::move(described));
  }

  const State& state_;
  const msg::ListOrders& request_;
  msg::VenueScope venues_;
  ShowingHandle showing_;
  ShowingHandle first_showing_;
  msg::OrderPage& page_;
  PageBudget budget_;
  std::size_t foreign_ = 0;
  msg::FrameBuffer scratch_;
};

}  // namespace

void answer_with_order(const State& state, OrderHandle handle, msg::OrderWriter out) {
  const StoredOrder& order = state.orders[handle];
  write_order(state, order, state.orders.buyer_of(order), out);
}

Answered answer_with_order(const State& state, const Uuid& id, msg::OrderWriter out) {
  USHER_TRY_LET(order, find_order(state, id));
  answer_with_order(state, order, out);
  return {};
}

Answered answer_with_archived_order(const State& state, const StoredPayment& payment,
                                    msg::OrderWriter out) {
  StoredOrder order;
  const Result<Name> buyer = unpack_order(state, payment.archived_order(), order);
  if (!buyer) return refuse(Status::internal_error, buyer.error().message);
  write_order(state, order, *buyer, out);
  return {};
}

Answered answer(const State& state, const msg::ListOrders& request, Instant /*now*/,
                msg::VenueScope venues, msg::OrderPage& out) {
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  if (request.state && !msg::is_known(*request.state)) return invalid("the state is unknown");
  if (!request.showing.empty()) USHER_TRY(find_showing(state, request.showing));
  const ShowingHandle showing = state.showings.find(request.showing);

  out = {};
  OrderListing listing(state, request, venues, showing, out);
  if (!request.seats.empty()) {
    if (!showing || !request.payment.empty())
      return invalid("seats go with a showing, and without a payment");
    USHER_TRY(find_unfrozen_showing(state, request.showing));
    USHER_TRY(check_seat_total(request.seats.size()));
    USHER_TRY(check_seat_list(state.showings[showing], request.plan_id, request.seats));
    listing.list_holders(cursor);
  } else if (!request.payment.empty()) {
    listing.list_payment();
  } else if (!request.reference.empty()) {
    listing.list_reference(cursor);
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
