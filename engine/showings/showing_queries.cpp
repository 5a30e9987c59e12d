// Showings as clients see them: one at a time, in pages, and seat by seat.

#include <algorithm>
#include <map>

#include "base/names.hpp"
#include "engine/closing/closing.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"
#include "engine/requests/validation.hpp"
#include "engine/showings/sale_window.hpp"
#include "engine/showings/showing_fields.hpp"
#include "schemas/cpp/slot_name.hpp"

namespace usher::engine {
namespace {

// `part` is folded already. Folding is what a search costs, so the page is charged for it.
bool has_in_title(const ShowingDetails& details, std::string_view part, PageBudget& budget) {
  if (part.empty()) return true;
  bool is_found = false;
  for_each_title(details, [&](std::string_view title) {
    if (is_found) return;
    budget.add_work(title.size() / 4);
    is_found = folded(title).find(part) != std::string::npos;
  });
  return is_found;
}

bool passes_filters(const StoredShowing& showing, const msg::ListShowings& request, Instant now) {
  const auto room = [&] {
    return msg::parse_slot_name(showing.details.name).value_or(msg::SlotName{}).room;
  };
  return (request.venue.empty() || showing.details.venue.view() == request.venue) &&
         (request.room.empty() || room() == request.room) &&
         (request.production.empty() || showing.details.production.id == request.production) &&
         (!request.state || sale_state(showing, now) == *request.state);
}

msg::Showing describe_showing(const StoredShowing& showing, Instant now) {
  const ShowingDetails& details = showing.details;
  msg::Showing out{.state = sale_state(showing, now),
                   .plan = std::string(showing.plan->name()),
                   .closes_at = to_ms(closing_of(showing, Pool::everyone)),
                   .counts = showing.stock.counts(),
                   .priced_seats = showing.seat_prices.size()};
  describe_details(details, settings_of(showing.policy), out);
  for (std::size_t at = 0; at < details.prices.size(); ++at) {
    out.prices.push_back({showing.plan->layout().categories[at], details.prices[at].minor});
  }
  for (std::size_t at = 0; at < details.stages.size(); ++at) {
    if (const auto opens_at = details.stages[at]) {
      out.stages.push_back({showing.plan->layout().categories[at], to_ms(*opens_at)});
    }
  }

  describe_closure(showing.closure, out);
  return out;
}

}  // namespace

Answered answer(const State& state, const msg::GetShowing& request, Instant now,
                msg::Showing& out) {
  USHER_TRY_LET(showing, find_showing(state, request.showing));
  out = describe_showing(state.showings[showing], now);
  return {};
}

Answered answer(const State& state, const msg::ListShowings& request, Instant now,
                msg::VenueScope venues, msg::ShowingPage& out) {
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  USHER_TRY(check_times({request.from_at, request.to_at}));
  USHER_TRY(check_title(request.title));
  out = {};
  PageBudget budget(request.limit);
  const std::string title = folded(request.title);
  const auto first = std::max(SchedulePosition(cursor.starts_at, cursor.showing),
                              SchedulePosition(instant_from_ms(request.from_at), ""));
  const Instant to = given_time(request.to_at).value_or(Instant::max());
  auto candidates = state.showings.index().find(
      {request.venue, request.room, title, request.no_slots, request.production}, venues, first);
  while (const StoredShowing* candidate = candidates.take()) {
    const StoredShowing& showing = *candidate;
    if (showing.details.starts_at >= to) break;
    if (budget.is_spent()) {
      out.next =
          format_cursor({.starts_at = showing.details.starts_at, .showing = showing.details.name});
      break;
    }
    budget.add_work(candidates.walks.size() / 8);
    if (!passes_filters(showing, request, now) || !has_in_title(showing.details, title, budget)) {
      budget.skip();
      continue;
    }
    budget.add_result(showing.details.prices.size() +
                      showing.details.tariff.heap_bytes() / kMaxNameBytes +
                      size_in_bytes(showing.details.free_details) / kMaxNameBytes);
    out.showings.push_back(describe_showing(showing, now));
  }
  return {};
}

// A cursor has one name, so it names a hall by one of its showings.
Answered answer(const State& state, const msg::ListHalls& request, Instant /*now*/,
                msg::VenueScope venues, msg::HallPage& out) {
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  std::pair<Name, Name> first;
  if (const ShowingHandle named = state.showings.find(cursor.showing)) {
    const ShowingDetails& details = state.showings[named].details;
    if (venues.has(details.venue)) first = {details.venue, details.hall};
  }
  out = {};
  PageBudget budget(request.limit);
  state.showings.halls().for_each_latest(first, [&](const Name& name) {
    const StoredShowing& showing = state.showings[state.showings.find(name)];
    const ShowingDetails& details = showing.details;
    if (!venues.has(details.venue)) return true;
    if (budget.is_spent()) {
      out.next = format_cursor({.showing = name});
      return false;
    }
    budget.add_result(4);
    out.halls.push_back(
        {.venue = std::string(details.venue),
         .hall = std::string(details.hall),
         .plan = std::string(showing.plan->name()),
         .zone = std::string(details.zone),
         .currency = std::string(details.currency),
         .last_starts_at = to_ms(details.starts_at),
         .room = std::string(msg::parse_slot_name(name).value_or(msg::SlotName{}).room)});
    return true;
  });
  return {};
}

Answered answer(const State& state, const msg::GetSeatMap& request, Instant /*now*/,
                msg::SeatMap& out) {
  USHER_TRY_LET(handle, find_unfrozen_showing(state, request.showing));
  const StoredShowing& showing = state.showings[handle];
  const Stock& stock = showing.stock;
  USHER_TRY_LET(pool, find_pool(showing, request.allocation));
  const bool is_public = pool == Pool::everyone;
  out.showing = request.showing;
  out.plan_id = static_cast<std::uint32_t>(showing.details.plan_id);
  out.version = stock.version();
  out.seat_count = showing.plan->seat_count();
  out.counts = is_public ? stock.counts() : stock.allocation(pool).total();
  out.states.clear();
  if (request.known_version != stock.version()) out.states = stock.states(pool);
  out.areas.clear();
  const std::vector<msg::Counts>& areas = is_public ? stock.areas() : stock.allocation(pool).areas;
  for (std::size_t area = 0; area < areas.size(); ++area) {
    out.areas.push_back({showing.plan->layout().areas[area].name, areas[area]});
  }
  return {};
}

Answered answer(const State& state, const msg::GetSeatPrices& request, Instant /*now*/,
                msg::SeatPrices& out) {
  constexpr std::uint32_t kSeatsScanned = 8192;
  USHER_TRY_LET(handle, find_unfrozen_showing(state, request.showing));
  const StoredShowing& showing = state.showings[handle];
  const std::uint32_t count = showing.seat_prices.size() == 0 ? 0 : showing.plan->seat_count();
  const std::uint32_t end = std::min(std::min(request.first_seat, count) + kSeatsScanned, count);
  std::map<std::int64_t, std::vector<std::uint32_t>> by_amount;
  for (std::uint32_t seat = request.first_seat; seat < end; ++seat) {
    if (const auto price = showing.seat_prices.find(seat)) by_amount[price->minor].push_back(seat);
  }
  out = {.showing = request.showing,
         .plan_id = static_cast<std::uint32_t>(showing.details.plan_id),
         .currency = std::string(showing.details.currency),
         .next_seat = end < count ? end : 0};
  for (auto& [amount, seats] : by_amount) out.prices.push_back({std::move(seats), amount});
  return {};
}

}  // namespace usher::engine
