#include "client/cpp/routing/router.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include <fmt/format.h>

#include "client/cpp/routing/copies.hpp"
#include "client/cpp/routing/merged_events.hpp"
#include "client/cpp/routing/shard_numbers.hpp"
#include "client/cpp/routing/shared_names.hpp"

namespace usher::client {

using msg::ShardRoute;

namespace {

// Those in the request's own fields and in its items.
template <class Part>
void add_named_showings(const Part& part, std::vector<std::string>& showings) {
  if constexpr (requires { part.showing; }) {
    if (!part.showing.empty()) showings.push_back(part.showing);
  }
  if constexpr (requires { part.showings; }) {
    showings.insert(showings.end(), part.showings.begin(), part.showings.end());
  }
  if constexpr (requires { part.best; }) {
    if (part.best) std::ranges::copy(part.best->also_in, std::back_inserter(showings));
  }
  if constexpr (requires { part.items; }) {
    for (const auto& item : part.items) add_named_showings(item, showings);
  }
  if constexpr (requires { part.give; }) {
    for (const auto& item : part.give) add_named_showings(item, showings);
  }
  if constexpr (requires { part.bookings; }) {
    for (const auto& booking : part.bookings) add_named_showings(booking, showings);
  }
}

// Those that a piece of a change set names, and does not add.
std::vector<std::string> showings_changed_by(const msg::Operation& operation) {
  std::vector<std::string> showings;
  const auto add = [&](const auto&... parts) {
    ((parts ? add_named_showings(*parts, showings) : void()), ...);
  };
  const auto add_piece = [&](const std::vector<msg::ShowingChange>& changes) {
    for (const msg::ShowingChange& change : changes)
      add(change.update, change.cancel, change.reopen, change.block, change.unblock);
  };
  if (const auto* check = std::get_if<msg::CheckChanges>(&operation)) add_piece(check->changes);
  if (const auto* stage = std::get_if<msg::StageChanges>(&operation)) add_piece(stage->changes);
  return showings;
}

// Whether a shard that grants it has its venue.
bool shows_where_venue_is(const msg::Operation& operation) {
  const auto* stage = std::get_if<msg::StageChanges>(&operation);
  return stage != nullptr ? !stage->changes.empty()
                          : std::holds_alternative<msg::AddShowing>(operation);
}

std::string venue_in(const msg::Operation& operation) {
  const auto read = [](const auto& request) -> std::string {
    if constexpr (requires { request.venue; }) {
      return request.venue;
    } else {
      return {};
    }
  };
  const std::string venue = std::visit(read, operation);
  return venue.empty() && std::holds_alternative<msg::AddShowing>(operation) ? "main" : venue;
}

// What the caller can do about showings that are on different shards.
std::string_view advice_across_shards(const msg::Operation& operation) {
  if (std::holds_alternative<msg::AddSeason>(operation)) return "a season is within one venue";
  if (msg::operation_info(operation.index()).route == ShardRoute::venue)
    return "a voucher's showings have one venue";
  if (std::holds_alternative<msg::Exchange>(operation)) return "refund the order, and buy again";
  if (std::holds_alternative<msg::Move>(operation)) return "a move stays within the order's venue";
  if (std::holds_alternative<msg::BookSeries>(operation)) return "a series is within one venue";
  return "ask for each apart";
}

}  // namespace

// What a request itself says about the shard that it is for.
struct Router::Route {
  explicit Route(const msg::Operation& operation) {
    const msg::OperationInfo& info = msg::operation_info(operation.index());
    const auto note = [&](const auto& request) {
      if constexpr (requires { request.order; }) order = request.order;
      if (!info.routes_by_showing) return;
      add_named_showings(request, showings);
      if constexpr (requires { request.items; } && requires { request.season; })
        season = request.season;
    };
    std::visit(note, operation);
    way = info.route;
    unknown = way == ShardRoute::order ? msg::Status::unknown_order : info.unknown;
    if (!season.empty() && showings.empty()) unknown = msg::Status::unknown_season;
    if (!showings.empty()) unknown = msg::Status::unknown_showing;
  }

  // If there are any, the first decides, and `way` does not count.
  std::vector<std::string> showings;
  // That of a new order. It decides if no showing does.
  std::string season;
  ShardRoute way{};
  Uuid order;
  // How a shard says that it lacks what the request names.
  msg::Status unknown{};
};

Result<bool, Failure> Router::prepare() {
  Link& home = shards_.home();
  if (shards_.options().one_shard) return false;
  if (!home.store() && home.shard().empty()) {
    // An engine that said hello and no more has still told us that there are shards.
    if (const auto welcome = home.greet(); !welcome && home.shard().empty()) return welcome.error();
  }
  if (home.shard().empty()) return false;
  USHER_TRY(shards_.refresh());
  return true;
}

std::vector<Outcome> Router::call_all(std::vector<msg::Operation> operations) {
  if (operations.empty()) return {};
  const Shards::CallScope scope(shards_);
  const Result<bool, Failure> routes = prepare();
  if (routes && !*routes)
    return shards_.home().call_all(std::move(operations), shards_.options().timeout);
  std::vector<Outcome> outcomes = routes ? route_all(std::move(operations))
                                         : std::vector<Outcome>(operations.size(), routes.error());
  lost_a_shard_ = routes && std::ranges::any_of(outcomes, [](const Outcome& outcome) {
                    return !outcome && outcome.error().kind != Failure::Kind::refused;
                  });
  return outcomes;
}

Result<void, Failure> Router::call_where(std::span<const std::string> showings,
                                         const msg::Operation& operation) {
  const Shards::CallScope scope(shards_);
  USHER_TRY_LET(routes, prepare());
  if (!routes) {
    USHER_TRY(shards_.home().call(operation, shards_.options().timeout));
    return {};
  }
  std::set<std::size_t> done;
  for (const std::string& showing : showings) {
    USHER_TRY_LET(position, locate(showing));
    if (done.insert(position).second) USHER_TRY(shards_.call(position, operation));
  }
  return {};
}

Result<Uuid, Failure> Router::store_of_plan(std::uint32_t plan_id) {
  USHER_TRY_LET(routes, prepare());
  if (!routes) return shards_.store();
  const std::size_t position = position_in(msg::GetPlan{.plan_id = plan_id}).value_or(0);
  if (position >= shards_.count()) shards_.finds_more();
  return shards_.map().shards[position < shards_.count() ? position : 0].store;
}

Result<std::vector<Uuid>, Failure> Router::stores() {
  USHER_TRY_LET(routes, prepare());
  if (!routes) {
    USHER_TRY_LET(store, shards_.store());
    return std::vector{store};
  }
  std::vector<Uuid> all;
  std::ranges::transform(shards_.map().shards, std::back_inserter(all), &msg::Shard::store);
  return all;
}

std::optional<std::size_t> Router::likely_position(const ShardCache& cache,
                                                   const msg::Operation& operation) {
  const auto map = cache.map();
  if (map->shards.empty()) return 0;
  const Route route(operation);
  if (route.way == ShardRoute::any || route.way == ShardRoute::venue) return std::nullopt;
  if (adds_shared_name(operation) || may_need_copies(operation)) return std::nullopt;
  std::optional<std::size_t> position;
  if (map->shards.size() == 1) {
    position = 0;
  } else if (const auto numbered = position_in(operation)) {
    position = numbered;
  } else if (!route.showings.empty()) {
    position = cache.position_of(route.showings.front());
  } else if (route.way == ShardRoute::order) {
    position = cache.position_of(route.order);
  }
  // Behind the one call that waits for a dead shard, it could not be refused at once.
  const bool is_well =
      position && *position < map->shards.size() && !cache.is_failing(map->shards[*position].name);
  return is_well ? position : std::nullopt;
}

// Requests whose shard is known are pipelined. Any other waits for all before it, since one of them
// may make what it looks for.
std::vector<Outcome> Router::route_all(std::vector<msg::Operation> operations) {
  struct Pipeline {
    std::vector<std::size_t> indexes;
    std::vector<msg::Operation> operations;
  };
  std::vector<Outcome> outcomes(operations.size(), Failure{});
  std::vector<Route> routes;
  routes.reserve(operations.size());
  std::map<std::size_t, Pipeline> pipelines;
  const auto send_pipelines = [&] {
    for (auto& [position, pipeline] : std::exchange(pipelines, {})) {
      auto answers =
          shards_.call_all(position, std::move(pipeline.operations), shards_.options().timeout);
      for (std::size_t at = 0; at < answers.size(); ++at) {
        const std::size_t index = pipeline.indexes[at];
        outcomes[index] =
            may_be_elsewhere(operations[index], routes[index], answers[at])
                ? route_alone(operations[index], routes[index])
                : learn_from(position, operations[index], routes[index], std::move(answers[at]));
      }
    }
  };
  for (std::size_t index = 0; index < operations.size(); ++index) {
    msg::Operation& operation = operations[index];
    const Route& route = routes.emplace_back(operation);
    if (const auto position = known_position(operation, route)) {
      pipelines[*position].indexes.push_back(index);
      pipelines[*position].operations.push_back(operation);
    } else {
      send_pipelines();
      outcomes[index] = route_alone(operation, route);
    }
  }
  send_pipelines();
  return outcomes;
}

// Whether an "unknown" is only that of the shard that was tried first.
bool Router::may_be_elsewhere(const msg::Operation& operation, const Route& route,
                              const Outcome& outcome) {
  if (route.way == ShardRoute::payment) return is_refused(outcome, msg::Status::wrong_shard);
  if (!is_refused(outcome, route.unknown) || position_in(operation)) return false;
  // An id may be used again on another shard once its order is forgotten, but a name may not.
  if (!route.showings.empty() && shards_.cache().position_of(route.showings.front())) return false;
  if (shards_.count() == 1) shards_.check_map();
  return shards_.count() > 1;
}

std::optional<std::size_t> Router::known_position(msg::Operation& operation, const Route& route) {
  using enum ShardRoute;
  if (route.way == any || route.way == venue || adds_shared_name(operation)) return std::nullopt;
  if (may_need_copies(operation)) return std::nullopt;
  if (const auto position = position_in(operation)) {
    if (*position >= shards_.count()) shards_.check_map();
    // The number of no shard is for the first to refuse.
    return *position < shards_.count() ? *position : 0;
  }
  // Only route_payment may say that every shard has been asked.
  if (auto* sell = std::get_if<msg::Sell>(&operation)) sell->shards_asked = 0;
  if (shards_.count() == 1) return 0;
  std::optional<std::size_t> position;
  if (!route.showings.empty()) {
    position = shards_.cache().position_of(route.showings.front());
  } else if (route.way == order) {
    position = shards_.cache().position_of(route.order);
  } else if (route.season.empty() && (route.way == first || route.way == home)) {
    position = route.way == home ? shards_.home_position() : 0;
  }
  // Another thread may know of a newer shard than this call does.
  return position && *position < shards_.count() ? position : std::nullopt;
}

Outcome Router::route_alone(const msg::Operation& operation, const Route& route) {
  const auto call = [&](std::size_t position) {
    return learn_from(position, operation, route, call_with_copies(*this, position, operation));
  };
  if (adds_shared_name(operation)) {
    USHER_TRY_LET(holder, find_name_holder(shards_, operation));
    if (holder) return shards_.call(*holder, operation);
  }
  if (!route.showings.empty()) {
    USHER_TRY_LET(position, locate(route.showings.front()));
    return call(position);
  }
  if (!route.season.empty()) {
    const auto season = call_name_holders(shards_, msg::GetSeason{route.season});
    // If none has it the first shard refuses, and records any payment that came with the request.
    if (!is_refused(season.outcome, msg::Status::unknown_season)) USHER_TRY(season.outcome);
    return call(season.position);
  }
  Shards::Found found{0, Failure{}};
  switch (route.way) {
    case ShardRoute::any:
      return shards_.call_any(operation);
    case ShardRoute::all:
      return tell_all(operation);
    case ShardRoute::merge:
      return merge_listing(shards_, operation);
    case ShardRoute::events:
      return merge_events(shards_, std::get<msg::ReadEvents>(operation));
    case ShardRoute::venue:
      return call_venue(operation);
    case ShardRoute::first:
    case ShardRoute::home:
      return shards_.call(0, operation);
    case ShardRoute::payment:
      found = route_payment(shards_, std::get<msg::Sell>(operation));
      break;
    case ShardRoute::order:
    case ShardRoute::search:
      found = uses_shared_name(operation) ? call_name_holders(shards_, operation)
                                          : shards_.search(operation, route.unknown);
      break;
  }
  return learn_from(found.position, operation, route, std::move(found.outcome));
}

Outcome Router::learn_from(std::size_t position, const msg::Operation& operation,
                           const Route& route, Outcome outcome) {
  if (outcome) {
    if (const auto* map = std::get_if<msg::ShardMap>(&*outcome)) shards_.cache().learn(*map);
    if (shards_.count() > 1) remember_orders(position, route, *outcome);
  } else if (shards_.count() > 1) {
    USHER_TRY(check_on_one_shard(position, operation, route, outcome.error()));
  }
  return outcome;
}

void Router::remember_orders(std::size_t position, const Route& route, const msg::Answer& answer) {
  ShardCache& cache = shards_.cache();
  if (const auto* order = std::get_if<msg::Order>(&answer)) {
    cache.remember(order->order, position);
    // An exchange or a transfer answers with the new order.
    if (route.way == ShardRoute::order && route.order != order->order)
      cache.remember(route.order, position);
  } else if (std::holds_alternative<msg::OrderHistory>(answer)) {
    cache.remember(route.order, position);
  } else if (const auto* page = std::get_if<msg::OrderPage>(&answer)) {
    for (const msg::Order& listed : page->orders) cache.remember(listed.order, position);
  } else if (const auto* place = std::get_if<msg::WaitlistPlace>(&answer)) {
    if (!place->order.is_nil()) cache.remember(place->order, position);
  }
}

Result<void, Failure> Router::check_on_one_shard(std::size_t position,
                                                 const msg::Operation& operation,
                                                 const Route& route, const Failure& refusal) {
  const auto refuse = [&](const std::string& both, std::string_view advice,
                          const std::string& showing, std::size_t other) {
    return Failure::refused(msg::Status::wrong_shard,
                            {.message = fmt::format("{} are on different shards: {}", both, advice),
                             .showing = showing,
                             .shard = shards_.map().shards[other].name});
  };
  if (refusal.is(msg::Status::unknown_season) && !route.season.empty() && !route.showings.empty()) {
    const auto found = shards_.search(msg::GetSeason{route.season}, msg::Status::unknown_season);
    if (!found.outcome || found.position == position) return {};
    return refuse(fmt::format("season {} and {}", route.season, route.showings.front()),
                  "name one of the season's showings", route.showings.front(), found.position);
  }
  const bool is_for_order = std::holds_alternative<msg::Exchange>(operation) ||
                            std::holds_alternative<msg::Move>(operation);
  if (!refusal.is(msg::Status::unknown_showing) || (!is_for_order && route.showings.size() < 2))
    return {};
  std::vector<std::string> named;
  std::visit([&](const auto& request) { add_named_showings(request, named); }, operation);
  // The shard has said which one it lacks, or else any may be.
  if (std::ranges::count(named, refusal.facts.showing) > 0) named = {refusal.facts.showing};
  for (const std::string& showing : named) {
    const auto found = shards_.search(msg::GetShowing{showing}, msg::Status::unknown_showing);
    USHER_TRY(found.outcome);
    if (found.position == position) continue;
    return refuse(
        fmt::format("{} and {}", is_for_order ? "the order" : route.showings.front(), showing),
        advice_across_shards(operation), showing, found.position);
  }
  return {};
}

Result<std::size_t, Failure> Router::locate(const std::string& showing) {
  const auto known = shards_.cache().position_of(showing);
  if (known && *known < shards_.count()) return *known;
  const auto found = shards_.search(msg::GetShowing{showing}, msg::Status::unknown_showing);
  if (found.outcome) {
    shards_.cache().remember(showing, found.position);
  } else if (is_unjudged(found.outcome.error())) {
    return found.outcome.error();
  }
  return found.position;
}

Outcome Router::tell_all(const msg::Operation& operation) {
  const auto* list = std::get_if<msg::PutPriceList>(&operation);
  const auto tell = [&](std::size_t position) -> Outcome {
    if (position > 0 && list != nullptr && list->venue.empty())
      USHER_TRY(copy_venues_lists(shards_, list->name, 0, position));
    return shards_.call(position, operation);
  };
  std::optional<Outcome> answer;
  std::optional<Failure> failure;
  Failure unknown;
  for (std::size_t position = 0; position < shards_.count(); ++position) {
    Outcome outcome = tell(position);
    if (outcome) {
      if (!answer) answer = std::move(outcome);
    } else if (is_refused(outcome, msg::Status::unknown_production)) {
      // A shard that never had it has nothing to retire.
      unknown = outcome.error();
    } else if (position == 0 && !is_unjudged(outcome.error())) {
      return outcome;
    } else if (!failure || failure->kind != Failure::Kind::outcome_unknown) {
      failure = outcome.error();
    }
  }
  if (!failure) return std::move(answer).value_or(unknown);
  if (!answer) return *failure;
  return partly_done(*failure);
}

// Only a request that adds something is redirected, so any other must find its venue itself.
Result<std::size_t, Failure> Router::locate_venue(const msg::Operation& operation) {
  const std::string venue = venue_in(operation);
  if (!shards_.position_of_venue(venue)) shards_.check_map();
  if (const auto position = shards_.position_of_venue(venue)) return *position;
  const std::vector<std::string> showings = showings_changed_by(operation);
  if (showings.empty()) return shards_.home_position();
  return locate(showings.front());
}

Outcome Router::call_venue(const msg::Operation& operation) {
  USHER_TRY_LET(target, locate_venue(operation));
  Outcome outcome = call_with_copies(*this, target, operation);
  // A venue is placed once, so the second shard is the right one.
  if (is_refused(outcome, msg::Status::wrong_shard)) {
    const std::string& shard = outcome.error().facts.shard;
    if (!shards_.position_of(shard)) shards_.finds_more();
    const std::optional<std::size_t> named = shards_.position_of(shard);
    if (!named) return outcome;
    target = *named;
    outcome = call_with_copies(*this, target, operation);
  }
  if (!outcome || !shows_where_venue_is(operation)) return outcome;
  shards_.cache().remember(ShardCache::Venue{venue_in(operation)}, target);
  if (const auto* showing = std::get_if<msg::AddShowing>(&operation))
    shards_.cache().remember(showing->name, target);
  return outcome;
}

Result<msg::Plan, Failure> read_whole_plan(Router& router, msg::GetPlan request) {
  const auto read_page = [&] {
    return expect<msg::Plan>(std::move(router.call_all({request}).front()));
  };
  Result<msg::Plan, Failure> whole = read_page();
  USHER_TRY(whole);
  if (request.plan_id == 0) request = {.plan_id = whole->plan_id};
  while (whole->seats.size() < whole->seat_count) {
    request.first_seat = static_cast<std::uint32_t>(whole->seats.size());
    USHER_TRY_LET(page, read_page());
    if (page.seats.empty()) return Failure::not_done("the server sent only part of the plan");
    std::ranges::move(page.seats, std::back_inserter(whole->seats));
  }
  return whole;
}

}  // namespace usher::client
