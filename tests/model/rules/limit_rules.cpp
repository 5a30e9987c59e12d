// How much one buyer, device, identity or address may hold.

#include "tests/model/rules/rules.hpp"

namespace usher::model {
namespace {

// The old tickets of an exchange, which count against no limit.
std::int64_t count_to_give(const Order& order, auto&& matches) {
  return order.from ? std::ranges::count_if(order.from->to_give, matches) : 0;
}

void object_to_seat_counts(const World& world, const Order& order, const Showing& showing, Time now,
                           Objections& objections) {
  const auto is_counted = [&](const Place& place) {
    return showing.counts_with(*world.showing(place.showing));
  };
  for (const auto& [key, holder] : kHolders) {
    const std::uint32_t allowed = fewest(world, order, key);
    if ((order.*holder).empty() || allowed == UINT32_MAX) continue;
    const auto wanted = std::ranges::count_if(order.tickets, [&](const Ticket& ticket) {
      return !ticket.refunded && is_counted(ticket.place);
    });
    const std::uint32_t held = world.count_tickets([&](const Order& other, const Place& place) {
      return other.holds_at(now) && other.id != order.id && other.*holder == order.*holder &&
             is_counted(place);
    });
    if (held + wanted - count_to_give(order, is_counted) > allowed) {
      objections.push_back(
          refusal_in(showing, Status::limit_exceeded, {.limit = key, .allowed = allowed}));
    }
  }
}

// A showing in which an order has, or had, a place.
struct Stay {
  const Order* order;
  const Showing* showing;
  Time until;
  bool is_held;
};

// The buyer's, in the order's venue, with the order as it would be.
std::vector<Stay> stays_with(const World& world, const Order& order, Time now) {
  std::vector<Stay> stays;
  for (const Showing* showing : world.showings_held_by(order)) {
    stays.push_back({&order, showing, showing->details.ends_at, true});
  }
  for (const Order& other : world.orders) {
    if (other.buyer != order.buyer || other.id == order.id) continue;
    const bool has_left = other.state == OrderState::completed && other.visit->arrived_at != 0;
    const bool timed_out = other.has_arrived() && other.is_overdue(now);
    if (!other.holds_at(now) && !has_left && !timed_out) continue;
    const Time until = has_left ? other.visit->ended_at : timed_out ? other.expires_at : INT64_MAX;
    for (const Showing* showing : world.showings_held_by(other)) {
      if (showing->details.venue != stays[0].showing->details.venue) continue;
      const auto is_there = [&](const Place& place) {
        return place.showing == showing->details.name;
      };
      const auto held = std::ranges::count_if(other.tickets, [&](const Ticket& each) {
        return !each.refunded && is_there(each.place);
      });
      if (order.from && order.from->number == other.number &&
          held <= count_to_give(order, is_there)) {
        continue;
      }
      stays.push_back(
          {&other, showing, std::min(until, showing->details.ends_at), other.holds_at(now)});
    }
  }
  return stays;
}

bool overlaps(const Stay& stay, const Order& order, const Showing& showing) {
  return stay.is_held && (stay.order != &order || stay.showing != &showing) &&
         any_sets({stay.showing, &showing}, "overlap", "refuse") &&
         std::max(stay.showing->details.starts_at, showing.details.starts_at) <
             std::min(stay.until, showing.details.ends_at);
}

// The crowd's zones never put their clocks back.
void object_to_day(const std::vector<Stay>& stays, const Showing& showing, Objections& objections) {
  Showings counted;
  Time sum = 0;
  for (const Stay& stay : stays) {
    const Time length = stay.until - stay.showing->details.starts_at;
    if (length <= 0 || !stay.showing->has("time_per_day")) continue;
    if (day_of(*stay.showing) != day_of(showing)) continue;
    counted.push_back(stay.showing);
    sum += length;
  }
  if (const Time allowed = shortest(counted, "time_per_day").value_or(sum); sum > allowed) {
    objections.push_back(
        refusal_in(showing, Status::limit_exceeded,
                   {.limit = "time_per_day", .allowed = static_cast<std::uint64_t>(allowed)}));
  }
}

void object_to_times(const World& world, const Order& order, const Showings& named, Time now,
                     Objections& objections) {
  if (world.showings_held_by(order).empty()) return;
  const std::vector<Stay> stays = stays_with(world, order, now);
  for (const Showing* showing : named) {
    for (const Stay& stay : stays) {
      if (!overlaps(stay, order, *showing)) continue;
      msg::Refusal facts{.limit = "overlap", .allowed = 1};
      if (stay.order != &order) facts.orders = {to_string(stay.order->id)};
      objections.push_back(refusal_in(*showing, Status::limit_exceeded, std::move(facts)));
    }
    if (showing->has("time_per_day")) object_to_day(stays, *showing, objections);
  }
}

}  // namespace

Time day_of(const Showing& showing) {
  return (showing.details.starts_at + offset_of(showing.details.zone)) / kDay;
}

void object_to_length(const Showing& showing, Objections& objections) {
  const Time length = showing.details.ends_at - showing.details.starts_at;
  if (length > shortest({&showing}, "time_per_day").value_or(length)) {
    objections.push_back({Status::invalid_request});
  }
}

void object_to_holdings(const World& world, const Order& order, const Showings& named, Time now,
                        Objections& objections) {
  for (const Showing* showing : named) {
    object_to_seat_counts(world, order, *showing, now, objections);
  }
  object_to_times(world, order, named, now, objections);
}

}  // namespace usher::model
