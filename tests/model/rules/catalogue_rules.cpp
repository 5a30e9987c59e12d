#include "base/time.hpp"
#include "tests/model/venues/venues.hpp"

namespace usher::model {
namespace {

msg::Plan describe_plan(const World& world, std::uint32_t id, bool with_seats) {
  const msg::ImportPlan& plan = world.plans.at(id - 1);
  msg::Plan out{plan.name,           id,         static_cast<std::uint32_t>(plan.seats.size()),
                categories_of(plan), plan.areas, plan.focus.value_or(msg::Point{})};
  if (with_seats) out.seats = plan.seats;
  for (msg::Seat& seat : out.seats) seat.category = category_or_standard(seat.category);
  for (msg::Area& area : out.areas) area.category = category_or_standard(area.category);
  return out;
}

// Counts follow the recorded states: a lock that is overdue shows until its expiry is recorded.
msg::Counts count_places(const World& world, std::uint32_t capacity, auto&& is_counted) {
  msg::Counts counts{.capacity = capacity};
  counts.locked = world.count_tickets([&](const Order& order, const Place& place) {
    return order.is_unpaid() && is_counted(place);
  });
  counts.sold = world.count_tickets(
      [&](const Order& order, const Place& place) { return order.is_sold() && is_counted(place); });
  counts.free = capacity - counts.locked - counts.sold;
  return counts;
}

msg::Counts count_area(const World& world, const Showing& showing, const msg::Area& area) {
  msg::Counts counts = count_places(world, showing.capacity_of(area), [&](const Place& place) {
    return place == Place{showing.details.name, area.name};
  });
  counts.blocked = showing.blocked_in(area.name);
  counts.free -= counts.blocked;
  return counts;
}

// The crowd writes values as the engine prints them, and uses no preset.
std::vector<msg::Setting> policy_of(const msg::AddShowing& request) {
  std::vector<msg::Setting> policy{{"lock_time", "5m"},           {"pay_time", "15m"},
                                   {"max_lock_time", "30m"},      {"late_payment", "retake"},
                                   {"seats_per_order", "10"},     {"seats_per_buyer", "none"},
                                   {"seats_per_device", "none"},  {"seats_per_identity", "none"},
                                   {"seats_per_address", "none"}, {"limit_scope", "showing"},
                                   {"locks_per_second", "none"},  {"abandon_limit", "none"},
                                   {"abandon_pause", "none"},     {"admit_per_second", "none"},
                                   {"admit_time", "10m"},         {"turnaround", "none"},
                                   {"check_in_before", "none"},   {"check_in_after", "none"},
                                   {"away_time", "none"},         {"check_in_by", "anyone"},
                                   {"overlap", "allow"},          {"time_per_day", "none"},
                                   {"no_show_limit", "none"},     {"no_show_pause", "none"},
                                   {"cancel_before", "none"},     {"remind_before", "5m"},
                                   {"entry_before", "12h"},       {"offer_time", "none"},
                                   {"refund_before", "none"},     {"refund_until", "none"},
                                   {"transfer", "staff"},         {"single_gaps", "allow"},
                                   {"re_entry", "refuse"}};
  for (const msg::Setting& setting : request.settings) {
    find_by(policy, setting.key, &msg::Setting::key)->value = setting.value;
  }
  return policy;
}

msg::Showing details_of(const World& world, const msg::AddShowing& request, Time now) {
  const auto given = [](const auto& value, const auto& otherwise) {
    return value == std::decay_t<decltype(value)>{} ? otherwise : value;
  };
  msg::Showing details{.name = request.name,
                       .plan = request.plan,
                       .plan_id = world.latest_plan_id(request.plan),
                       .title = given(request.title, request.name),
                       .venue = given(request.venue, "main"),
                       .hall = given(request.hall, request.plan),
                       .group = request.group,
                       .zone = given(request.zone, "UTC"),
                       .starts_at = request.starts_at,
                       .ends_at = given(request.ends_at, request.starts_at + 7'200'000),
                       .currency = given(request.currency, "XXX"),
                       .policy = policy_of(request)};
  details.closes_at = given(request.closes_at, details.ends_at);
  details.opens_at = given(request.opens_at, std::min(now, details.closes_at));
  for (const std::string& category : categories_of(world.plans.at(details.plan_id - 1))) {
    const msg::Price* price = find_by(request.prices, category, &msg::Price::category);
    if (price == nullptr) price = find_by(request.prices, "", &msg::Price::category);
    details.prices.push_back({category, price == nullptr ? 0 : price->amount});
  }
  return details;
}

bool matches_filters(const msg::Showing& showing, const msg::ListShowings& request) {
  std::string titles = showing.title;
  for (const msg::Setting& detail : showing.details) {
    if (detail.key.starts_with("title_")) titles += '|' + detail.value;
  }
  return (request.venue.empty() || showing.venue == request.venue) &&
         in_lower_case(titles).find(in_lower_case(request.title)) != std::string::npos &&
         (request.room.empty() || (is_slot(showing) && request.room == "room")) &&
         !(request.no_slots && is_slot(showing)) && showing.starts_at >= request.from_at &&
         (request.production.empty() || showing.production == request.production) &&
         (request.to_at == 0 || showing.starts_at < request.to_at) &&
         showing.state == request.state.value_or(showing.state);
}

}  // namespace

msg::Counts counts_of(const World& world, const Showing& showing, const std::string& allocation) {
  const auto count_kept = [&](std::uint32_t capacity, bool with_public) {
    return count_places(world, capacity, [&](const Place& place) {
      if (place.showing != showing.details.name) return false;
      if (!place.area.empty() || !showing.kept.contains(place.seat)) return with_public;
      return allocation.empty() || showing.offers(place.seat, allocation);
    });
  };
  const auto kept = std::ranges::count_if(showing.kept, [&](const auto& seat) {
    return allocation.empty() || seat.second == allocation;
  });
  const std::vector<msg::Area>& areas = world.plan_of(showing).areas;
  if (!allocation.empty()) {
    msg::Counts counts = count_kept(kept, false);
    for (const msg::Area& area : areas) {
      using C = msg::Counts;
      for (const Tally tally : {&C::capacity, &C::free, &C::locked, &C::sold}) {
        counts.*tally += showing.places_of(allocation, area.name).*tally;
      }
    }
    return counts;
  }
  msg::Counts counts = count_kept(world.capacity_of(showing), true);
  counts.blocked = count_kept(kept, false).free;
  for (const msg::Area& area : areas) counts.blocked += showing.blocked_in(area.name);
  counts.free -= counts.blocked;
  return counts;
}

msg::Showing describe_showing(const World& world, const Showing& showing, Time now) {
  msg::Showing out = showing.details;
  out.counts = counts_of(world, showing);
  out.priced_seats = showing.seat_prices.size();
  const bool any_open = showing.first_opening() <= now;
  out.state = now >= std::max(out.closes_at, out.ends_at) ? msg::ShowingState::ended
              : now >= out.closes_at                      ? msg::ShowingState::closed
              : out.paused                                ? msg::ShowingState::paused
              : !any_open                                 ? msg::ShowingState::upcoming
              : out.counts->free == 0                     ? msg::ShowingState::sold_out
                                                          : msg::ShowingState::selling;
  describe_closing(showing, out);
  return out;
}

std::vector<std::uint8_t> seat_states(const World& world, const Showing& showing,
                                      const std::string& allocation) {
  const std::size_t seats = world.plan_of(showing).seats.size();
  std::vector<std::uint8_t> states((seats + 3) / 4);
  for (std::uint32_t seat = 0; seat < seats; ++seat) {
    const Place place{showing.details.name, "", seat};
    const msg::Counts counts =
        count_places(world, 1, [&](const Place& held) { return held == place; });
    const bool is_shown =
        showing.offers(seat, allocation) || (allocation.empty() && counts.free == 0);
    states[seat / 4] |= (is_shown ? counts.locked + 2 * counts.sold : 3) << (seat % 4 * 2);
  }
  return states;
}

Expected expect(World& world, const msg::ImportPlan& request, const Call& call) {
  if (request.seats.size() > call.limits.plan_seats) {
    return Objections{
        {Status::limit_exceeded, {.limit = "plan_seats", .allowed = call.limits.plan_seats}}};
  }
  const std::uint32_t latest = world.latest_plan_id(request.name);
  if (latest == 0 || world.plans[latest - 1] != request) {
    if (call.at_capacity) return Objections{{Status::at_capacity, *call.at_capacity}};
    world.plans.push_back(request);
  }
  return describe_plan(world, world.latest_plan_id(request.name), false);
}

Expected expect(World& world, const msg::GetPlan& request, const Call& /*call*/) {
  const std::uint32_t id =
      request.plan_id != 0 ? request.plan_id : world.latest_plan_id(request.name);
  if (id == 0 || id > world.plans.size()) return only(Status::unknown_plan);
  return describe_plan(world, id, true);
}

Expected expect(World& world, const msg::ListPlans& request, const Call& call) {
  std::set<std::string> names;
  for (const msg::ImportPlan& plan : world.plans) names.insert(plan.name);
  std::vector<msg::Plan> all;
  all.reserve(names.size());
  for (const std::string& name : names)
    all.push_back(describe_plan(world, world.latest_plan_id(name), false));
  return first_page(&msg::PlanPage::plans, std::move(all), request.limit, call);
}

bool was_added_by(const Showing& showing, msg::AddShowing request) {
  request.strict = showing.request.strict;
  return request == showing.request;
}

Showing draft_showing(const World& world, const msg::AddShowing& asked, Time now,
                      Objections& objections) {
  if (world.latest_plan_id(asked.plan) == 0) {
    objections.push_back({Status::unknown_plan});
    return {};
  }
  msg::AddShowing request = asked;
  fill_in_production(world, now, request, objections);
  fill_in_price_list(world, request, objections);
  Showing showing{asked, details_of(world, request, now)};
  const auto is_unknown = [&](const msg::Price& price) {
    return !price.category.empty() &&
           !find_by(showing.details.prices, price.category, &msg::Price::category);
  };
  const auto is_left_out = [&](const msg::Price& price) {
    return !request.prices.empty() && !find_by(request.prices, "", &msg::Price::category) &&
           !find_by(request.prices, price.category, &msg::Price::category);
  };
  if (std::ranges::any_of(request.prices, is_unknown) ||
      std::ranges::any_of(showing.details.prices, is_left_out) ||
      showing.details.closes_at > showing.details.ends_at ||
      (request.strict && !warnings_of(world, showing, asked.settings, true).empty()) ||
      (request.opens_at != 0 && request.opens_at >= showing.details.closes_at)) {
    objections.push_back({Status::invalid_request});
  }
  change_extras(request.stages, request.details, showing.details, objections);
  change_tariff(request, showing, objections);
  object_to_length(showing, objections);
  if (request.opens_at == 0) showing.default_opening = showing.details.opens_at;
  if (world.productions.contains(request.production)) {
    showing.details.production = request.production;
    showing.inherited.title = request.title.empty();
    inherit(world, showing);
  }
  return showing;
}

Expected expect(World& world, const msg::AddShowing& request, const Call& call) {
  const auto describe_made = [&](const Showing& made) {
    msg::Showing out = describe_showing(world, made, call.now);
    if (made.frozen_by == 0) out.warnings = warnings_of(world, made, request.settings, true);
    return out;
  };
  if (const Showing* existing = world.showing(request.name)) {
    if (!was_added_by(*existing, request)) return only(Status::showing_exists);
    return describe_made(*existing);
  }
  Objections objections;
  const Showing showing = draft_showing(world, request, call.now, objections);
  if (!objections.empty()) return objections;
  object_to_hold(world, request.name, objections);
  object_to_clashes(world, showing, objections);
  if (!objections.empty()) return objections;
  if (call.at_capacity) return Objections{{Status::at_capacity, *call.at_capacity}};
  world.showings.push_back(showing);
  return describe_made(showing);
}

Expected expect(World& world, const msg::GetShowing& request, const Call& call) {
  const Showing* showing = world.showing(request.showing);
  if (showing == nullptr) return only(Status::unknown_showing);
  return describe_showing(world, *showing, call.now);
}

Expected expect(World& world, const msg::ListShowings& request, const Call& call) {
  std::vector<msg::Showing> all;
  all.reserve(world.showings.size());
  for (const Showing& showing : world.showings)
    all.push_back(describe_showing(world, showing, call.now));
  std::erase_if(all, [&](const msg::Showing& each) { return !matches_filters(each, request); });
  std::ranges::sort(all, {},
                    [](const msg::Showing& each) { return std::tie(each.starts_at, each.name); });
  return first_page(&msg::ShowingPage::showings, std::move(all), request.limit, call);
}

Expected expect(World& world, const msg::GetSeatMap& request, const Call& call) {
  const Showing* showing = world.showing(request.showing);
  if (showing == nullptr) return only(Status::unknown_showing);
  if (showing->frozen_by != 0) return only(Status::wrong_state);
  if (!request.allocation.empty() && !showing->allocations.contains(request.allocation)) {
    return Objections{{Status::unknown_allocation,
                       {.showing = request.showing, .plan_id = showing->details.plan_id}}};
  }
  const msg::ImportPlan& plan = world.plan_of(*showing);
  const auto* actual = std::get_if<msg::SeatMap>(&call.reply.body);
  msg::SeatMap map{.showing = request.showing,
                   .plan_id = showing->details.plan_id,
                   .version = actual == nullptr ? 0 : actual->version,
                   .seat_count = static_cast<std::uint32_t>(plan.seats.size()),
                   .states = seat_states(world, *showing, request.allocation),
                   .counts = counts_of(world, *showing, request.allocation)};
  for (const msg::Area& area : plan.areas) {
    map.areas.push_back({area.name, request.allocation.empty()
                                        ? count_area(world, *showing, area)
                                        : showing->places_of(request.allocation, area.name)});
  }
  const auto has_places = [](const auto& area) { return area.counts->capacity > 0; };
  if (!request.allocation.empty() && std::ranges::none_of(map.areas, has_places)) map.areas.clear();
  return map;
}

}  // namespace usher::model
