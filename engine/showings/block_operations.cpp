// Taking seats off the public sale, for nobody or for an allocation, and putting them back.

#include <algorithm>
#include <map>
#include <set>

#include "engine/closing/closing.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/validation.hpp"
#include "engine/showings/drafts.hpp"
#include "engine/showings/sale_window.hpp"
#include "engine/showings/showing_fields.hpp"
#include "engine/waitlists/offers.hpp"

namespace usher::engine {
namespace {

using AskedSeats = std::vector<msg::ShowingSeats>;

const StoredShowing& showing_of(const State& state, const msg::ShowingSeats& item) {
  return state.showings[state.showings.find(item.showing)];
}

bool names_area(const msg::ShowingSeats& item) { return !item.area.empty(); }
bool names_no_seats(const msg::ShowingSeats& item) {
  return item.seats.empty() && !names_area(item);
}

// The asked seats whose pool passes `moves`.
SeatSelection seats_to_move(const StoredShowing& showing, const msg::ShowingSeats& item,
                            auto&& moves) {
  SeatSelection moved{showing.details.name, showing.details.plan_id};
  for (const std::uint32_t seat : item.seats) {
    if (moves(showing.stock.pool_of(seat))) moved.seats.push_back(Place::seat(seat));
  }
  return moved;
}

// The decision, unless it is empty or an order holds one of its seats.
Verdict unless_held(const State& state, auto decision, Instant now) {
  if (decision.items.empty()) return Unchanged{};
  for (const SeatSelection& item : decision.items) {
    const ShowingHandle handle = state.showings.find(item.showing);
    if (Obstacle first = offer_first(state, handle, now)) return *std::move(first);
    const StoredShowing& showing = state.showings[handle];
    std::vector<Place> held;
    for (const Place seat : item.seats) {
      const OrderHandle owner = showing.stock.owner_of(seat.index());
      if (!owner) continue;
      if (state.orders[owner].is_overdue(now)) return ExpireFirst{owner};
      held.push_back(seat);
    }
    if (!held.empty()) return refuse_held_seats(showing, held);
  }
  return decision;
}

Checked<void> check_allocation_window(const StoredShowing& showing, const AllocationWindow& before,
                                      const AllocationWindow& after) {
  if (after.closes_at && after.closes_at != before.closes_at) {
    USHER_TRY(check_closes_by_end("the allocation", *after.closes_at, showing.details));
  }
  if (after.then_public.value_or(false) && !after.closes_at) {
    return invalid("an allocation that goes on public sale needs a time at which it closes");
  }
  if (!after.opens_at) return {};
  return check_window(*after.opens_at, after.closes_at.value_or(showing.details.closes_at));
}

// Sets `moved.places`, unless the allocation has that many already. It may be still to be made.
Obstacle draft_places(const State& state, const msg::ShowingSeats& item, std::optional<Pool> pool,
                      Instant now, SeatSelection& moved) {
  const ShowingHandle handle = state.showings.find(item.showing);
  const StoredShowing& showing = state.showings[handle];
  USHER_TRY_LET(area, find_area(*showing.plan, item.area));
  const std::string& name = showing.plan->label_of(area);
  if (item.quantity == 0)
    return refuse(Status::invalid_quantity, "the quantity must be at least 1");
  const msg::Counts own = pool ? showing.stock.allocation(*pool).places_in(area) : msg::Counts{};
  if (item.quantity == own.capacity) return {};
  const std::uint32_t held = own.locked + own.sold;
  const std::uint32_t most = own.capacity + showing.stock.areas()[area.index()].free;
  if (item.quantity >= held && item.quantity <= most) {
    moved.places = {area, item.quantity};
    return {};
  }
  if (Obstacle first = reclaim_area(state, handle, area, 0, now)) return first;
  if (item.quantity < held) {
    return refuse_in(showing, Status::places_held,
                     fmt::format("orders hold {} of the allocation's places in {}", held, name),
                     {.area = name, .held = held});
  }
  return refuse_in(showing, Status::sold_out,
                   fmt::format("{} has room for {}, not {}", name, most, item.quantity),
                   {.area = name, .available = most});
}

Verdict decide_allocation(const State& state, const msg::BlockSeats& request,
                          const Context& context) {
  USHER_TRY(check_times({request.opens_at, request.closes_at}));
  SeatsAllocated allocated{
      .allocation = Name(request.allocation),
      .window = {given_time(request.opens_at), given_time(request.closes_at), request.then_public},
      .by = Name(context.caller)};
  for (const msg::ShowingSeats& item : request.items) {
    const StoredShowing& showing = showing_of(state, item);
    if (names_no_seats(item)) USHER_TRY(find_pool(showing, request.allocation));
    const std::optional<Pool> pool = showing.stock.find_allocation(request.allocation);
    if (!pool && showing.stock.allocations().size() == kMaxAllocations) {
      return over_limit(
          "allocations_per_showing", kMaxAllocations,
          fmt::format("{} already has {} allocations", item.showing, kMaxAllocations));
    }
    const auto before = pool ? showing.stock.allocation(*pool).window : AllocationWindow{};
    const AllocationWindow after = before.changed_by(allocated.window);
    if (after != before) USHER_TRY(check_allocation_window(showing, before, after));
    SeatSelection moved = seats_to_move(showing, item, [&](Pool now) { return now != pool; });
    if (names_area(item)) {
      if (Obstacle obstacle = draft_places(state, item, pool, context.now, moved))
        return *std::move(obstacle);
    }
    if (!moved.seats.empty() || moved.places || after != before)
      allocated.items.push_back(std::move(moved));
  }
  return unless_held(state, std::move(allocated), context.now);
}

Verdict decide_end_of_allocation(const State& state, const msg::UnblockSeats& request,
                                 const Context& context) {
  AllocationEnded ended{.allocation = Name(request.allocation), .by = Name(context.caller)};
  for (const msg::ShowingSeats& item : request.items) {
    const StoredShowing& showing = showing_of(state, item);
    if (const std::optional<Pool> pool = showing.stock.find_allocation(request.allocation)) {
      ended.items.push_back(
          {showing.details.name, showing.details.plan_id, showing.stock.seats_in(*pool)});
    }
  }
  if (ended.items.empty()) return Unchanged{};
  return ended;
}

// The allocation keeps only the places that orders hold.
Verdict decide_return_of_places(const State& state, const msg::UnblockSeats& request,
                                const Context& context) {
  SeatsAllocated shrunk{.allocation = Name(request.allocation), .by = Name(context.caller)};
  for (const msg::ShowingSeats& item : request.items) {
    if (!names_area(item) || !item.seats.empty())
      return invalid("unblock seats or an area's places, not both at once");
    const StoredShowing& showing = showing_of(state, item);
    USHER_TRY_LET(area, find_area(*showing.plan, item.area));
    const std::optional<Pool> pool = showing.stock.find_allocation(request.allocation);
    const msg::Counts own = pool ? showing.stock.allocation(*pool).places_in(area) : msg::Counts{};
    if (own.free == 0) continue;
    shrunk.items.push_back(
        {showing.details.name, showing.details.plan_id, {}, {{area, own.capacity - own.free}}});
  }
  if (shrunk.items.empty()) return Unchanged{};
  return shrunk;
}

// A first block, and making or ending an allocation, go over the showing's whole plan.
Checked<void> check_plans_to_walk(const State& state, const AskedSeats& items) {
  std::size_t seats = 0;
  for (const msg::ShowingSeats& item : items) seats += showing_of(state, item).plan->seat_count();
  if (seats <= kMaxPlanSeats) return {};
  return over_limit(
      "plan_seats_per_change", kMaxPlanSeats,
      fmt::format("the showings of one request can have {} seats together, not {}: send several",
                  kMaxPlanSeats, seats));
}

// The asked seats whose pool passes `is_told`, by that pool: allocations by name, after the
// blocked.
void list_moved(const State& state, const AskedSeats& items, auto&& is_told,
                msg::BlockedShowings& out) {
  out.moved.clear();
  for (const msg::ShowingSeats& item : items) {
    const StoredShowing& showing = showing_of(state, item);
    std::map<std::string_view, std::vector<std::uint32_t>> by_allocation;
    for (const std::uint32_t seat : item.seats) {
      const Pool pool = showing.stock.pool_of(seat);
      if (pool == Pool::everyone || showing.stock.owner_of(seat)) continue;
      const std::string_view name =
          pool == Pool::nobody ? "" : showing.stock.allocation(pool).name.view();
      if (is_told(name)) by_allocation[name].push_back(seat);
    }
    for (auto& [name, seats] : by_allocation) {
      out.moved.push_back({item.showing, static_cast<std::uint32_t>(showing.details.plan_id),
                           std::move(seats), std::string(name)});
    }
  }
}

Answered answer_with_counts(const State& state, const AskedSeats& items,
                            msg::BlockedShowings& out) {
  out.showings.clear();
  out.when_free.clear();
  for (const msg::ShowingSeats& item : items) {
    const StoredShowing& showing = showing_of(state, item);
    out.showings.push_back({item.showing, showing.stock.counts()});
    msg::HeldSeats held{item.showing, static_cast<std::uint32_t>(showing.details.plan_id)};
    std::ranges::copy_if(item.seats, std::back_inserter(held.seats), [&](std::uint32_t seat) {
      return showing.stock.to_block().contains(Place::seat(seat));
    });
    if (!held.seats.empty()) out.when_free.push_back(std::move(held));
  }
  return {};
}

}  // namespace

Checked<void> check_block_request(const State& state, const AskedSeats& items,
                                  std::string_view allocation) {
  if (!is_label(allocation)) return invalid(name_rule("an allocation's name"));
  if (items.empty()) return refuse(Status::no_seats, "name at least one showing");
  if (items.size() > kMaxShowingsPerChange) {
    return over_limit("showings_per_change", kMaxShowingsPerChange,
                      fmt::format("one request can change {} showings, not {}: send several",
                                  kMaxShowingsPerChange, items.size()));
  }
  std::size_t seats = 0;
  for (const msg::ShowingSeats& item : items) seats += item.seats.size();
  USHER_TRY(check_seat_total(seats));
  std::set<std::string_view> seen;
  for (const msg::ShowingSeats& item : items) {
    USHER_TRY_LET(showing, find_unfrozen_showing(state, item.showing));
    if (!seen.insert(item.showing).second) {
      return invalid(fmt::format("showing {} is listed twice", item.showing));
    }
    if (names_area(item) ? allocation.empty() : item.quantity != 0) {
      return invalid(
          "places in an area can be set aside only for an allocation: name both. To take some off "
          "sale, lower the area's capacity");
    }
    if (names_no_seats(item) && (allocation.empty() || seats > 0)) {
      return refuse(Status::no_seats, fmt::format("no seats of {} are named", item.showing));
    }
    USHER_TRY(check_seat_list(state.showings[showing], item.plan_id, item.seats));
    std::vector<std::uint32_t> sorted = item.seats;
    std::ranges::sort(sorted);
    USHER_TRY(check_whole_couples(state.showings[showing], sorted));
  }
  return {};
}

SeatSelection seats_to_block(const StoredShowing& showing, std::span<const std::uint32_t> seats) {
  SeatSelection moved{showing.details.name, showing.details.plan_id};
  for (const std::uint32_t index : seats) {
    const Place seat = Place::seat(index);
    if (showing.stock.pool_of(index) == Pool::nobody || showing.stock.to_block().contains(seat))
      continue;
    (showing.stock.owner_of(index) ? moved.when_free : moved.seats).push_back(seat);
  }
  return moved;
}

SeatSelection seats_to_unblock(const StoredShowing& showing, std::span<const std::uint32_t> seats) {
  SeatSelection moved{showing.details.name, showing.details.plan_id};
  for (const std::uint32_t index : seats) {
    const Place seat = Place::seat(index);
    if (showing.stock.to_block().contains(seat)) {
      moved.when_free.push_back(seat);
    } else if (showing.stock.pool_of(index) != Pool::everyone) {
      moved.seats.push_back(seat);
    }
  }
  return moved;
}

Refused refuse_held_seats(const StoredShowing& showing, std::span<const Place> seats) {
  Refused refused = refuse_in(showing, Status::seat_taken, "orders hold these seats");
  for (const Place seat : seats) refused.facts->seats.push_back(seat.index());
  return refused;
}

Verdict decide(const State& state, const msg::BlockSeats& request, const Context& context) {
  USHER_TRY(check_block_request(state, request.items, request.allocation));
  USHER_TRY(check_plans_to_walk(state, request.items));
  if (!request.allocation.empty() && request.when_free)
    return invalid("seats can be blocked once they come free, but not set aside for an allocation");
  if (!request.allocation.empty()) return decide_allocation(state, request, context);
  if (request.opens_at != 0 || request.closes_at != 0 || request.then_public) {
    return invalid("only an allocation has a window: name one");
  }
  SeatsBlocked blocked{.by = Name(context.caller)};
  for (const msg::ShowingSeats& item : request.items) {
    const StoredShowing& showing = showing_of(state, item);
    SeatSelection moved =
        request.when_free
            ? seats_to_block(showing, item.seats)
            : seats_to_move(showing, item, [](Pool now) { return now != Pool::nobody; });
    if (!moved.is_empty()) blocked.items.push_back(std::move(moved));
  }
  return unless_held(state, std::move(blocked), context.now);
}

Verdict decide(const State& state, const msg::UnblockSeats& request, const Context& context) {
  USHER_TRY(check_block_request(state, request.items, request.allocation));
  USHER_TRY(check_plans_to_walk(state, request.items));
  if (std::ranges::all_of(request.items, names_no_seats)) {
    return decide_end_of_allocation(state, request, context);
  }
  if (std::ranges::any_of(request.items, names_area))
    return decide_return_of_places(state, request, context);
  SeatsUnblocked unblocked{.by = Name(context.caller)};
  for (const msg::ShowingSeats& item : request.items) {
    const StoredShowing& showing = showing_of(state, item);
    const std::optional<Pool> only = showing.stock.find_allocation(request.allocation);
    SeatSelection moved = request.allocation.empty()
                              ? seats_to_unblock(showing, item.seats)
                              : seats_to_move(showing, item, [&](Pool now) { return now == only; });
    if (!moved.is_empty()) unblocked.items.push_back(std::move(moved));
  }
  return unless_held(state, std::move(unblocked), context.now);
}

void answer_before(const State& state, const msg::BlockSeats& request, msg::BlockedShowings& out) {
  list_moved(
      state, request.items, [&](std::string_view from) { return from != request.allocation; }, out);
}

void answer_before(const State& state, const msg::UnblockSeats& request,
                   msg::BlockedShowings& out) {
  const auto is_told = [&](std::string_view from) {
    return request.allocation.empty() && !from.empty();
  };
  list_moved(state, request.items, is_told, out);
}

Answered answer(const State& state, const msg::BlockSeats& request, Instant /*now*/,
                msg::BlockedShowings& out) {
  return answer_with_counts(state, request.items, out);
}

Answered answer(const State& state, const msg::UnblockSeats& request, Instant /*now*/,
                msg::BlockedShowings& out) {
  return answer_with_counts(state, request.items, out);
}

Answered answer(const State& state, const msg::ListAllocations& request, Instant /*now*/,
                msg::Allocations& out) {
  USHER_TRY_LET(handle, find_unfrozen_showing(state, request.showing));
  const StoredShowing& showing = state.showings[handle];
  out = {.plan_id = static_cast<std::uint32_t>(showing.details.plan_id)};
  for (const Place seat : showing.stock.to_block()) out.when_free.push_back(seat.index());
  for (const Pool pool : showing.stock.allocations()) {
    const StoredAllocation& allocation = showing.stock.allocation(pool);
    out.allocations.push_back({std::string(allocation.name), to_ms(first_opening_of(showing, pool)),
                               to_ms(closing_of(showing, pool)), allocation.total(),
                               allocation.window.then_public.value_or(false)});
  }
  return {};
}

}  // namespace usher::engine
