// A tout, who tries for one seat more than a limit allows by every route there is.

#include "tests/model/crowd/crowd.hpp"
#include "tests/model/rules/rules.hpp"

namespace usher::model {

std::uint32_t Crowd::free_seat_in(const Showing& showing) {
  const auto seats = static_cast<std::uint32_t>(world_->plan_of(showing).seats.size());
  std::uint32_t seat = up_to(seats - 1);
  for (int tries = 0; tries < 4; ++tries) {
    const Place place{showing.details.name, "", seat};
    if (showing.offers(seat, "") && world_->holders_of(place, now_) == 0) break;
    seat = up_to(seats - 1);
  }
  return seat;
}

// The limit is first set to what the holder of some order has, or to one more.
msg::Operation Crowd::press_limit() {
  const Order order = some_order(one_in(3) ? &Order::has_expired : &Order::is_live);
  if (order.tickets.empty()) return lock();
  const Showing& showing = *world_->showing(any_of(order.tickets).place.showing);
  if (showing.has_closed(now_)) return lock();
  const std::string& name = showing.details.name;
  const auto limit = any_of(kHolders);
  const auto holder = limit.second;
  const std::uint32_t held = world_->count_tickets([&](const Order& other, const Place& place) {
    return other.*holder == order.*holder && (other.holds_at(now_) || other.id == order.id) &&
           showing.counts_with(*world_->showing(place.showing));
  });

  // Only the one thing gives the second order away as the same holder's.
  Order second{.buyer = "accomplice", .tickets = {{{name, "", free_seat_in(showing)}}}};
  second.*holder = order.*holder;
  const std::vector<msg::Item> one_more{{name, {second.tickets[0].place.seat}}};
  msg::Book book{.order = random_.uuid(),
                 .buyer = second.buyer,
                 .items = one_more,
                 .device = second.device,
                 .identity = second.identity,
                 .address = second.address};
  if (one_in(3)) {
    Objections ignored;
    book.payment = some_payment();
    book.amount = tickets_for(*world_, one_more, ignored)[0].price;
  }
  msg::Swap swap{order.id, order.buyer, order.version, one_more};
  for (const Ticket& ticket : order.tickets) {
    const Place& place = ticket.place;
    if (ticket.refunded || place.showing != name) continue;
    swap.items.push_back(place.area.empty() ? msg::Item{name, {place.seat}}
                                            : msg::Item{name, {}, place.area, 1});
  }
  if (order.has_expired()) {
    planned_.emplace_back(book);
    planned_.emplace_back(msg::Sell{order.id, some_payment(), order.total()});
  } else {
    planned_.emplace_back(swap);
    planned_.emplace_back(book);
  }
  const std::uint32_t allowed = std::max(1U, held + (one_in(3) ? 1 : 0));
  return msg::UpdateShowing{
      .showing = name,
      .settings = {{limit.first, std::to_string(allowed)}, {"admit_per_second", "none"}}};
}

}  // namespace usher::model
