#include "tests/model/spelling.hpp"
#include "tests/model/venues/venues.hpp"

namespace usher::model {
namespace {

// They leave an archived showing with its last order.
bool has_lost_its_seat_prices(const World& world, const Showing& showing) {
  return showing.archived && std::ranges::none_of(world.orders, [&](const Order& order) {
           return order.is_in(showing.details.name);
         });
}

// When all of the order's tickets for the showing are on sale.
Window window_for(const World& world, const Order& order, const Showing& showing,
                  const std::string& allocation) {
  if (!allocation.empty()) return showing.window_of(allocation);
  Window window{.closes_at = showing.details.closes_at};
  for (const Ticket& ticket : order.tickets) {
    if (ticket.refunded || ticket.place.showing != showing.details.name) continue;
    window.opens_at =
        std::max(window.opens_at, showing.opening_of(world.category_of(ticket.place)));
  }
  return window;
}

std::int64_t held_in(const Order& order, const Showing& showing) {
  return std::ranges::count_if(order.tickets, [&](const Ticket& ticket) {
    return !ticket.refunded && ticket.place.showing == showing.details.name;
  });
}

// Once it is made, an offer waits its turn like any order that wants other seats.
bool is_being_offered(const Order& order) { return order.is_offer && order.number == 0; }

void object_to_taken_seats(const World& world, const Order& order, const Showing& showing,
                           const std::string& allocation, Time now, Objections& obstacles) {
  std::vector<std::uint32_t> taken;
  for (const Ticket& ticket : order.tickets) {
    const Place& place = ticket.place;
    if (ticket.refunded || place.showing != showing.details.name || !place.area.empty()) continue;
    const std::uint32_t others = world.count_tickets([&](const Order& other, const Place& held) {
      return other.holds_at(now) && other.id != order.id && held == place;
    });
    // A swap may keep a seat that its allocation no longer has, as when the name is used anew.
    const bool is_unheld = world.holders_of(place, now) == 0;
    if (others > 0 || (is_unheld && !showing.offers(place.seat, allocation))) {
      taken.push_back(place.seat);
    }
  }
  if (taken.empty()) return;
  obstacles.push_back(refusal_in(showing, Status::seat_taken, {.seats = taken}));
}

// A resend may differ in these.
msg::Operation without_marks(auto request) {
  request.device = request.identity = request.address = "";
  return request;
}

bool was_made_by(const Order& order, const auto& request) {
  return is_same_request(order.request, without_marks(request));
}

std::string venue_named_by(World& world, const msg::Book& request) {
  if (world.seasons.contains(request.season)) return world.seasons.at(request.season).details.venue;
  const Showing* first = request.items.empty() ? nullptr : world.showing(request.items[0].showing);
  if (first != nullptr) return first->details.venue;
  const Order* order = world.order(request.order);
  return order != nullptr ? world.venue_of(*order) : "";
}

// The order that a lock or a booking asks for, if it is well-formed and there is room for one.
// `objections` say why not, and `obstacles` why it cannot have its tickets.
Order draft(const World& world, const auto& request, const Call& call, Objections& objections,
            Objections& obstacles) {
  Order order{.id = request.order,
              .request = without_marks(request),
              .buyer = request.buyer,
              .adjustments = request.adjustments,
              .created_at = call.now,
              .allocation = request.allocation,
              .reference = request.reference,
              .items_today = request.items};
  order.mark(request);
  if constexpr (requires { request.counter; }) order.counter = request.counter;
  std::vector<msg::Item> items = request.items;
  if (world.seasons.contains(request.season)) {
    const msg::Season& season = world.seasons.at(request.season).details;
    order.season = season.name;
    order.currency = season.currency;
    items = items_for_season(world, season, request.items, call.now, objections);
    if (items.empty()) {
      obstacles = only(Status::not_on_sale);
      return order;
    }
  } else if (!request.season.empty()) {
    objections.push_back({Status::unknown_season});
  }
  if (request.reference.find('\n') != std::string::npos ||
      (!order.season.empty() && !request.types.empty())) {
    objections.push_back({Status::invalid_request});
  }
  order.tickets = tickets_for(world, items, objections);
  if (!objections.empty()) return order;
  order.currency = world.showing(items[0].showing)->details.currency;
  if (!request.voucher.empty()) {
    obstacles = present_code(world, request.voucher, items, call.now, order, objections);
    if (!obstacles.empty()) return order;
  }
  if (call.at_capacity) objections.push_back({Status::at_capacity, *call.at_capacity});
  if (!objections.empty()) return order;
  obstacles =
      complete_order(world, items, {request.types, request.staff}, call.now, order, objections);
  // A showing that is being archived may already have forgotten the voucher's allocation.
  for (const msg::Item& item : items) {
    const Showing& showing = *world.showing(item.showing);
    if (showing.frozen_by == 0 || order.voucher == 0 || order.allocation.empty()) continue;
    (objections.empty() ? obstacles : objections)
        .push_back(refusal_in(showing, Status::unknown_voucher));
  }
  return order;
}

}  // namespace

Objections complete_order(const World& world, const std::vector<msg::Item>& items,
                          const TypeChoice& types, Time now, Order& order, Objections& objections) {
  Objections obstacles = add_best_seats(world, items, now, order);
  if (obstacles.empty()) obstacles = choose_types(world, types, order.tickets, objections);
  if (!obstacles.empty() || !objections.empty()) return obstacles;
  if (!order.season.empty()) set_season_prices(world, order);
  if (const std::int64_t discount = discount_of(world, order)) {
    order.adjustments.push_back({"voucher", -discount});
  }
  if (order.total() < 0) {
    objections.push_back({Status::invalid_amount});
    return {};
  }
  if (order.season.empty()) charge_fees(world, order);
  share_total(world, order);
  obstacles = obstacles_to(world, order, now);
  object_to_single_gaps(world, order, items, now, obstacles);
  return obstacles;
}

std::string allocation_in(const World& world, const Order& order, const Showing& showing,
                          Time now) {
  if (!showing.allocations.contains(order.allocation)) return "";
  const Order* before = find_by(world.orders, order.id, &Order::id);
  const bool swaps = before != nullptr && before->is_live();
  return swaps && now >= showing.window_of(order.allocation).closes_at ? "" : order.allocation;
}

void object_to_full_area(const World& world, const Place& place, const std::string& allocation,
                         std::uint32_t wanted, std::uint32_t own, Time now, Objections& obstacles) {
  const Showing& showing = *world.showing(place.showing);
  const msg::Area& area = *find_by(world.plan_of(showing).areas, place.area, &msg::Area::name);
  const msg::Counts set_aside = showing.places_of(allocation, place.area);
  const std::uint32_t held = world.recorded_holders_of(place);
  const std::uint32_t left =
      own + (allocation.empty() ? showing.capacity_of(area) - held - showing.blocked_in(place.area)
                                : set_aside.free);
  if (wanted <= left) return;
  // An overdue order must be ended before anyone hears that there is no room.
  const bool may_free_some =
      (allocation.empty() || set_aside.capacity > 0) && world.holders_of(place, now) < held;
  obstacles.push_back(may_free_some ? Refused{Status::busy}
                                    : refusal_in(showing, Status::sold_out,
                                                 {.area = place.area, .available = left}));
}

void object_to_places(const World& world, const Order& order, const Showing& showing, Time now,
                      Objections& obstacles) {
  const msg::Showing& details = showing.details;
  const auto object = [&](Status status, msg::Refusal facts) {
    obstacles.push_back(refusal_in(showing, status, std::move(facts)));
  };
  if (showing.sells_nothing()) return object(Status::not_on_sale, {});
  const Order* before = find_by(world.orders, order.id, &Order::id);
  const std::string allocation = allocation_in(world, order, showing, now);
  if (before == nullptr && allocation != order.allocation) {
    return object(Status::unknown_allocation, {});
  }
  const bool only_moves = before != nullptr && before->is_sold() &&
                          held_in(order, showing) <= held_in(*before, showing);
  if (allocation.empty() && !only_moves && !order.counter && !is_being_offered(order)) {
    object_to_queue_jumping(world, showing, order.buyer, now, obstacles);
  }
  const Window window = window_for(world, order, showing, allocation);
  const Time opens_at = std::min(window.opens_at, early_opening(world, order));
  if (details.paused || now >= (only_moves ? details.ends_at : window.closes_at)) {
    object(Status::not_on_sale, {});
  } else if (now < opens_at && now < window.closes_at) {
    object(Status::not_on_sale, {.retry_after_ms = opens_at - now});
  }

  object_to_taken_seats(world, order, showing, allocation, now, obstacles);
  for (const msg::Area& area : world.plan_of(showing).areas) {
    const Place place{details.name, area.name};
    const auto is_there = [&](const Ticket& each) { return !each.refunded && each.place == place; };
    const bool swaps = before != nullptr && before->is_live();
    object_to_full_area(world, place, allocation, std::ranges::count_if(order.tickets, is_there),
                        swaps ? std::ranges::count_if(before->tickets, is_there) : 0, now,
                        obstacles);
  }
  const std::uint32_t allowed = fewest(world, order, "seats_per_order");
  if (held_in(order, showing) > allowed) {
    object(Status::limit_exceeded, {.limit = "seats_per_order", .allowed = allowed});
  }
}

std::vector<Ticket> tickets_for(const World& world, const std::vector<msg::Item>& items,
                                Objections& objections) {
  std::vector<Ticket> tickets;
  if (items.empty()) objections.push_back({Status::no_seats});
  for (const msg::Item& item : items) {
    if (item.area.empty() && item.seats.empty() && !item.best)
      objections.push_back({Status::no_seats});
    if (!item.area.empty() && item.quantity == 0) objections.push_back({Status::invalid_quantity});
    const Showing* showing = world.showing(item.showing);
    if (showing == nullptr) {
      objections.push_back({Status::unknown_showing});
      continue;
    }
    const Showing* first = world.showing(items[0].showing);
    if (first != nullptr && (first->details.venue != showing->details.venue ||
                             first->details.currency != showing->details.currency)) {
      objections.push_back({Status::invalid_request});
    }
    if (item.best) check_best_item(world, *showing, *item.best, objections);
    const msg::ImportPlan& plan = world.plan_of(*showing);
    object_to_stale_seats(world, *showing, item.seats, item.plan_id, objections);
    msg::Refusal here{.showing = item.showing, .plan_id = showing->details.plan_id};
    for (const std::uint32_t seat : item.seats) {
      const Place place{item.showing, "", seat};
      if (seat >= plan.seats.size()) {
        objections.push_back({Status::unknown_seat, here});
      } else if (find_by(tickets, place, &Ticket::place) != nullptr) {
        objections.push_back({Status::repeated_seat, here});
        objections.back().facts.seats = {seat};
      } else if (showing->seat_prices.contains(seat) &&
                 !has_lost_its_seat_prices(world, *showing)) {
        tickets.push_back({place, showing->seat_prices.at(seat)});
      } else {
        tickets.push_back({place, showing->price(plan.seats[seat].category)});
      }
    }
    if (const msg::Area* area =
            find_by(plan.areas, in_small_letters(item.area), &msg::Area::name)) {
      tickets.insert(tickets.end(), item.quantity,
                     {{item.showing, area->name}, showing->price(area->category)});
    } else if (!item.area.empty()) {
      objections.push_back({Status::unknown_area});
    }
  }
  object_to_half_couples(world, tickets, objections);
  return tickets;
}

Objections obstacles_in(const World& world, const Order& order, const Showings& named, Time now) {
  Objections obstacles;
  for (const Showing* showing : named) {
    object_to_places(world, order, *showing, now, obstacles);
    if (!is_being_offered(order)) object_to_passing_waiters(world, *showing, now, obstacles);
  }
  object_to_bans(world, order.buyer, order.device, now, obstacles);
  if (order.counter) return obstacles;
  object_to_pauses(world, order.buyer, named, now, obstacles);
  object_to_holdings(world, order, named, now, obstacles);
  return obstacles;
}

Objections obstacles_to(const World& world, const Order& order, Time now) {
  const Showings showings = world.showings_of(order);
  Objections obstacles = obstacles_in(world, order, showings, now);
  object_to_gaps(showings, obstacles);
  object_to_ended_visit(showings, now, obstacles);
  object_to_spent_voucher(world, order, now, obstacles);
  return obstacles;
}

std::uint32_t fewest(const World& world, const Order& order, const std::string& key) {
  std::uint32_t least = UINT32_MAX;
  if (order.counter) return least;
  for (const Showing* showing : world.showings_of(order)) {
    if (!showing->has(key)) continue;
    const std::uint32_t number = showing->number(key);
    least = std::min(least, showing->setting(key).ends_with('%')
                                ? std::max(showing->number("seats_per_order"),
                                           world.capacity_of(*showing) * number / 100)
                                : number);
  }
  return least;
}

Time shortest(const World& world, const Order& order, const std::string& key) {
  return shortest(world.showings_of(order), key).value_or(0);
}

Order draft_lock(const World& world, const msg::Lock& request, const Call& call,
                 Objections& objections) {
  Objections obstacles;
  Order order = draft(world, request, call, objections, obstacles);
  if (objections.empty()) objections = obstacles;
  if (!objections.empty()) return order;

  const Time asked =
      request.duration_ms > 0 ? request.duration_ms : shortest(world, order, "lock_time");
  order.state = OrderState::locked;
  order.expires_at = call.now + std::min(asked, shortest(world, order, "max_lock_time"));
  return order;
}

Expected expect(World& world, const msg::Lock& request, const Call& call) {
  if (const Order* existing = world.order(request.order)) {
    if (!was_made_by(*existing, request)) return only(Status::order_id_reused);
    return describe(world, *existing);
  }
  Objections objections;
  const Order order = draft_lock(world, request, call, objections);
  if (!objections.empty()) return objections;
  return describe(world, add_order(world, order));
}

Expected expect(World& world, const msg::Book& request, const Call& call) {
  msg::Sell payment{.order = request.order,
                    .payment = request.payment,
                    .amount = request.amount,
                    .currency = request.currency,
                    .provider = request.provider,
                    .method = request.counter && request.method.empty() ? "cash" : request.method};
  // At the counter the money is taken afterwards.
  const bool paid = !request.payment.empty() && !request.counter;
  const Order* existing = world.order(request.order);
  const bool reuses_id = existing != nullptr && !was_made_by(*existing, request);
  if (const msg::Payment* known = world.payment(request.payment)) {
    Expected repeated = repeat_payment(world, *known, payment);
    if (find_by(world.archived_orders, request.payment, &Order::payment)) return repeated;
    return reuses_id && std::holds_alternative<msg::Answer>(repeated)
               ? only(Status::order_id_reused)
               : repeated;
  }
  if (reuses_id && paid)
    return pay_back(world, payment, existing->currency, venue_named_by(world, request),
                    {"order_id_reused"}, call);
  if (reuses_id) return only(Status::order_id_reused);
  if (existing != nullptr) return describe(world, *existing);

  Objections objections;
  Objections obstacles;
  Order order = draft(world, request, call, objections, obstacles);
  if (!objections.empty()) return objections;
  objections = obstacles;
  // A voucher can make tickets free, but the shop's own adjustments cannot.
  if (request.free_only &&
      order.total() > total_of(request.adjustments, &msg::Adjustment::amount)) {
    objections.push_back({Status::price_differs});
  }
  // Slots with a gap make the request ill-formed, and such a one records no payment.
  const bool is_ill_formed = call.reply.status == Status::invalid_request;
  if (paid && !is_ill_formed) {
    std::vector<std::string_view> reasons = names_of(world, objections);
    if (request.amount != order.total()) reasons.emplace_back("wrong_amount");
    if (!reasons.empty())
      return pay_back(world, payment, order.currency, venue_named_by(world, request), reasons, call,
                      objections);
    accept(world, order, payment, call);
  }
  if (request.counter && !request.payment.empty() && request.amount != order.total()) {
    for (const Showing* showing : world.showings_of(order)) {
      objections.push_back(
          refusal_in(*showing, Status::invalid_amount,
                     {.limit = "total", .allowed = static_cast<std::uint64_t>(order.total())}));
    }
  }
  if (!objections.empty()) return objections;
  if (request.counter && (!request.payment.empty() || order.total() > 0)) {
    if (request.payment.empty()) payment.payment = "counter-" + to_string(order.id);
    if (world.payment(payment.payment) != nullptr) return only(Status::order_id_reused);
    payment.amount = order.total();
    accept(world, order, payment, call);
    world.payments.back().till = request.till;
  }
  order.state = OrderState::sold;
  begin_sold_life(world, order, call.now);
  for (const Ticket& ticket : order.tickets) note_resale(world, ticket.place);
  return describe(world, add_order(world, order));
}

}  // namespace usher::model
