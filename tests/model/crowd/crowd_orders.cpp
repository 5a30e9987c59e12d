#include <fmt/format.h>

#include "tests/model/crowd/crowd.hpp"
#include "tests/model/rules/rules.hpp"

namespace usher::model {

msg::Item Crowd::item_for(const Place& place) {
  return place.area.empty() ? msg::Item{place.showing, {place.seat}}
                            : msg::Item{place.showing, {}, place.area, 1};
}

std::vector<Place> Crowd::places_held_by(const Order& order) {
  std::vector<Place> places;
  for (const Ticket& ticket : order.tickets) {
    if (!ticket.refunded) places.push_back(ticket.place);
  }
  return places;
}

std::string Crowd::some_buyer() {
  return any_of({"li", "wu", "王芳", "a buyer whose name is too long to be stored inline"});
}

std::string Crowd::some_payment() {
  if (!world_->payments.empty() && one_in(12)) return any_of(world_->payments).payment;
  std::string reference = fmt::format("pay-{:x}", random_.next());
  if (one_in(8)) reference.resize(any_of(std::array{64, 65, 255}), '_');
  return reference;
}

Order Crowd::some_order(bool (Order::*preferred)() const) {
  if (world_->orders.empty() || one_in(25)) return {.id = random_.uuid(), .buyer = some_buyer()};
  std::vector<const Order*> fitting;
  for (const Order& order : world_->orders) {
    if ((order.*preferred)()) fitting.push_back(&order);
  }
  return fitting.empty() || one_in(3) ? any_of(world_->orders) : *any_of(fitting);
}

std::string Crowd::owner_of(const Order& order) { return one_in(20) ? some_buyer() : order.buyer; }

std::uint32_t Crowd::some_version(const Order& order) {
  return one_in(8) ? order.version - 2 + up_to(3) : order.version;
}

// Mostly one whom a waiting room would let buy these.
std::string Crowd::buyer_for(const std::vector<msg::Item>& items) {
  std::string buyer = some_buyer();
  const Showing* showing = items.empty() ? nullptr : world_->showing(items[0].showing);
  for (int tries = 0; showing != nullptr && tries < 3; ++tries) {
    Objections objections;
    object_to_queue_jumping(*world_, *showing, buyer, now_, objections);
    if (objections.empty()) break;
    buyer = some_buyer();
  }
  return buyer;
}

template <class Op>
Op Crowd::new_order(const Uuid& id) {
  Op request{.order = id,
             .items = theme_ == Theme::rooms && !one_in(8) ? some_run_of_slots() : some_items(),
             .adjustments = some_adjustments()};
  request.allocation = aim_at_allocation(request.items);
  request.buyer = buyer_for(request.items);
  request.device = some_device();
  request.identity = any_of({"", "passport-1", "passport-1", "passport-2"});
  request.address = any_of({"", "1 High Street", "1 High Street", "phone"});
  if (one_in(12)) request.types = some_types(request.items.size());
  request.staff = !request.types.empty() && one_in(2);
  if (one_in(15)) request.voucher = some_voucher_code();
  if (one_in(6)) request.reference = some_reference();
  if (one_in(60) && !seasons_.empty()) request.season = seasons_.back().season;
  return request;
}

std::vector<msg::Item> Crowd::some_items() {
  std::vector<msg::Item> items(one_in(100) ? 0 : one_in(4) ? 2 + up_to(1) : 1);
  for (msg::Item& item : items) {
    item.showing = some_showing();
    const Showing* showing = world_->showing(item.showing);
    const std::uint32_t count = one_in(100) ? 0 : 1 + up_to(one_in(3) ? 3 : 1);
    if (showing == nullptr || one_in(3)) {
      item.area = one_in(8) ? "PIT" : "floor";
      item.quantity = count;
      continue;
    }
    const auto seats = static_cast<std::uint32_t>(world_->plan_of(*showing).seats.size());
    const std::uint32_t first = one_in(2) ? up_to(seats) : free_seat_in(*showing);
    for (std::uint32_t at = 0; at < count; ++at) {
      item.seats.push_back(one_in(100) ? seats : (first + at) % seats);
    }
  }
  return items;
}

// Now and then, turns items of seats into requests for as many of the best, or for a few more.
void Crowd::ask_for_best(std::vector<msg::Item>& items) {
  for (msg::Item& item : items) {
    if (item.seats.empty() || !one_in(3)) continue;
    msg::BestSeats best{
        .count = static_cast<std::uint32_t>(item.seats.size()) + (one_in(3) ? up_to(3) : 0),
        .category = one_in(5) ? any_of({"Front", "standard"}) : "",
        .section = one_in(60) ? "loft" : "",
        .min_price = one_in(10) ? 1001 : 0,
        .accessible = one_in(8) ? up_to(2) : 0,
        .allow_split = one_in(2)};
    if (one_in(6)) best.max_price = up_to(3000);
    if (one_in(8)) best.also_in = {some_showing()};
    item = {.showing = item.showing, .best = best};
  }
}

std::vector<msg::Adjustment> Crowd::some_adjustments() {
  if (!one_in(5)) return {};
  return {one_in(2) ? msg::Adjustment{"fee", 150} : msg::Adjustment{"coupon", -1200}};
}

msg::Operation Crowd::lock() {
  auto request =
      new_order<msg::Lock>(one_in(40) ? some_order(&Order::is_unpaid).id : random_.uuid());
  request.duration_ms = one_in(4) ? 1 + up_to(3000) : 0;
  ask_for_best(request.items);
  return request;
}

msg::Operation Crowd::book() {
  auto book = new_order<msg::Book>(one_in(20) ? some_order(&Order::is_sold).id : random_.uuid());
  const std::vector<msg::Item> named = book.items;
  ask_for_best(book.items);
  book.free_only = one_in(12);
  if (book.free_only) return book;
  book.counter = one_in(5);
  if (book.counter) book.till = any_of({"", "till-1"});
  if (one_in(2)) return book;
  book.method = any_of({"", "card"});
  Objections ignored;
  const Order order{.tickets = tickets_for(*world_, named, ignored),
                    .adjustments = book.adjustments};
  book.payment = some_payment();
  book.amount = one_in(10) ? 999 : std::max<std::int64_t>(order.total(), 0);
  return book;
}

template <class Op>
msg::Operation Crowd::change_order() {
  const Order order =
      some_order(std::is_same_v<Op, msg::Cancel> ? &Order::is_sold : &Order::is_unpaid);
  Op request{.order = order.id, .buyer = owner_of(order)};
  if constexpr (std::is_same_v<Op, msg::Checkout>) request.adjustments = some_adjustments();
  return request;
}
template msg::Operation Crowd::change_order<msg::Renew>();
template msg::Operation Crowd::change_order<msg::Checkout>();
template msg::Operation Crowd::change_order<msg::Release>();
template msg::Operation Crowd::change_order<msg::Cancel>();

msg::Operation Crowd::swap() {
  const Order order = some_order(one_in(2) ? &Order::is_sold : &Order::is_unpaid);
  msg::Swap request{
      .order = order.id, .buyer = owner_of(order), .version = order.version - (one_in(15) ? 1 : 0)};
  if (one_in(2)) request.change = random_.uuid();
  if (!order.swaps.empty() && one_in(10)) request.change = order.swaps.begin()->first;
  if (order.tickets.empty() || one_in(3)) {
    request.items = some_items();
    return request;
  }
  // The same places, some moved along: such a swap overlaps, and often keeps the price.
  const std::string showing = any_of(order.tickets).place.showing;
  const std::uint32_t shift = up_to(2);
  for (const Ticket& ticket : order.tickets) {
    const Place& place = ticket.place;
    if (place.showing != showing || one_in(10)) continue;
    request.items.push_back(place.area.empty() ? msg::Item{showing, {place.seat + shift}}
                                               : msg::Item{showing, {}, place.area, 1 + up_to(1)});
  }
  return request;
}

msg::Operation Crowd::sell() {
  const Order order = some_order(one_in(4)   ? &Order::has_expired
                                 : one_in(5) ? &Order::is_sold
                                             : &Order::is_unpaid);
  const std::int64_t amount = order.payment.empty() ? left_to_pay(order) : order.total();
  return msg::Sell{.order = order.id,
                   .payment = some_payment(),
                   .amount = amount + (one_in(12) ? 1 : 0),
                   .currency = one_in(4) ? "EUR" : "",
                   .provider = any_of({"", "stripe"}),
                   .reported_amount = one_in(40) ? "12.345" : ""};
}

msg::Operation Crowd::refund() {
  const Order order = some_order(&Order::is_sold);
  const bool reuse = !world_->refunds.empty() && one_in(30);
  msg::RefundOrder refund{.refund = reuse ? any_of(world_->refunds).details.refund : random_.uuid(),
                          .order = order.id};
  if (!order.tickets.empty() && one_in(2)) {
    const Place place = any_of(order.tickets).place;
    refund.items = {place.area.empty() ? msg::Item{place.showing, {place.seat}}
                                       : msg::Item{place.showing, {}, place.area, 1 + up_to(1)}};
  } else if (one_in(20)) {
    refund.items = some_items();
  }
  for (const Ticket& ticket : order.tickets) {
    // A crash may take back a code that only the model has seen.
    const bool was_told = std::ranges::count(codes_, ticket.code, &Code::text) > 0;
    if (was_told && one_in(3)) refund.codes.push_back(ticket.code);
  }
  if (one_in(4) || (!order.is_live() && one_in(2))) refund.amount = up_to(one_in(2) ? 3000 : 300);
  if (one_in(4)) refund.version = some_version(order);
  refund.all = one_in(refund.items.empty() && refund.codes.empty() ? 2 : 50);
  return refund;
}

msg::Operation Crowd::settle() {
  if (world_->refunds.empty() || one_in(20)) return msg::SettleRefund{random_.uuid()};
  const auto due = std::ranges::find(world_->refunds, 0,
                                     [](const Refund& each) { return each.details.settled_at; });
  return msg::SettleRefund{
      (due == world_->refunds.end() || one_in(4) ? any_of(world_->refunds) : *due).details.refund,
      one_in(2) ? random_.uuid() : Uuid{}};
}

msg::Operation Crowd::ask_about_orders() {
  const std::string payment = world_->payments.empty() ? "none" : any_of(world_->payments).payment;
  if (one_in(3)) return msg::GetOrder{some_order(&Order::is_unpaid).id};
  if (one_in(4)) return msg::GetHistory{some_order(&Order::is_sold).id};
  if (one_in(6))
    return msg::DeclinePayment{some_order(&Order::is_unpaid).id, any_of({"", "card-1"})};
  if (one_in(4)) return msg::GetPayment{payment};
  if (one_in(4)) return msg::ListRefunds{.include_settled = one_in(2), .limit = up_to(5)};
  msg::ListOrders list{.buyer = one_in(2) ? some_buyer() : "",
                       .showing = one_in(2) ? some_showing() : "",
                       .payment = one_in(6) ? payment : "",
                       .limit = up_to(5)};
  if (one_in(3)) list.state = some_order(&Order::is_sold).state;
  return list;
}

}  // namespace usher::model
