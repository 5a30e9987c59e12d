// Seasons, and single showings that their holders give back.

#include "tests/model/selling/selling.hpp"

namespace usher::model {
namespace {

void price_categories(const World& world, const std::vector<msg::Price>& asked, msg::Season& season,
                      Objections& objections) {
  const std::vector<std::string> categories = categories_of(world.plans.at(season.plan_id - 1));
  std::map<std::string, std::int64_t> given;
  for (const msg::Price& price : asked) {
    const std::string category = in_lower_case(price.category);
    if (price.amount < 0) objections.push_back({Status::invalid_amount});
    if (!given.emplace(category, price.amount).second ||
        (!category.empty() && std::ranges::count(categories, category) == 0)) {
      objections.push_back({Status::invalid_request});
    }
  }
  for (const std::string& category : categories) {
    const auto price = given.find(given.contains(category) ? category : "");
    if (price == given.end()) return objections.push_back({Status::invalid_request});
    season.prices.push_back({category, price->second});
  }
}

// A holder who reclaims too late hears that, and not that the tickets are unknown.
void object_to_lost_seats(const World& world, const Order& order, const Showing& showing,
                          const std::vector<msg::Item>& items, Objections& objections) {
  std::vector<std::uint32_t> lost;
  for (const Ticket& ticket : order.tickets) {
    const Place& place = ticket.place;
    const bool is_named = items.empty() || std::ranges::any_of(items, [&](const msg::Item& item) {
                            return std::ranges::count(item.seats, place.seat) > 0;
                          });
    if (is_named && ticket.refunded && place == Place{showing.details.name, "", place.seat} &&
        world.recorded_holders_of(place) > 0) {
      lost.push_back(place.seat);
    }
  }
  if (!lost.empty()) objections = {refusal_in(showing, Status::seat_taken, {.seats = lost})};
}

// `change` gets the tickets, which stand so, and returns its objections or makes the change.
template <class Request>
Expected change_season_tickets(World& world, const Request& request, GivenBack standing, Time now,
                               auto&& change) {
  if (request.change.is_nil()) return only(Status::invalid_request);
  return change_own_order(world, request, [&](Order& order) -> Objections {
    const msg::Operation gist = Request{.showing = request.showing, .items = request.items};
    if (auto known = answer_repeated_change(order, request.change, gist)) return *known;
    if (order.state != OrderState::sold || order.season.empty() || order.visit) {
      return refuse_in_state(order);
    }
    const Showing* showing = world.showing(request.showing);
    if (showing == nullptr) return only(Status::unknown_showing);
    const auto is_elsewhere = [&](const auto& each) { return each.showing != request.showing; };
    if (!order.is_in(request.showing) || std::ranges::any_of(request.items, is_elsewhere)) {
      return only(Status::invalid_request);
    }
    if (showing->sells_nothing()) return {refusal_in(*showing, Status::not_on_sale)};
    if (showing->details.ends_at <= now) return {refusal_in(*showing, Status::too_late)};

    Objections objections;
    RefundedTickets named;
    take_tickets(world, order, request.items, named, objections, standing);
    std::vector<Ticket*> tickets;
    for (Ticket& ticket : order.tickets) {
      if (named.contains(&ticket) && !is_elsewhere(ticket.place)) tickets.push_back(&ticket);
    }
    if (tickets.empty() || left_to_pay(order) > 0) objections.push_back({Status::wrong_state});
    if (!objections.empty() && standing == GivenBack::on_sale) {
      object_to_lost_seats(world, order, *showing, request.items, objections);
    }
    if (objections.empty()) objections = change(order, *showing, tickets);
    if (!objections.empty()) return objections;
    order.changes[request.change] = gist;
    order.move_to(order.state, now);
    return {};
  });
}

Objections obstacles_to_reclaiming(const World& world, const Showing& showing,
                                   const std::vector<Ticket*>& tickets, Time now) {
  Objections obstacles;
  object_to_passing_waiters(world, showing, now, obstacles);
  std::vector<std::uint32_t> taken;
  for (const Ticket* ticket : tickets) {
    const Place& place = ticket->place;
    if (!place.area.empty()) {
      const auto wanted = std::ranges::count(tickets, place, &Ticket::place);
      object_to_full_area(world, place, "", wanted, 0, now, obstacles);
    } else if (world.holders_of(place, now) > 0 || !showing.offers(place.seat, "")) {
      taken.push_back(place.seat);
    }
  }
  if (!taken.empty()) {
    obstacles.push_back(refusal_in(showing, Status::seat_taken, {.seats = taken}));
  }
  return obstacles;
}

}  // namespace

Expected expect(World& world, const msg::AddSeason& request, const Call& call) {
  if (const auto known = world.seasons.find(request.season); known != world.seasons.end()) {
    if (known->second.request != request) return only(Status::name_in_use);
    return known->second.details;
  }
  if (request.season.empty() || request.showings.empty()) return only(Status::invalid_request);
  const Showing* first = world.showing(request.showings[0]);
  if (first == nullptr) return only(Status::unknown_showing);
  msg::Season season{.name = request.season,
                     .venue = first->details.venue,
                     .plan_id = first->details.plan_id,
                     .showings = request.showings,
                     .currency = first->details.currency,
                     .opens_at = request.opens_at};
  Objections objections;
  for (const std::string& name : request.showings) {
    const Showing* each = world.showing(name);
    if (each == nullptr || each->frozen_by != 0) {
      objections.push_back({each == nullptr ? Status::unknown_showing : Status::wrong_state});
    } else if (each->details.venue != season.venue || each->details.plan_id != season.plan_id ||
               each->details.currency != season.currency ||
               std::ranges::count(request.showings, name) > 1) {
      objections.push_back({Status::invalid_request});
    }
  }
  price_categories(world, request.prices, season, objections);
  if (call.at_capacity) objections.push_back({Status::at_capacity, *call.at_capacity});
  if (!objections.empty()) return objections;
  world.seasons[request.season] = {season, request};
  return season;
}

Expected expect(World& world, const msg::GetSeason& request, const Call& /*call*/) {
  if (!world.seasons.contains(request.season)) return only(Status::unknown_season);
  return world.seasons.at(request.season).details;
}

Expected expect(World& world, const msg::ListSeasons& request, const Call& call) {
  std::vector<msg::Season> all;
  all.reserve(world.seasons.size());
  for (const auto& [name, season] : world.seasons) all.push_back(season.details);
  return first_page(&msg::SeasonPage::seasons, std::move(all), request.limit, call);
}

Expected expect(World& world, const msg::GiveBack& request, const Call& call) {
  const auto give_back = [&](const Order& order, const Showing&,
                             const std::vector<Ticket*>& tickets) {
    if (std::ranges::any_of(tickets, &Ticket::is_scanned)) return only(Status::wrong_state);
    for (Ticket* ticket : tickets) {
      ticket->refunded = true;
      ticket->given_back = GivenBack::on_sale;
      make_public(world, order, ticket->place, &msg::Counts::sold);
    }
    return Objections();
  };
  return change_season_tickets(world, request, GivenBack::no, call.now, give_back);
}

Expected expect(World& world, const msg::Reclaim& request, const Call& call) {
  const auto reclaim = [&](const Order&, const Showing& showing,
                           const std::vector<Ticket*>& tickets) {
    Objections obstacles = obstacles_to_reclaiming(world, showing, tickets, call.now);
    if (!obstacles.empty()) return obstacles;
    for (Ticket* ticket : tickets) {
      ticket->refunded = false;
      ticket->given_back = GivenBack::no;
    }
    return obstacles;
  };
  return change_season_tickets(world, request, GivenBack::on_sale, call.now, reclaim);
}

std::vector<msg::Item> items_for_season(const World& world, const msg::Season& season,
                                        const std::vector<msg::Item>& items, Time now,
                                        Objections& objections) {
  std::vector<std::string> to_come = season.showings;
  std::erase_if(to_come, [&](const std::string& name) {
    const Showing& showing = *world.showing(name);
    return showing.sells_nothing() || showing.details.ends_at <= now;
  });
  std::vector<msg::Item> all;
  if (to_come.empty()) return all;
  if (items.empty()) objections.push_back({Status::no_seats});
  for (msg::Item item : items) {
    if ((!item.showing.empty() && std::ranges::count(season.showings, item.showing) == 0) ||
        (item.best && !item.best->also_in.empty())) {
      objections.push_back({Status::invalid_request});
    }
    // The best seats are picked once, for all the showings.
    if (item.best) item.best->also_in.assign(to_come.begin() + 1, to_come.end());
    for (const std::string& name : item.best ? std::vector{to_come[0]} : to_come) {
      all.emplace_back(item).showing = name;
    }
  }
  return all;
}

void set_season_prices(const World& world, Order& order) {
  const msg::Season& season = world.seasons.at(order.season).details;
  for (Ticket& ticket : order.tickets) {
    const std::string category = category_or_standard(world.category_of(ticket.place));
    const std::vector<std::int64_t> parts =
        split(find_by(season.prices, category, &msg::Price::category)->amount,
              std::vector<std::int64_t>(season.showings.size(), 1));
    ticket.price =
        parts[std::ranges::find(season.showings, ticket.place.showing) - season.showings.begin()];
  }
}

void note_resale(World& world, const Place& place) {
  for (Order& order : world.orders) {
    for (Ticket& ticket : order.tickets) {
      if (ticket.given_back != GivenBack::on_sale || ticket.place != place) continue;
      ticket.given_back = GivenBack::resold;
      return;
    }
  }
}

bool owes_resale_refund(const World& world) {
  return std::ranges::any_of(world.orders, [](const Order& order) {
    return find_by(order.tickets, GivenBack::resold, &Ticket::given_back) != nullptr;
  });
}

}  // namespace usher::model
