#include "tests/model/rules/rules.hpp"
#include "tests/model/spelling.hpp"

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

void add_obstacles(const World& world, const Order& order, const Showing& showing, Time now,
                   Objections& obstacles) {
  const msg::Showing& details = showing.details;
  const auto object = [&](Status status, msg::Refusal facts) {
    obstacles.push_back(refusal_in(showing, status, std::move(facts)));
  };
  if (showing.is_cancelled() || showing.frozen_by != 0) return object(Status::not_on_sale, {});
  const auto others_holding = [&](const Place& wanted) {
    return world.count_tickets([&](const Order& other, const Place& place) {
      return other.holds_at(now) && other.id != order.id && place == wanted;
    });
  };
  std::string allocation = order.allocation;
  if (!allocation.empty() && !showing.allocations.contains(allocation)) {
    const bool is_new = find_by(world.orders, order.id, &Order::id) == nullptr;
    if (is_new) return object(Status::unknown_allocation, {});
    allocation.clear();
  }
  const Order* before = find_by(world.orders, order.id, &Order::id);
  const bool swaps = before != nullptr && before->is_live();
  if (swaps && now >= window_for(world, order, showing, allocation).closes_at) allocation.clear();
  const bool only_moves =
      swaps && before->is_sold() && held_in(order, showing) <= held_in(*before, showing);
  if (allocation.empty() && !only_moves && !order.counter) {
    object_to_queue_jumping(world, showing, order.buyer, now, obstacles);
  }
  const Window window = window_for(world, order, showing, allocation);
  if (details.paused || now >= (only_moves ? details.ends_at : window.closes_at)) {
    object(Status::not_on_sale, {});
  } else if (now < window.opens_at && now < window.closes_at) {
    object(Status::not_on_sale, {.retry_after_ms = window.opens_at - now});
  }

  std::uint32_t wanted = 0;
  std::vector<std::uint32_t> taken;
  for (const Ticket& ticket : order.tickets) {
    if (ticket.refunded || ticket.place.showing != details.name) continue;
    ++wanted;
    if (!ticket.place.area.empty()) continue;
    // A swap may keep a seat that its allocation no longer has, as when the name is used anew.
    const bool is_unheld = world.holders_of(ticket.place, now) == 0;
    if (others_holding(ticket.place) > 0 ||
        (is_unheld && !showing.offers(ticket.place.seat, allocation))) {
      taken.push_back(ticket.place.seat);
    }
  }
  if (!taken.empty()) object(Status::seat_taken, {.seats = taken});

  for (const msg::Area& area : world.plan_of(showing).areas) {
    const Place place{details.name, area.name};
    const std::uint32_t left = allocation.empty()
                                   ? showing.capacity_of(area) - others_holding(place)
                                   : world.holders_of(place, now) - others_holding(place);
    const auto is_there = [&](const Ticket& each) { return !each.refunded && each.place == place; };
    if (std::ranges::count_if(order.tickets, is_there) > left) {
      object(Status::sold_out, {.area = area.name, .available = left});
    }
  }

  if (const std::uint32_t allowed = fewest(world, order, "seats_per_order"); wanted > allowed) {
    object(Status::limit_exceeded, {.limit = "seats_per_order", .allowed = allowed});
  }
}

// A resend may differ in these.
msg::Operation without_marks(auto request) {
  request.device = request.identity = request.address = "";
  return request;
}

// The order that a lock or a booking asks for, if it is well-formed and there is room for one.
// `objections` say why not, and `obstacles` why it cannot have its tickets.
Order draft(const World& world, const auto& request, const Call& call, Objections& objections,
            Objections& obstacles) {
  Order order{.id = request.order,
              .request = without_marks(request),
              .buyer = request.buyer,
              .tickets = tickets_for(world, request.items, objections),
              .adjustments = request.adjustments,
              .created_at = call.now,
              .allocation = request.allocation};
  order.mark(request);
  if constexpr (requires { request.counter; }) order.counter = request.counter;
  if (!objections.empty()) return order;
  order.currency = world.showing(request.items[0].showing)->details.currency;
  if (call.at_capacity) {
    objections.push_back({Status::at_capacity, *call.at_capacity});
    return order;
  }
  obstacles = add_best_seats(world, request.items, call.now, order);
  if (!obstacles.empty()) return order;
  if (order.total() < 0) {
    objections.push_back({Status::invalid_amount});
  } else {
    share_total(order);
  }
  obstacles = obstacles_to(world, order, call.now);
  return order;
}

}  // namespace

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
  for (const Showing* showing : named) add_obstacles(world, order, *showing, now, obstacles);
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

Expected expect(World& world, const msg::Lock& request, const Call& call) {
  if (const Order* existing = world.order(request.order)) {
    if (existing->request != without_marks(request)) return only(Status::order_id_reused);
    return describe(world, *existing);
  }
  Objections objections;
  Objections obstacles;
  Order order = draft(world, request, call, objections, obstacles);
  if (objections.empty()) objections = obstacles;
  if (!objections.empty()) return objections;

  const Time asked =
      request.duration_ms > 0 ? request.duration_ms : shortest(world, order, "lock_time");
  order.state = OrderState::locked;
  order.expires_at = call.now + std::min(asked, shortest(world, order, "max_lock_time"));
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
  const bool reuses_id = existing != nullptr && existing->request != without_marks(request);
  if (const msg::Payment* known = world.payment(request.payment)) {
    Expected repeated = repeat_payment(world, *known, payment);
    if (find_by(world.archived_orders, request.payment, &Order::payment)) return repeated;
    return reuses_id && std::holds_alternative<msg::Answer>(repeated)
               ? only(Status::order_id_reused)
               : repeated;
  }
  if (reuses_id && paid)
    return pay_back(world, payment, existing->currency, {"order_id_reused"}, call);
  if (reuses_id) return only(Status::order_id_reused);
  if (existing != nullptr) return describe(world, *existing);

  Objections objections;
  Objections obstacles;
  Order order = draft(world, request, call, objections, obstacles);
  if (!objections.empty()) return objections;
  objections = obstacles;
  const auto is_priced = [](const Ticket& ticket) { return ticket.price > 0; };
  if (request.free_only && std::ranges::any_of(order.tickets, is_priced)) {
    objections.push_back({Status::price_differs});
  }
  // Slots with a gap make the request ill-formed, and such a one records no payment.
  const bool is_ill_formed = call.reply.status == Status::invalid_request;
  if (paid && !is_ill_formed) {
    std::vector<std::string_view> reasons = names_of(world, objections);
    if (request.amount != order.total()) reasons.emplace_back("wrong_amount");
    if (!reasons.empty())
      return pay_back(world, payment, order.currency, reasons, call, objections);
    accept(world, order, payment, call);
  }
  if (request.counter && !request.payment.empty() && request.amount != order.total()) {
    objections.push_back({Status::invalid_amount});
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
  return describe(world, add_order(world, order));
}

}  // namespace usher::model
