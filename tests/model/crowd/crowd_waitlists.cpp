// Full houses, the buyers who wait for them, and others who try to get a freed seat first.

#include "tests/model/crowd/crowd.hpp"

namespace usher::model {

msg::JoinWaitlist Crowd::some_wish_in(const std::string& showing) {
  msg::JoinWaitlist join{.showing = showing,
                         .buyer = some_queuer(),
                         .quantity = one_in(25) ? 40 * up_to(1) : 1 + up_to(one_in(2) ? 1 : 2)};
  if (one_in(4)) join.area = one_in(10) ? "pit" : "Floor";
  if (one_in(join.area.empty() ? 3 : 30)) join.category = any_of({"Front", "standard"});
  if (!one_in(4)) join.change = random_.uuid();
  return joins_.emplace_back(std::move(join));
}

// The counter sells nearly all that is left, and then a list forms.
msg::Operation Crowd::sell_out() {
  const Showing& showing = some_game();
  const std::string& name = showing.details.name;
  if (!one_in(6)) {
    planned_.emplace_back(msg::UpdateShowing{
        .showing = name, .settings = {{"offer_time", any_of({"5s", "5m", "2h"})}}});
  }
  const std::size_t free = std::min<std::size_t>(free_places_in(showing).size(), 30);
  if (free > 1) {
    planned_.emplace_back(msg::Book{.order = random_.uuid(),
                                    .buyer = "coach party",
                                    .items = some_free_items(showing, free - up_to(1)),
                                    .counter = true});
  }
  for (std::uint32_t left = 2 + up_to(2); left > 0; --left) {
    planned_.emplace_back(some_wish_in(name));
  }
  if (one_in(4)) planned_.insert(planned_.end(), 2, msg::LeaveWaitlist{name, joins_.back().buyer});
  return next_planned();
}

msg::Operation Crowd::join_waitlist() {
  if (joins_.empty()) return sell_out();
  return some_wish_in(one_in(5) ? some_showing() : one_of_latest(joins_, 4).showing);
}

// Right behind the request that frees the place, and so before any timer.
void Crowd::plan_to_jump_waitlist(const Place& freed) {
  const std::vector<msg::Item> items{item_for(freed)};
  const Order* other = recent_order(
      [&](const Order& order) { return order.is_sold() && order.is_in(freed.showing); });
  const Order* late = recent_order(
      [&](const Order& order) { return order.has_expired() && order.is_in(freed.showing); });
  if (late != nullptr && one_in(4)) {
    planned_.emplace_back(payment_for(*late));
  } else if (other != nullptr && one_in(5)) {
    planned_.emplace_back(msg::Swap{other->id, other->buyer, other->version, items});
  } else if (other != nullptr && one_in(4)) {
    planned_.emplace_back(msg::Exchange{other->id, other->buyer, random_.uuid(), items});
  } else if (one_in(3)) {
    planned_.emplace_back(msg::Lock{random_.uuid(), some_buyer(), items});
  } else {
    planned_.emplace_back(
        msg::Book{.order = random_.uuid(), .buyer = some_buyer(), .items = items, .counter = true});
  }
}

msg::Operation Crowd::free_seats() {
  if (joins_.empty()) return sell_out();
  const std::string showing = one_of_latest(joins_, 4).showing;
  if (one_in(15))
    return msg::UpdateShowing{.showing = showing, .capacities = {{"floor", up_to(8)}}};
  if (one_in(15)) return msg::UpdateShowing{.showing = showing, .paused = one_in(3)};
  const Order* order =
      recent_order([&](const Order& each) { return each.is_live() && each.is_in(showing); });
  if (order == nullptr) return sell_out();
  std::vector<Place> places = places_held_by(*order);
  std::erase_if(places, [&](const Place& place) { return place.showing != showing; });
  if (places.empty()) return join_waitlist();
  const std::size_t first = random_.below(places.size());
  if (!one_in(3)) plan_to_jump_waitlist(places[first]);
  if (order->is_unpaid()) return msg::Release{order->id, order->buyer};
  msg::RefundOrder refund{.refund = random_.uuid(), .order = order->id};
  const std::size_t end = std::min<std::size_t>(first + 1 + up_to(3), places.size());
  for (std::size_t at = first; at < end; ++at) refund.items.push_back(item_for(places[at]));
  return refund;
}

msg::Operation Crowd::ask_about_waitlists() {
  if (joins_.empty() || one_in(12)) return msg::GetWaitlistPlace{some_showing(), some_queuer()};
  const msg::JoinWaitlist& join = one_of_latest(joins_, 6);
  if (one_in(3)) {
    msg::LeaveWaitlist leaving{join.showing, join.buyer};
    if (one_in(3)) planned_.emplace_back(leaving);
    if (one_in(3)) planned_.emplace_back(join);
    return leaving;
  }
  if (one_in(8)) return msg::ListWaitlists{.limit = up_to(2)};
  if (one_in(3)) return msg::GetWaitlist{.showing = join.showing, .limit = up_to(3)};
  return msg::GetWaitlistPlace{join.showing, join.buyer};
}

}  // namespace usher::model
