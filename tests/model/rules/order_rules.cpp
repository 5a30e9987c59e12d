#include "tests/model/selling/selling.hpp"

namespace usher::model {
namespace {

// Showing by showing, in the order in which the request first named each.
std::vector<msg::OrderItem> items_of(const World& world, const Order& order, bool refunded,
                                     bool on_sale = false) {
  std::vector<Ticket> tickets = order.tickets;
  group_by_showing(tickets);
  std::vector<Place> kinds;  // of the items
  std::vector<msg::OrderItem> items;
  for (const Ticket& ticket : tickets) {
    if (ticket.refunded != refunded || (ticket.given_back == GivenBack::on_sale) != on_sale)
      continue;
    const Place& place = ticket.place;
    const Place kind{place.showing, place.area, 0, place.left_in};
    if (std::ranges::count(kinds, kind) == 0) {
      kinds.push_back(kind);
      items.emplace_back(place.showing, world.plan_id_of(place)).area = place.area;
    }
    msg::OrderItem* item = &items[std::ranges::find(kinds, kind) - kinds.begin()];
    if (place.area.empty()) item->seats.push_back(place.seat);
    item->prices.push_back(ticket.price);
    item->shares.push_back(ticket.share);
    item->refunded.push_back(ticket.paid_back);
    item->types.push_back(ticket.type);
    item->fees.push_back(ticket.fee);
    item->passed_on.push_back(ticket.passed_on);
    ++item->quantity;
  }
  for (msg::OrderItem& item : items) {
    if (std::ranges::all_of(item.types, &std::string::empty)) item.types.clear();
    for (std::vector<std::int64_t>* list : {&item.fees, &item.passed_on}) {
      if (std::ranges::none_of(*list, std::identity())) list->clear();
    }
  }
  return items;
}

void describe_selling(const World& world, const Order& order, msg::Order& out) {
  out.reference = order.reference;
  out.season = order.season;
  out.offer = order.is_offer;
  out.extends = order.extends;
  out.fees = total_of(order.tickets, &Ticket::fee);
  out.passed_on = total_of(order.money, &PaidIn::passed_on);
  out.given_back_items = items_of(world, order, true, true);
  if (order.voucher != 0 && order.voucher_user == order.buyer) {
    out.voucher = world.vouchers[order.voucher - 1].details.code;
  }
  if (order.from) {
    out.from_order = order.from->id;
    out.credit = order.from->credit;
  }
  if (out.passed_on == 0 && (!order.has_money() || order.money[0].payment == order.payment)) return;
  for (const PaidIn& part : order.money) out.payments.push_back({part.payment, part.amount});
}

Time deadline_after(const World& world, const Order& order, const std::string& key, Time now) {
  return std::min(
      now + shortest(world, order, key),
      std::max(order.expires_at, order.created_at + shortest(world, order, "max_lock_time")));
}

}  // namespace

msg::Order describe(const World& world, const Order& order) {
  msg::Order out{.order = order.id,
                 .state = order.state,
                 .version = order.version,
                 .buyer = order.buyer,
                 .items = items_of(world, order, false),
                 .total = order.total(),
                 .currency = order.currency,
                 .created_at = order.created_at,
                 .expires_at = order.is_live() ? order.expires_at : 0,
                 .adjustments = order.adjustments,
                 .payment = order.payment,
                 .paid = paid_for(order),
                 .refunded = total_of(order.money, &PaidIn::paid_back),
                 .refunded_items = items_of(world, order, true)};
  out.split = order.split;
  out.to_pay = left_to_pay(order);
  out.counter = order.counter;
  describe_visit(order, out);
  describe_selling(world, order, out);
  std::ranges::copy(order.fees, std::back_inserter(out.adjustments));
  std::ranges::copy(order.checkout_adjustments, std::back_inserter(out.adjustments));
  if (order.swap_adjustment != 0) out.adjustments.push_back({"swap", order.swap_adjustment});
  return out;
}

Objections refuse_in_state(const Order& order) {
  return only(order.state == OrderState::expired ? Status::expired : Status::wrong_state);
}

void move_order(World& world, Order& order, OrderState next, Time now) {
  recount_set_aside(world, order, tally_of(order.state), tally_of(next));
  order.move_to(next, now);
  follow_offer(world, order);
}

bool is_same_request(msg::Operation one, msg::Operation other) {
  for (msg::Operation* each : {&one, &other}) {
    std::visit([](auto& request) { for_each_item(request, [](auto& item) { item.plan_id = 0; }); },
               *each);
  }
  return one == other;
}

std::optional<Objections> answer_repeated_change(const Order& order, const Uuid& change,
                                                 const msg::Operation& gist) {
  if (!order.knows_change(change)) return std::nullopt;
  if (order.changes.contains(change) && is_same_request(order.changes.at(change), gist)) {
    return Objections{};
  }
  return only(Status::change_id_reused);
}

Objections why_not_sellable(const World& world, const Order& order, Time now) {
  Objections objections;
  for (const Showing* showing : world.showings_of(order)) {
    if (showing->is_cancelled() || showing->details.ends_at <= now) {
      objections.push_back(refusal_in(*showing, Status::not_on_sale));
    }
  }
  return objections;
}

Expected expect(World& world, const msg::Renew& request, const Call& call) {
  return change_own_order(world, request, [&](Order& order) -> Objections {
    if (!order.is_unpaid()) return refuse_in_state(order);
    if (auto over = why_not_sellable(world, order, call.now); !over.empty()) return over;
    const Time deadline = deadline_after(world, order, "lock_time", call.now);
    if (order.state == OrderState::locked && !order.is_offer && deadline > order.expires_at) {
      order.expires_at = deadline;
      order.move_to(OrderState::locked, call.now);
    }
    return {};
  });
}

Expected expect(World& world, const msg::Checkout& request, const Call& call) {
  return change_own_order(world, request, [&](Order& order) -> Objections {
    if (auto over = why_not_sellable(world, order, call.now); order.is_unpaid() && !over.empty()) {
      return over;
    }
    if (order.state == OrderState::awaiting_payment &&
        (request.adjustments.empty() || request.adjustments == order.checkout_adjustments)) {
      return {};
    }
    if (order.state != OrderState::locked) return refuse_in_state(order);
    Order changed = order;
    changed.checkout_adjustments = request.adjustments;
    changed.was_checked_out = true;
    if (changed.total() < total_of(order.fees, &msg::Adjustment::amount) ||
        (order.from && changed.total() <= order.from->credit)) {
      return only(Status::invalid_amount);
    }
    share_total(world, changed);
    changed.move_to(OrderState::awaiting_payment, call.now);
    set_deadline(changed, world.showings_of(order),
                 deadline_after(world, order, "pay_time", call.now), call.now);
    order = changed;
    return {};
  });
}

Expected expect(World& world, const msg::Release& request, const Call& call) {
  return change_own_order(world, request, [&](Order& order) -> Objections {
    if (order.is_unpaid()) move_order(world, order, OrderState::released, call.now);
    return order.state == OrderState::released ? Objections{} : refuse_in_state(order);
  });
}

Expected expect(World& world, const msg::GetOrder& request, const Call& /*call*/) {
  const Order* order = world.order(request.order);
  if (order == nullptr) return only(Status::unknown_order);
  return describe(world, *order);
}

Expected expect(World& world, const msg::ListOrders& request, const Call& call) {
  if (!request.showing.empty() && world.showing(request.showing) == nullptr) {
    return only(Status::unknown_showing);
  }
  if (!request.seats.empty()) {
    const Showing* showing = world.showing(request.showing);
    if (showing == nullptr || !request.payment.empty()) return only(Status::invalid_request);
    if (showing->frozen_by != 0) return only(Status::wrong_state);
    Objections objections;
    object_to_seats(world, *showing, request.seats, request.plan_id, objections);
    if (!objections.empty()) return objections;
  }
  const msg::Payment* payment = world.payment(request.payment);
  std::vector<const Order*> matching;
  for (const Order& order : world.orders) {
    const auto is_there = [&](const Ticket& ticket) {
      return ticket.place.showing == request.showing &&
             (request.seats.empty() ||
              (order.is_live() && !ticket.refunded && ticket.place.area.empty() &&
               std::ranges::count(request.seats, ticket.place.seat) > 0));
    };
    if ((request.buyer.empty() || order.buyer == request.buyer) &&
        (request.showing.empty() || std::ranges::any_of(order.tickets, is_there)) &&
        (request.payment.empty() || (payment != nullptr && payment->order == order.id)) &&
        (request.reference.empty() || order.reference == request.reference) &&
        order.state == request.state.value_or(order.state)) {
      matching.push_back(&order);
    }
  }
  if (request.buyer.empty() && request.showing.empty() && request.reference.empty()) {
    std::ranges::sort(matching, {}, [&](const Order* order) {
      return std::tuple(order->tickets[0].place.showing, order);
    });
  }
  std::vector<msg::Order> all;
  all.reserve(matching.size());
  for (const Order* order : matching) all.push_back(describe(world, *order));
  return first_page(&msg::OrderPage::orders, std::move(all), request.limit, call);
}

}  // namespace usher::model
