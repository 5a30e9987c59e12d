// Waiting lists. When an offer is made, and its id, are the engine's choice. Who gets which seats,
// and that nobody gets any first, is worked out here.

#include "tests/model/selling/selling.hpp"
#include "tests/model/timer_steps.hpp"

namespace usher::model {
namespace {

using msg::WaitlistState;

auto* waiter_named(auto& showing, const std::string& buyer) {
  return find_by(showing.waiters, buyer, [](const Waiter& each) { return each.details.buyer; });
}

// Gives the order public seats or places that meet the wish, or says why there are none.
Objections meet_wish(const World& world, const msg::WaitlistPlace& wish, Time now, Order& order) {
  msg::Item item{.showing = wish.showing};
  if (wish.area.empty()) {
    item.best = {.count = wish.quantity, .category = wish.category};
  } else {
    item.area = wish.area;
    item.quantity = wish.quantity;
  }
  Objections objections;
  order.is_offer = true;
  order.tickets = tickets_for(world, {item}, objections);
  if (!objections.empty()) return objections;
  if (item.best) return add_best_seats(world, {item}, now, order);
  object_to_places(world, order, *world.showing(wish.showing), now, objections);
  return objections;
}

msg::WaitlistPlace describe_waiter(const World& world, const Showing& showing,
                                   const Waiter& waiter) {
  msg::WaitlistPlace out = waiter.details;
  if (out.state == WaitlistState::offered) {
    out.expires_at = find_by(world.orders, out.order, &Order::id)->expires_at;
  } else if (out.state == WaitlistState::waiting) {
    out.ahead = std::count_if(showing.waiters.data(), &waiter, [](const Waiter& each) {
      return each.details.state == WaitlistState::waiting;
    });
  }
  return out;
}

// `answer_for` gets the showing, if it is not archived.
Expected with_list(World& world, const std::string& name, auto&& answer_for) {
  Showing* showing = world.showing(name);
  if (showing == nullptr) return only(Status::unknown_showing);
  if (showing->frozen_by != 0) return only(Status::wrong_state);
  return answer_for(*showing);
}

Expected place_on_list(World& world, const Showing& showing, const std::string& buyer, Time now) {
  const Waiter* waiter = waiter_named(showing, buyer);
  if (waiter == nullptr) return Objections{refusal_in(showing, Status::not_in_queue)};
  msg::WaitlistPlace place = describe_waiter(world, showing, *waiter);
  if (place.state == WaitlistState::offered && place.expires_at <= now) return only(Status::busy);
  return place;
}

void object_to_wish(const msg::ImportPlan& plan, const msg::WaitlistPlace& wish,
                    Objections& objections) {
  if (wish.quantity == 0) objections.push_back({Status::invalid_quantity});
  if (!wish.area.empty() && !find_by(plan.areas, wish.area, &msg::Area::name)) {
    objections.push_back({Status::unknown_area});
  }
  if ((wish.area.empty() ? plan.seats.empty() : !wish.category.empty()) ||
      (!wish.category.empty() && std::ranges::count(categories_of(plan), wish.category) == 0)) {
    objections.push_back({Status::invalid_request});
  }
}

// The first entry that waits for what a new plan no longer has, or null. It is to lapse.
auto* waiter_in_vain(const World& world, auto& showing) {
  const auto is_in_vain = [&](const Waiter& waiter) {
    Objections objections;
    object_to_wish(world.plan_of(showing), waiter.details, objections);
    return showing.frozen_by == 0 && waiter.details.state == WaitlistState::waiting &&
           !objections.empty();
  };
  return find_by(showing.waiters, true, is_in_vain);
}

bool has_turn_due(const World& world, const Showing& showing, Time now) {
  return waiter_in_vain(world, showing) != nullptr || next_offer(world, showing, now);
}

Objections add_waiter(const World& world, Showing& showing, const Waiter& joining,
                      const Call& call) {
  const msg::WaitlistPlace& wish = joining.details;
  if (const Waiter* known = waiter_named(showing, wish.buyer)) {
    const msg::WaitlistPlace& had = known->details;
    const bool is_open = had.state == WaitlistState::waiting || had.state == WaitlistState::offered;
    const bool is_resend = !joining.change.is_nil() && joining.change == known->change;
    const bool is_same =
        had.quantity == wish.quantity && had.category == wish.category && had.area == wish.area;
    if (is_same && (is_open || is_resend)) return {};
    if (is_resend) return only(Status::change_id_reused);
    if (is_open) return {refusal_in(showing, Status::wrong_state)};
  }
  if (showing.is_cancelled()) return {refusal_in(showing, Status::not_on_sale)};
  if (!showing.has("offer_time")) return {refusal_in(showing, Status::wrong_state)};

  // Only a want of seats is a reason to wait.
  Order order;
  Objections objections = meet_wish(world, wish, call.now, order);
  if (objections.empty()) objections.push_back(refusal_in(showing, Status::wrong_state));
  std::erase_if(objections, [](const Refused& each) {
    return each.status == Status::sold_out || each.status == Status::no_seats_together;
  });
  object_to_bans(world, wish.buyer, "", call.now, objections);
  if (call.at_capacity) objections.push_back({Status::at_capacity, *call.at_capacity});
  if (!objections.empty()) return objections;
  std::erase_if(showing.waiters,
                [&](const Waiter& each) { return each.details.buyer == wish.buyer; });
  showing.waiters.push_back(joining);
  return {};
}

}  // namespace

std::optional<Order> next_offer(const World& world, const Showing& showing, Time now) {
  if (showing.waiters.empty() || !showing.has("offer_time")) return std::nullopt;
  for (const Waiter& waiter : showing.waiters) {
    if (waiter.details.state != WaitlistState::waiting) continue;
    Order order{
        .buyer = waiter.details.buyer,
        .currency = showing.details.currency,
        .state = OrderState::locked,
        .created_at = now,
        .expires_at = std::min(now + showing.duration("offer_time"), showing.details.closes_at)};
    if (meet_wish(world, waiter.details, now, order).empty()) return order;
  }
  return std::nullopt;
}

bool owes_offer(const World& world, Time now) {
  return std::ranges::any_of(
      world.showings, [&](const Showing& showing) { return has_turn_due(world, showing, now); });
}

void object_to_passing_waiters(const World& world, const Showing& showing, Time now,
                               Objections& objections) {
  if (has_turn_due(world, showing, now)) objections.push_back({Status::busy});
}

void follow_offer(World& world, const Order& order) {
  if (!order.is_offer) return;
  Waiter* waiter = waiter_named(*world.showing(order.tickets[0].place.showing), order.buyer);
  if (waiter == nullptr || waiter->details.order != order.id) return;
  if (order.state == OrderState::sold) waiter->details.state = WaitlistState::bought;
  if (order.is_abandoned()) waiter->details.state = WaitlistState::lapsed;
}

bool is_unasked(const engine::OrderLocked& locked, const Step& /*step*/) {
  return locked.terms && locked.terms->is_offer;
}

bool is_unasked(const engine::WaitlistLeft& /*left*/, const Step& step) {
  return !step.request || !std::holds_alternative<msg::LeaveWaitlist>(step.request->body);
}

Result<void> follow_unasked(World& world, const engine::OrderLocked& made, const Step& step) {
  const Time now = to_ms(step.now);
  Showing& showing = *world.showing(std::string(made.order.items[0].showing));
  std::optional<Order> order = next_offer(world, showing, now);
  if (!order || order->buyer != made.order.buyer.view()) {
    return Error{"an offer was made out of turn, or with no seats to offer"};
  }
  if (!obstacles_to(world, *order, now).empty()) {
    return Error{"an offer was made to a buyer who may not have the seats"};
  }
  order->id = made.order.id.uuid;
  charge_fees(world, *order);
  share_total(world, *order);
  msg::WaitlistPlace& entry = waiter_named(showing, order->buyer)->details;
  entry.state = WaitlistState::offered;
  entry.order = add_order(world, *order).id;
  return {};
}

Result<void> follow_unasked(World& world, const engine::WaitlistLeft& left, const Step& step) {
  const Time now = to_ms(step.now);
  Showing& showing = *world.showing(std::string(left.showing));
  if (Waiter* waiter = waiter_in_vain(world, showing)) {
    if (waiter->details.buyer != left.entry.buyer) return Error{"an entry lapsed out of turn"};
    waiter->details.state = WaitlistState::lapsed;
    return {};
  }
  const std::optional<Order> order = next_offer(world, showing, now);
  const auto may_pass = [](const Refused& each) { return each.status == Status::busy; };
  if (!order || order->buyer != left.entry.buyer ||
      std::ranges::all_of(obstacles_to(world, *order, now), may_pass)) {
    return Error{"an entry lapsed before its turn, or though its buyer could have had the seats"};
  }
  waiter_named(showing, order->buyer)->details.state = WaitlistState::lapsed;
  return {};
}

Result<void> follow_timer(World& world, const engine::WaitlistTrimmed& trimmed, const Step&) {
  Showing& showing = *world.showing(std::string(trimmed.showing));
  if (showing.frozen_by == 0) return Error{"a waiting list was dropped that is still in use"};
  showing.waiters.clear();
  return {};
}

Expected expect(World& world, const msg::JoinWaitlist& request, const Call& call) {
  return with_list(world, request.showing, [&](Showing& showing) -> Expected {
    const Waiter joining{{.showing = request.showing,
                          .buyer = request.buyer,
                          .state = WaitlistState::waiting,
                          .quantity = request.quantity,
                          .category = in_lower_case(request.category),
                          .area = in_lower_case(request.area),
                          .joined_at = call.now},
                         request.change};
    Objections objections;
    object_to_wish(world.plan_of(showing), joining.details, objections);
    object_to_passing_waiters(world, showing, call.now, objections);
    if (objections.empty()) objections = add_waiter(world, showing, joining, call);
    if (!objections.empty()) return objections;
    return place_on_list(world, showing, request.buyer, call.now);
  });
}

Expected expect(World& world, const msg::GetWaitlistPlace& request, const Call& call) {
  return with_list(world, request.showing, [&](const Showing& showing) -> Expected {
    if (has_turn_due(world, showing, call.now)) return only(Status::busy);
    return place_on_list(world, showing, request.buyer, call.now);
  });
}

Expected expect(World& world, const msg::LeaveWaitlist& request, const Call& call) {
  return with_list(world, request.showing, [&](Showing& showing) {
    if (Waiter* waiter = waiter_named(showing, request.buyer)) {
      msg::WaitlistPlace& entry = waiter->details;
      if (entry.state == WaitlistState::offered) {
        move_order(world, *world.order(entry.order), OrderState::released, call.now);
      }
      if (entry.state == WaitlistState::waiting) entry.state = WaitlistState::lapsed;
    }
    return place_on_list(world, showing, request.buyer, call.now);
  });
}

Expected expect(World& world, const msg::GetWaitlist& request, const Call& call) {
  return with_list(world, request.showing, [&](const Showing& showing) {
    std::vector<msg::WaitlistPlace> all;
    all.reserve(showing.waiters.size());
    for (const Waiter& each : showing.waiters) all.push_back(describe_waiter(world, showing, each));
    Expected page = first_page(&msg::Waitlist::entries, all, request.limit, call);
    auto& out = std::get<msg::Waitlist>(std::get<msg::Answer>(page));
    const auto count = [&](WaitlistState state) {
      return std::ranges::count(all, state, &msg::WaitlistPlace::state);
    };
    out.showing = request.showing;
    out.waiting = count(WaitlistState::waiting);
    out.offered = count(WaitlistState::offered);
    out.lapsed = count(WaitlistState::lapsed);
    out.bought = count(WaitlistState::bought);
    return page;
  });
}

Expected expect(World& world, const msg::ListWaitlists& request, const Call& call) {
  std::vector<msg::WaitlistCounts> all;
  for (const Showing& showing : world.showings) {
    if (showing.waiters.empty()) continue;
    const auto count = [&](WaitlistState state) -> std::uint64_t {
      return total_of(showing.waiters,
                      [&](const Waiter& each) { return each.details.state == state; });
    };
    all.push_back({showing.details.name, count(WaitlistState::waiting),
                   count(WaitlistState::offered), count(WaitlistState::lapsed),
                   count(WaitlistState::bought)});
  }
  std::ranges::sort(all, {}, &msg::WaitlistCounts::showing);
  return first_page(&msg::WaitlistPage::waitlists, std::move(all), request.limit, call);
}

}  // namespace usher::model
