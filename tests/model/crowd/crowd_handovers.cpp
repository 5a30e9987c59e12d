// Buyers who exchange, transfer and return what they have bought, often again and again.

#include "tests/model/crowd/crowd.hpp"

namespace usher::model {

// Mostly a sold order whose showings are still on sale. Null if there is none.
const Order* Crowd::some_holder() {
  const bool any_will_do = one_in(12);
  const bool wants_chain = one_in(3);
  const auto fits = [&](const Order& order) {
    const std::vector<Place> places = places_held_by(order);
    if (places.empty()) return false;
    return any_will_do ||
           (order.is_sold() && !world_->showing(places[0].showing)->has_closed(now_));
  };
  const Order* handed = recent_order([&](const Order& order) {
    return wants_chain && !told_of(order).from_order.is_nil() && fits(order);
  });
  return handed != nullptr ? handed : recent_order(fits);
}

// Empty stands for all of it.
std::vector<msg::Item> Crowd::some_part_of(const Order& order) {
  if (one_in(30)) return some_items();
  if (one_in(2)) return {};
  return {item_for(any_of(places_held_by(order)))};
}

msg::Exchange Crowd::some_exchange_of(const Order& order) {
  const std::vector<Place> held = places_held_by(order);
  const Showing* target = world_->showing(any_of(held).showing);
  if (const Showing& other = some_game();
      other.details.venue == target->details.venue || one_in(8)) {
    target = &other;
  }
  msg::Exchange request{.order = order.id,
                        .buyer = owner_of(order),
                        .new_order = one_in(40) ? any_of(world_->orders).id : random_.uuid(),
                        .give = some_part_of(order),
                        .staff = one_in(4)};
  if (one_in(15)) request.allocation = some_allocation();
  const std::size_t given = request.give.empty() ? std::min<std::size_t>(held.size(), 4) : 1;
  request.items = some_free_items(*target, one_in(3) ? 1 + up_to(2) : given, request.allocation);
  if (one_in(20)) request.items = {item_for(held[0])};
  if (one_in(4)) ask_for_best(request.items);
  if (one_in(target->details.types.empty() ? 30 : 4)) request.types = some_types(given);
  return request;
}

msg::Operation Crowd::exchange() {
  const Order* order = some_holder();
  if (order == nullptr) return buy();
  const msg::Exchange request = some_exchange_of(*order);
  if (one_in(3)) planned_.emplace_back(msg::GetTickets{order->id});
  planned_.emplace_back(request);
  if (const Order* rival = one_in(4) ? some_holder() : nullptr) {
    // The same tickets are offered twice, or another buyer wants the same seats.
    msg::Exchange second = some_exchange_of(one_in(2) ? *order : *rival);
    if (second.order != order->id) second.items = request.items;
    planned_.emplace_back(std::move(second));
  }
  if (const std::string code = some_code_of(order->id); !code.empty() && one_in(3)) {
    planned_.emplace_back(msg::ScanTicket{code, random_.uuid()});
  }
  return next_planned();
}

// Pays the difference, now and then after something has happened to the old tickets.
msg::Operation Crowd::finish_exchange() {
  const bool may_be_late = one_in(5);
  const Order* fresh = recent_order([&](const Order& order) {
    return (order.is_unpaid() || (may_be_late && order.has_expired())) &&
           !told_of(order).from_order.is_nil();
  });
  if (fresh == nullptr) return exchange();
  const Uuid old = told_of(*fresh).from_order;
  if (const std::string code = some_code_of(old); !code.empty() && one_in(4)) {
    planned_.emplace_back(msg::ScanTicket{code, random_.uuid()});
  } else if (one_in(8)) {
    planned_.emplace_back(msg::RefundOrder{.refund = random_.uuid(), .order = old, .all = true});
  } else if (one_in(12)) {
    planned_.emplace_back(
        msg::RefundOrder{.refund = random_.uuid(), .order = old, .amount = up_to(300)});
  } else if (one_in(12)) {
    planned_.emplace_back(msg::Checkout{fresh->id, fresh->buyer, some_adjustments()});
  }
  planned_.emplace_back(payment_for(*fresh));
  return next_planned();
}

msg::Operation Crowd::transfer() {
  const Order* order = some_holder();
  if (order == nullptr) return buy();
  msg::Transfer request{.order = order->id,
                        .buyer = owner_of(*order),
                        .to = one_in(40) ? "" : some_queuer(),
                        .new_order = one_in(40) ? Uuid{} : random_.uuid(),
                        .items = some_part_of(*order),
                        .staff = one_in(2)};
  if (one_in(2)) planned_.emplace_back(msg::GetTickets{request.new_order});
  if (const std::string code = some_code_of(order->id); !code.empty()) {
    planned_.emplace_back(msg::ScanTicket{code, random_.uuid()});
  }
  return request;
}

msg::Operation Crowd::return_tickets() {
  const Order* order = some_holder();
  if (order == nullptr) return buy();
  if (one_in(4)) return refund_in_deal(*order);
  msg::Cancel request{order->id, owner_of(*order), some_part_of(*order)};
  if (!one_in(request.items.empty() ? 2 : 20)) request.change = random_.uuid();
  if (one_in(15)) planned_.emplace_back(msg::CancelShowing{any_of(order->tickets).place.showing});
  return request;
}

}  // namespace usher::model
