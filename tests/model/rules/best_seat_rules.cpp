#include "tests/model/brute_picker.hpp"
#include "tests/model/selling/selling.hpp"
#include "tests/model/spelling.hpp"

namespace usher::model {
namespace {

std::int64_t price_of_seat(const World& world, const Showing& showing, std::uint32_t seat) {
  return price_today(world, {showing.details.name, "", seat}, "").value_or(0);
}

bool is_where_asked(const msg::Seat& seat, const msg::BestSeats& asked) {
  return (asked.category.empty() ||
          in_small_letters(asked.category) == category_or_standard(seat.category)) &&
         (asked.section.empty() || asked.section == seat.section);
}

std::int64_t count_accessible(const msg::ImportPlan& plan, const msg::BestSeats& asked) {
  return total_of(plan.seats, [&](const msg::Seat& seat) {
    return seat.kind == msg::SeatKind::accessible && is_where_asked(seat, asked);
  });
}

bool passes_filters(const World& world, const Showing& showing, std::uint32_t at,
                    const msg::BestSeats& asked) {
  const msg::Seat& seat = world.plan_of(showing).seats[at];
  const std::int64_t price = price_of_seat(world, showing, at);
  return is_where_asked(seat, asked) && price >= asked.min_price &&
         price <= asked.max_price.value_or(price);
}

Time opening_for(const World& world, const Order& order, const Showing& showing,
                 const std::string& category) {
  if (order.is_move) return 0;
  return std::min(early_opening(world, order), order.allocation.empty()
                                                   ? showing.opening_of(category)
                                                   : showing.window_of(order.allocation).opens_at);
}

// What refuses the item in one of its showings, whichever seats are free.
void object_to_closed_doors(const World& world, const Order& order, const Showing& showing,
                            const msg::BestSeats& asked, std::uint32_t per_order, Time now,
                            Objections& objections) {
  const auto object = [&](Status status, msg::Refusal facts) {
    objections.push_back(refusal_in(showing, status, std::move(facts)));
  };
  if (showing.sells_nothing()) return object(Status::not_on_sale, {});
  if (!order.allocation.empty() && !showing.allocations.contains(order.allocation)) {
    return object(Status::unknown_allocation, {});
  }
  Time opens_at = INT64_MAX;
  for (const std::string& category : categories_of(world.plan_of(showing))) {
    if (!asked.category.empty() && in_small_letters(asked.category) != category) continue;
    opens_at = std::min(opens_at, opening_for(world, order, showing, category));
  }
  std::vector<Time> fitting;
  const std::vector<msg::Seat>& seats = world.plan_of(showing).seats;
  for (std::uint32_t at = 0; at < seats.size(); ++at) {
    if (passes_filters(world, showing, at, asked)) {
      fitting.push_back(opening_for(world, order, showing, seats[at].category));
    }
  }
  if (!fitting.empty()) opens_at = std::ranges::min(fitting);
  const Time closes_at = order.allocation.empty() ? showing.details.closes_at
                                                  : showing.window_of(order.allocation).closes_at;
  if (!order.is_move && (showing.details.paused || now >= closes_at)) {
    object(Status::not_on_sale, {});
  } else if (now < opens_at) {
    object(Status::not_on_sale, {.retry_after_ms = opens_at - now});
  }
  const auto held = std::ranges::count(order.tickets, showing.details.name,
                                       [](const Ticket& each) { return each.place.showing; });
  if (held + asked.count > per_order) {
    object(Status::limit_exceeded, {.limit = "seats_per_order", .allowed = per_order});
  }
}

// An overdue order keeps its seats from a search that succeeds without them.
void add_to_hall(const World& world, const Order& order, const Showing& showing,
                 const msg::BestSeats& asked, Time now, Hall& hall) {
  std::vector<bool>& free = hall.free.emplace_back();
  for (std::uint32_t at = 0; at < hall.plan.seats.size(); ++at) {
    const msg::Seat& seat = hall.plan.seats[at];
    const Place place{showing.details.name, "", at};
    free.push_back(world.recorded_holders_of(place) == 0 && showing.offers(at, order.allocation) &&
                   find_by(order.tickets, place, &Ticket::place) == nullptr);
    hall.suits[at] = hall.suits[at] && now >= opening_for(world, order, showing, seat.category) &&
                     passes_filters(world, showing, at, asked);
  }
}

Objections add_best_seats(const World& world, const msg::Item& item, const msg::BestSeats& asked,
                          std::uint32_t per_order, Time now, Order& order) {
  const Showing& first = *world.showing(item.showing);
  const std::vector<std::string> names = showings_named_by(item);
  Objections objections;
  for (const std::string& name : names) {
    object_to_closed_doors(world, order, *world.showing(name), asked, per_order, now, objections);
  }
  if (!objections.empty()) return objections;

  const msg::ImportPlan& plan = world.plan_of(first);
  Hall hall{.plan = plan, .suits = std::vector<bool>(plan.seats.size(), true)};
  for (const std::string& name : names)
    add_to_hall(world, order, *world.showing(name), asked, now, hall);
  const std::vector<std::uint32_t> seats = best_seats(hall, asked);
  const bool together = !seats.empty() && are_side_by_side(plan, seats);
  const auto overdue_seats = world.count_tickets([&](const Order& other, const Place& held) {
    return other.is_overdue(now) && held.area.empty() &&
           std::ranges::count(names, held.showing) > 0;
  });
  if (!together && overdue_seats > 0) return only(Status::busy);
  if (const std::uint32_t left = seats_to_be_had(hall, asked); left < asked.count) {
    msg::Refusal facts{.available = left};
    if (count_accessible(plan, asked) < asked.accessible)
      facts.cause = msg::RefusalCause::no_accessible_seats;
    return {refusal_in(first, Status::sold_out, std::move(facts))};
  }
  if (seats.empty()) {
    msg::Refusal facts;
    if (asked.count == 1 || asked.allow_split) facts.cause = msg::RefusalCause::couple_seats;
    return {refusal_in(first, Status::no_seats_together, std::move(facts))};
  }
  order.split = order.split || !together;
  for (const std::string& name : names) {
    for (const std::uint32_t seat : seats) {
      order.tickets.push_back({{name, "", seat}, price_of_seat(world, *world.showing(name), seat)});
    }
  }
  return {};
}

}  // namespace

std::vector<std::string> showings_named_by(const msg::Item& item) {
  std::vector<std::string> names{item.showing};
  if (item.best) std::ranges::copy(item.best->also_in, std::back_inserter(names));
  return names;
}

void check_best_item(const World& world, const Showing& showing, const msg::BestSeats& asked,
                     Objections& objections) {
  const msg::ImportPlan& plan = world.plan_of(showing);
  if (asked.count == 0 || asked.count > engine::kMaxBestSeats || asked.accessible > asked.count)
    objections.push_back({Status::invalid_quantity});
  if (asked.min_price > asked.max_price.value_or(INT64_MAX))
    objections.push_back({Status::invalid_amount});
  bool fits = (asked.category.empty() ||
               std::ranges::count(categories_of(plan), in_small_letters(asked.category)) > 0) &&
              (asked.section.empty() || showing.frozen_by != 0 ||
               find_by(plan.seats, asked.section, &msg::Seat::section));
  for (const std::string& name : asked.also_in) {
    const Showing* other = world.showing(name);
    if (other == nullptr) {
      objections.push_back({Status::unknown_showing});
      continue;
    }
    fits = fits && other != &showing && std::ranges::count(asked.also_in, name) == 1 &&
           other->details.plan_id == showing.details.plan_id &&
           other->details.venue == showing.details.venue &&
           other->details.currency == showing.details.currency;
  }
  if (!fits) objections.push_back({Status::invalid_request});
}

Objections add_best_seats(const World& world, const std::vector<msg::Item>& items, Time now,
                          Order& order) {
  Order everywhere{
      .counter =
          order.counter};  // has a ticket in each showing, in the order in which they are named
  for (const msg::Item& item : items) {
    for (const std::string& name : showings_named_by(item)) everywhere.tickets.push_back({{name}});
  }
  const std::uint32_t per_order = fewest(world, everywhere, "seats_per_order");
  for (const msg::Item& item : items) {
    if (!item.best) continue;
    Objections objections = add_best_seats(world, item, *item.best, per_order, now, order);
    if (!objections.empty()) return objections;
  }
  std::vector<Ticket> unsorted = std::exchange(order.tickets, {});
  for (const Ticket& named : everywhere.tickets) {
    const auto is_there = [&](const Ticket& each) {
      return each.place.showing == named.place.showing;
    };
    std::ranges::copy_if(unsorted, std::back_inserter(order.tickets), is_there);
    std::erase_if(unsorted, is_there);
  }
  return {};
}

}  // namespace usher::model
