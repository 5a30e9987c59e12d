// A regular who buys with coupons and fees, and then keeps changing their mind. The other buyers
// seldom get far enough with one order for its sums to become awkward.

#include <fmt/format.h>

#include "tests/model/crowd/crowd.hpp"
#include "tests/model/rules/rules.hpp"

namespace usher::model {
namespace {

constexpr const char* kRegular = "regular";
constexpr std::string_view kNight = "night-";

// With room to move in, and no seat that must be bought with another.
msg::ImportPlan theatre() {
  msg::ImportPlan plan{.name = "theatre", .areas = {{.name = "floor", .capacity = 12}}};
  for (const std::string row : {"A", "B"}) {
    for (int number = 1; number <= 12; ++number) {
      plan.seats.push_back({.id = fmt::format("{}-{}", row, number),
                            .row = row,
                            .number = std::to_string(number),
                            .category = row == "A" ? "front" : "",
                            .x = static_cast<float>(number),
                            .y = row == "A" ? 0.0F : 1.0F});
    }
  }
  return plan;
}

}  // namespace

// Few of them divide evenly.
std::int64_t Crowd::some_price() { return any_of(std::array{0, 333, 1000, 1000, 1999, 2500}); }

msg::Operation Crowd::add_night() {
  if (world_->latest_plan_id("theatre") == 0) return theatre();
  msg::AddShowing night{.name = fmt::format("{}{}", kNight, world_->showings.size()),
                        .plan = "theatre",
                        .starts_at = now_ + kHour * (1 + up_to(10)),
                        .venue = "theatre",
                        .prices = {{"", some_price()}, {"front", some_price()}},
                        .currency = "EUR"};
  if (one_in(3)) add_tariff(night);
  add_selling_settings(night.settings, 2);
  return night;
}

Place Crowd::some_free_place(const Showing& night) {
  if (one_in(4)) return {night.details.name, "floor"};
  return {night.details.name, "", free_seat_in(night)};
}

// Mostly of the same category.
Place Crowd::some_place_like(const Place& place) {
  const Showing& night = *world_->showing(place.showing);
  Place other = some_free_place(night);
  for (int tries = 0; tries < 2 && world_->category_of(other) != world_->category_of(place);
       ++tries) {
    other = some_free_place(night);
  }
  return other;
}

msg::Operation Crowd::start_deal(const Showings& nights) {
  Order order{.id = random_.uuid(), .state = one_in(3) ? OrderState::sold : OrderState::locked};
  std::vector<msg::Item> items;
  for (std::uint32_t left = 2 + up_to(2); left > 0; --left) {
    const Place place = some_free_place(*any_of(nights));
    if (find_by(order.tickets, place, &Ticket::place) != nullptr) continue;
    order.tickets.push_back({place});
    items.push_back(item_for(place));
  }
  std::vector<msg::Adjustment> adjustments;
  if (one_in(2)) adjustments.push_back({"coupon", -1 - std::int64_t{up_to(1500)}});
  if (one_in(3)) adjustments.push_back({"fee", 1 + up_to(300)});
  if (one_in(2)) plan_swaps(order);
  if (order.is_sold()) return msg::Book{order.id, kRegular, items, adjustments};
  return msg::Lock{order.id, kRegular, items, adjustments};
}

// Keeps some places of one night, moves or drops the others, and may add one.
msg::Swap Crowd::some_swap_of(const Order& order, const Showing& night) {
  msg::Swap swap{.order = order.id, .buyer = kRegular, .version = order.version};
  if (one_in(2)) swap.change = random_.uuid();
  const bool may_resize = order.state == OrderState::locked || one_in(5);
  for (const Place& place : places_held_by(order)) {
    if (place.showing != night.details.name || (may_resize && one_in(3))) continue;
    const Place next = one_in(3)    ? place
                       : may_resize ? some_free_place(night)
                                    : some_place_like(place);
    swap.items.push_back(item_for(next));
  }
  if (swap.items.empty() || (may_resize && one_in(3))) {
    swap.items.push_back(item_for(some_free_place(night)));
  }
  return swap;
}

// Often a price changes first. Now and then a second swap follows, and then the first again.
void Crowd::plan_swaps(const Order& order) {
  const Place place = any_of(places_held_by(order));
  const Showing& night = *world_->showing(place.showing);
  if (one_in(2)) {
    planned_.emplace_back(msg::UpdateShowing{
        .showing = place.showing,
        .prices = {{category_or_standard(world_->category_of(place)), some_price()}}});
  }
  const msg::Swap first = some_swap_of(order, night);
  planned_.emplace_back(first);
  if (!one_in(3)) return;
  msg::Swap second = some_swap_of(order, night);
  ++second.version;
  planned_.insert(planned_.end(), {second, first});
}

msg::Operation Crowd::refund_in_deal(const Order& order) {
  msg::RefundOrder refund{.refund = random_.uuid(), .order = order.id};
  if (order.is_sold() && !one_in(6)) refund.items = {item_for(any_of(places_held_by(order)))};
  if (!order.is_sold() || one_in(3)) refund.amount = up_to(one_in(3) ? 3000 : 300);
  return refund;
}

msg::Operation Crowd::deal() {
  Showings nights;
  for (const Showing& showing : world_->showings) {
    if (showing.details.name.starts_with(kNight) && !showing.has_closed(now_)) {
      nights.push_back(&showing);
    }
  }
  if (nights.size() < 2) return add_night();
  if (one_in(25)) return msg::CancelShowing{any_of(nights)->details.name};
  std::vector<const Order*> orders;
  for (const Order& order : world_->orders) {
    const bool may_get_more = order.state == OrderState::refunded && one_in(20);
    const bool has_tickets = order.holds_at(now_) && !places_held_by(order).empty();
    if (order.buyer == kRegular && (has_tickets || may_get_more)) orders.push_back(&order);
  }
  if (orders.empty() || one_in(5)) return start_deal(nights);

  const Order& order = *any_of(orders);
  if (!order.is_live()) return refund_in_deal(order);
  if (one_in(5)) {
    plan_swaps(order);
    return next_planned();
  }
  if (order.state == OrderState::locked && one_in(4)) {
    return msg::Checkout{order.id, kRegular, some_adjustments()};
  }
  if (order.is_sold() && one_in(8)) return some_exchange_of(order);
  if (order.is_unpaid() || (order.payment.empty() && !one_in(4))) {
    return msg::Sell{order.id, some_payment(), one_in(4) ? order.total() : left_to_pay(order)};
  }
  return refund_in_deal(order);
}

}  // namespace usher::model
