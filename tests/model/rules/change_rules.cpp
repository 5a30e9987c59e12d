// Changes to a showing: updates, blocks and allocations.

#include "base/time.hpp"
#include "tests/model/closing_steps.hpp"
#include "tests/model/venues/venues.hpp"

namespace usher::model {
namespace {

Time close_after_move(Time close, const msg::Showing& old, const msg::Showing& moved) {
  return close == old.ends_at ? moved.ends_at : moved.starts_at - (old.starts_at - close);
}

void change_times(const msg::UpdateShowing& request, msg::Showing& details,
                  Objections& objections) {
  const msg::Showing old = details;
  if (request.starts_at != 0) {
    details.starts_at = request.starts_at;
    details.ends_at += request.starts_at - old.starts_at;
  }
  if (request.ends_at != 0) details.ends_at = request.ends_at;
  details.closes_at =
      request.closes_at != 0 ? request.closes_at : close_after_move(old.closes_at, old, details);
  if (request.opens_at != 0) details.opens_at = request.opens_at;
  const bool new_window = details.opens_at != old.opens_at || details.closes_at != old.closes_at;
  if (details.ends_at <= details.starts_at || details.closes_at > details.ends_at ||
      (new_window && details.closes_at <= details.opens_at)) {
    objections.push_back({Status::invalid_request});
  }
}

// For a showing whose start or end has changed.
void move_sales(const Showing& old, Showing& moved, Time now, Objections& objections) {
  const auto object_if_shut = [&](Time opens_at, Time old_close, Time close) {
    if (close > moved.details.ends_at || (close < old_close && close <= opens_at)) {
      objections.push_back({Status::invalid_request});
    }
  };
  for (const msg::Stage& stage : moved.details.stages) {
    object_if_shut(stage.opens_at, old.details.closes_at, moved.details.closes_at);
  }
  for (auto& [name, window] : moved.allocations) {
    const bool is_presale = window.closes_at < old.details.closes_at &&
                            window.closes_at <= std::max(now, old.first_opening());
    if (window.closes_at != 0 && !is_presale) {
      window.closes_at = close_after_move(window.closes_at, old.details, moved.details);
    }
    object_if_shut(window.opens_at, old.window_of(name).closes_at, moved.window_of(name).closes_at);
  }
}

void change_prices(const World& world, const msg::UpdateShowing& request, Showing& showing,
                   Objections& objections) {
  if (const msg::Price* all = find_by(request.prices, "", &msg::Price::category)) {
    for (msg::Price& price : showing.details.prices) price.amount = all->amount;
  }
  for (const msg::Price& asked : request.prices) {
    if (msg::Price* price =
            find_by(showing.details.prices, asked.category, &msg::Price::category)) {
      *price = asked;
    } else if (!asked.category.empty()) {
      objections.push_back({Status::invalid_request});
    }
  }
  std::vector<std::uint32_t> seats;
  for (const msg::SeatPrice& group : request.seat_prices) {
    for (const std::uint32_t seat : group.seats) {
      seats.push_back(seat);
      showing.seat_prices.erase(seat);
      if (group.amount) showing.seat_prices[seat] = *group.amount;
    }
  }
  // With a plan, they are seats of that one.
  const bool is_implied = request.plan_id == 0 && !request.plan.empty();
  object_to_seats(world, showing, seats, is_implied ? showing.details.plan_id : request.plan_id,
                  objections);
}

// Those that left an allocation that the request does not name, or a block for an allocation.
void list_moved_seats(const Showing& before, const Showing& after, const msg::ShowingSeats& item,
                      const std::string& named, std::vector<msg::MovedSeats>& moved) {
  std::map<std::string, std::vector<std::uint32_t>> by_keeper;
  for (const std::uint32_t seat : item.seats) {
    const auto keeper = before.keeper_of(seat);
    if (keeper && keeper != named && keeper != after.keeper_of(seat))
      by_keeper[*keeper].push_back(seat);
  }
  for (const auto& [keeper, seats] : by_keeper) {
    moved.push_back({item.showing, before.details.plan_id, seats, keeper});
  }
}

bool is_due_to_go_public(const Showing& showing, const Window& window, Time now) {
  return window.then_public && window.closes_at <= now && !showing.sells_nothing();
}

bool names_nothing(const msg::ShowingSeats& item) {
  return item.seats.empty() && item.area.empty();
}

// Runs `change` on a copy of each item's showing, and keeps the copies if nothing objects.
Expected change_blocks(World& world, const auto& request, const Call& call, auto&& change) {
  Objections objections;
  msg::BlockedShowings out{.changed = call.has_decided};
  std::vector<Showing> changed = world.showings;
  const bool any_seats = std::ranges::any_of(
      request.items, [](const msg::ShowingSeats& item) { return !item.seats.empty(); });
  if (request.items.empty()) return only(Status::no_seats);
  for (const msg::ShowingSeats& item : request.items) {
    const Showing* before = world.showing(item.showing);
    if (before == nullptr || before->frozen_by != 0) {
      objections.push_back({before == nullptr ? Status::unknown_showing : Status::wrong_state});
      continue;
    }
    if (std::ranges::count(request.items, item.showing, &msg::ShowingSeats::showing) > 1) {
      objections.push_back({Status::invalid_request});
    }
    if (item.area.empty() ? item.quantity != 0 : request.allocation.empty()) {
      objections.push_back({Status::invalid_request});
    }
    if (names_nothing(item) && (request.allocation.empty() || any_seats)) {
      objections.push_back({Status::no_seats});
    }
    object_to_seats(world, *before, item.seats, item.plan_id, objections);
    Showing& after = changed[before - world.showings.data()];
    change(item, after, objections);
    list_moved_seats(*before, after, item, request.allocation, out.moved);
    std::vector<std::uint32_t> held;
    for (const std::uint32_t seat : item.seats) {
      if (after.keeper_of(seat) != before->keeper_of(seat) &&
          world.holders_of({item.showing, "", seat}, call.now) > 0) {
        held.push_back(seat);
      }
    }
    if (!held.empty()) objections.push_back(refusal_in(after, Status::seat_taken, {.seats = held}));
  }
  if (!objections.empty()) return objections;
  world.showings = changed;
  for (const msg::ShowingSeats& item : request.items) {
    const Showing& showing = *world.showing(item.showing);
    out.showings.push_back({item.showing, counts_of(world, showing)});
    std::vector<std::uint32_t> marked = item.seats;
    std::erase_if(marked, [&](std::uint32_t seat) { return !showing.to_block.contains(seat); });
    if (!marked.empty()) out.when_free.push_back({item.showing, showing.details.plan_id, marked});
  }
  return out;
}

}  // namespace

void change_extras(const std::vector<msg::Stage>& stages, const std::vector<msg::Setting>& details,
                   msg::Showing& showing, Objections& objections) {
  for (const msg::Stage& stage : stages) {
    if (!find_by(showing.prices, stage.category, &msg::Price::category) ||
        stage.opens_at >= showing.closes_at) {
      objections.push_back({Status::invalid_request});
    }
  }
  const std::vector<msg::Stage> old = std::exchange(showing.stages, {});
  for (const msg::Price& price : showing.prices) {
    const msg::Stage* stage = find_by(stages, price.category, &msg::Stage::category);
    if (stage == nullptr) stage = find_by(old, price.category, &msg::Stage::category);
    if (stage != nullptr && stage->opens_at != 0) showing.stages.push_back(*stage);
  }
  std::map<std::string, std::string> values;
  for (const auto& list : {std::exchange(showing.details, {}), details}) {
    for (const msg::Setting& detail : list) values[detail.key] = detail.value;
  }
  for (const auto& [key, value] : values) {
    if (!value.empty()) showing.details.push_back({key, value});
  }
}

void object_to_parted_couples(const World& world, const msg::ShowingSeats& item,
                              Objections& objections) {
  const std::size_t seats = world.plan_of(*world.showing(item.showing)).seats.size();
  std::vector<Ticket> named;
  for (const std::uint32_t seat : item.seats) {
    if (seat < seats) named.push_back({{item.showing, "", seat}});
  }
  object_to_half_couples(world, named, objections);
}

void object_to_seats(const World& world, const Showing& showing,
                     const std::vector<std::uint32_t>& seats, std::uint32_t plan_id,
                     Objections& objections) {
  object_to_stale_seats(world, showing, seats, plan_id, objections);
  for (const std::uint32_t seat : seats) {
    if (seat >= world.plan_of(showing).seats.size()) {
      objections.push_back(refusal_in(showing, Status::unknown_seat));
    } else if (std::ranges::count(seats, seat) > 1) {
      objections.push_back(refusal_in(showing, Status::repeated_seat, {.seats = {seat}}));
    }
  }
}

std::vector<std::string> warnings_of(const World& world, const Showing& showing,
                                     const msg::UpdateShowing& request) {
  return warnings_of(world, showing, request.settings,
                     !request.prices.empty() || !request.seat_prices.empty());
}

bool differ(const World& world, const Showing& before, const Showing& after) {
  return before.details != after.details || before.types != after.types ||
         before.seat_prices != after.seat_prices ||
         std::ranges::any_of(world.plan_of(before).areas, [&](const msg::Area& area) {
           return before.capacity_of(area) != after.capacity_of(area);
         });
}

Showing draft_update(const World& world, const Showing& before, const msg::UpdateShowing& request,
                     Time now, Objections& objections) {
  Showing showing = before;
  msg::Showing& details = showing.details;
  if (!request.title.empty()) details.title = request.title;
  if (!request.hall.empty()) details.hall = request.hall;
  if (details.title != before.details.title) showing.inherited.title = false;
  for (const msg::Setting& own : request.details) {
    if (std::ranges::count(details.details, own) == 0) showing.inherited.details.erase(own.key);
  }
  if (request.paused) details.paused = *request.paused;
  change_times(request, details, objections);
  change_prices(world, request, showing, objections);
  change_extras(request.stages, request.details, details, objections);
  change_tariff(request, showing, objections);
  for (const msg::Setting& setting : request.settings) {
    *find_by(details.policy, setting.key, &msg::Setting::key) = setting;
  }
  for (const auto& [area, capacity] : request.capacities) {
    const std::uint32_t held =
        world.holders_of({request.showing, area}, now) + showing.blocked_in(area);
    if (!find_by(world.plan_of(showing).areas, area, &msg::Area::name)) {
      objections.push_back({Status::unknown_area});
    } else if (capacity < held) {
      objections.push_back(refusal_in(showing, Status::places_held, {.area = area, .held = held}));
    }
    showing.capacities[area] = capacity;
  }
  object_to_length(showing, objections);
  if (details.starts_at != before.details.starts_at || details.ends_at != before.details.ends_at) {
    move_sales(before, showing, now, objections);
    if (takes_check_in({&before, &showing}) && counts_of(world, showing).sold > 0) {
      objections.push_back({Status::wrong_state});
    }
  }
  if (request.strict && !warnings_of(world, showing, request).empty()) {
    objections.push_back({Status::invalid_request});
  }
  return showing;
}

Expected expect(World& world, const msg::UpdateShowing& request, const Call& call) {
  const Showing* before = world.showing(request.showing);
  if (before == nullptr) return only(Status::unknown_showing);
  if (before->sells_nothing()) return only(Status::wrong_state);
  Objections objections;
  std::optional<World> replanned = with_new_plan(world, request, call, objections);
  if (!objections.empty()) return objections;
  World& next = replanned ? *replanned : world;
  Showing& target = *next.showing(request.showing);
  const Showing showing = draft_update(next, target, request, call.now, objections);
  const bool changes = replanned || differ(world, *before, showing);
  if (changes) {
    object_to_hold(world, request.showing, objections);
    object_to_clashes(world, showing, objections);
  }
  if (replanned) object_to_new_plan(world, *before, showing, call, objections);
  if (!objections.empty()) return objections;
  if (changes && !request.dry_run) {
    target = showing;
    next.allocation_timers += showing.allocations.size();
    if (replanned) world = *replanned;
  }
  msg::Showing out = describe_showing(world, *world.showing(request.showing), call.now);
  out.warnings = warnings_of(world, showing, request);
  if (replanned && request.dry_run) out.plan_match = describe_last_match(world, showing);
  return out;
}

Expected expect(World& world, const msg::GetSeatPrices& request, const Call& /*call*/) {
  const Showing* showing = world.showing(request.showing);
  if (showing == nullptr) return only(Status::unknown_showing);
  if (showing->frozen_by != 0) return only(Status::wrong_state);
  msg::SeatPrices out{request.showing, showing->details.plan_id, showing->details.currency};
  for (const auto& [seat, amount] : showing->seat_prices) {
    if (seat < request.first_seat) continue;
    msg::SeatPrice* group = find_by(out.prices, std::optional(amount), &msg::SeatPrice::amount);
    if (group == nullptr) group = &out.prices.emplace_back(msg::SeatPrice{.amount = amount});
    group->seats.push_back(seat);
  }
  std::ranges::sort(out.prices, {}, &msg::SeatPrice::amount);
  return out;
}

Expected expect(World& world, const msg::BlockSeats& request, const Call& call) {
  const auto block = [&](const msg::ShowingSeats& item, Showing& showing, Objections& objections) {
    const Showing& before = *world.showing(item.showing);
    object_to_parted_couples(world, item, objections);
    for (const std::uint32_t seat : item.seats) {
      if (request.when_free) {
        block_when_free(world, showing, seat);
      } else {
        showing.kept[seat] = request.allocation;
      }
    }
    if (request.when_free && !request.allocation.empty()) {
      objections.push_back({Status::invalid_request});
    }
    if (!item.area.empty()) {
      set_places_aside(world, item, request.allocation, call.now, showing, objections);
    }
    if (showing.kept != before.kept || showing.set_aside != before.set_aside) {
      object_to_passing_waiters(world, before, call.now, objections);
    }
    if (request.allocation.empty()) {
      if (request.opens_at != 0 || request.closes_at != 0 || request.then_public) {
        objections.push_back({Status::invalid_request});
      }
      return;
    }
    if (names_nothing(item) && !showing.allocations.contains(request.allocation)) {
      objections.push_back(refusal_in(showing, Status::unknown_allocation));
    }
    Window& window = showing.allocations[request.allocation];
    const Window old = window;
    if (request.opens_at != 0) window.opens_at = request.opens_at;
    if (request.closes_at != 0) window.closes_at = request.closes_at;
    ++world.allocation_timers;
    window.then_public = request.then_public.value_or(window.then_public);
    if ((window != old && window.opens_at >= showing.window_of(request.allocation).closes_at) ||
        window.closes_at > showing.details.ends_at ||
        (window.then_public && window.closes_at == 0)) {
      objections.push_back({Status::invalid_request});
    }
  };
  return change_blocks(world, request, call, block);
}

Expected expect(World& world, const msg::UnblockSeats& request, const Call& call) {
  const bool any_area = std::ranges::any_of(
      request.items, [](const msg::ShowingSeats& item) { return !item.area.empty(); });
  const auto unblock = [&](const msg::ShowingSeats& item, Showing& showing,
                           Objections& objections) {
    object_to_parted_couples(world, item, objections);
    const std::string area = in_lower_case(item.area);
    if (any_area && (area.empty() || !item.seats.empty())) {
      objections.push_back({Status::invalid_request});
    } else if (any_area && !find_by(world.plan_of(showing).areas, area, &msg::Area::name)) {
      objections.push_back({Status::unknown_area});
    } else if (any_area) {
      showing.set_aside[{request.allocation, area}].free = 0;
    } else if (item.seats.empty()) {
      end_allocation(showing, request.allocation);
    }
    for (const std::uint32_t seat : item.seats) {
      if (request.allocation.empty() ? showing.to_block.erase(seat) == 0
                                     : showing.offers(seat, request.allocation)) {
        showing.kept.erase(seat);
      }
    }
  };
  return change_blocks(world, request, call, unblock);
}

Expected expect(World& world, const msg::ListAllocations& request, const Call& /*call*/) {
  const Showing* showing = world.showing(request.showing);
  if (showing == nullptr) return only(Status::unknown_showing);
  if (showing->frozen_by != 0) return only(Status::wrong_state);
  msg::Allocations out{.plan_id = showing->details.plan_id,
                       .when_free = {showing->to_block.begin(), showing->to_block.end()}};
  for (const auto& entry : showing->allocations) {
    const Window window = showing->window_of(entry.first);
    out.allocations.push_back({entry.first, window.opens_at, window.closes_at,
                               counts_of(world, *showing, entry.first), window.then_public});
  }
  return out;
}

bool owes_end_of_allocation(const World& world, Time now) {
  return std::ranges::any_of(world.showings, [&](const Showing& showing) {
    return std::ranges::any_of(showing.allocations, [&](const auto& each) {
      return is_due_to_go_public(showing, each.second, now);
    });
  });
}

Result<void> follow_closing(World& world, const engine::AllocationEnded& ended, const Step& step) {
  const std::string name(ended.allocation);
  for (Showing& showing : world.showings) {
    if (showing.details.name != ended.items.at(0).showing.view()) continue;
    const auto found = showing.allocations.find(name);
    if (found == showing.allocations.end() ||
        !is_due_to_go_public(showing, found->second, to_ms(step.now))) {
      break;
    }
    end_allocation(showing, name);
    return {};
  }
  return Error{"an allocation went public that was not due to"};
}

}  // namespace usher::model
