#include <algorithm>

#include "base/names.hpp"
#include "engine/closing/closing.hpp"
#include "engine/fairness/buyer_limits.hpp"
#include "engine/requests/fingerprint.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"
#include "engine/requests/validation.hpp"
#include "engine/showings/sale_window.hpp"
#include "engine/showings/showing_fields.hpp"
#include "schemas/cpp/slot_name.hpp"

namespace usher::engine {
namespace {

constexpr Duration kDefaultShowingLength = std::chrono::hours(2);

Checked<void> check_showing_fields(const msg::AddShowing& request) {
  if (!is_name(request.name)) return invalid(name_rule("a showing's name"));
  for (const auto& [what, text] :
       {std::pair{"the venue", &request.venue}, std::pair{"the hall", &request.hall},
        std::pair{"the group", &request.group}, std::pair{"the zone", &request.zone}}) {
    if (!is_label(*text)) return invalid(name_rule(what));
  }
  USHER_TRY(check_title(request.title));
  if (request.starts_at == 0) return invalid("a showing needs a start time");
  USHER_TRY(check_times({request.starts_at, request.ends_at, request.opens_at, request.closes_at}));
  return check_currency(request.currency);
}

ShowingDetails requested_details(const msg::AddShowing& request, const StoredPlan& plan,
                                 Instant now) {
  const auto text_or = [](const std::string& text, std::string_view otherwise) {
    return text.empty() ? otherwise : text;
  };
  const Instant starts_at = instant_from_ms(request.starts_at);
  const Instant ends_at = given_time(request.ends_at).value_or(starts_at + kDefaultShowingLength);
  const Instant closes_at = given_time(request.closes_at).value_or(ends_at);
  return {.name = Name(request.name),
          .plan_id = plan.id(),
          .title = std::string(text_or(request.title, request.name)),
          .venue = Name(text_or(request.venue, "main")),
          .hall = Name(text_or(request.hall, plan.name())),
          .group = Name(request.group),
          .zone = Name(text_or(request.zone, "UTC")),
          .starts_at = starts_at,
          .ends_at = ends_at,
          .opens_at = given_time(request.opens_at).value_or(std::min(now, closes_at)),
          .closes_at = closes_at,
          .currency = Currency(text_or(request.currency, kNoCurrency))};
}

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
         (!request.state || sale_state(showing, now) == *request.state);
}

// Being strict changes nothing in a showing that is made.
Fingerprint fingerprint_of_showing(msg::AddShowing request) {
  request.strict = false;
  return fingerprint_of(request);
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

Verdict decide(const State& state, const msg::AddShowing& request, const Context& context) {
  USHER_TRY(check_showing_fields(request));
  const Fingerprint fingerprint = fingerprint_of_showing(request);
  if (const ShowingHandle existing = state.showings.find(request.name)) {
    if (state.showings[existing].fingerprint == fingerprint) return Unchanged{};
    return refuse(Status::showing_exists,
                  fmt::format("there is already a different showing named {}", request.name));
  }
  const StoredPlan* plan = state.plans.find(request.plan);
  if (plan == nullptr) return refuse_unknown(Status::unknown_plan, "plan", request.plan);

  ShowingDetails details = requested_details(request, *plan, context.now);
  if (request.opens_at == 0) details.default_opens_at = details.opens_at;
  USHER_TRY(set_local_day(details, context));
  USHER_TRY(check_length(details));
  USHER_TRY(check_closes_by_end("the sale", details.closes_at, details));
  if (request.opens_at != 0) USHER_TRY(check_window(details.opens_at, details.closes_at));
  USHER_TRY(change_prices(*plan, request.prices, details));
  USHER_TRY(change_tariff(*plan, request, details.currency, details.tariff));
  USHER_TRY(change_stages(*plan, request.stages, details));
  USHER_TRY(change_free_details(request.details, details.free_details));
  Policy policy;
  USHER_TRY(change_policy(request.preset, request.settings, policy));
  if (request.strict) {
    USHER_TRY(refuse_warnings(
        warnings_for(request, {details, policy, Stock(*plan, 0).counts().capacity})));
  }
  USHER_TRY(check_hall_use(state, details, policy));
  USHER_TRY(check_fits_in_a_day(details, policy));
  if (!context.at_capacity.empty()) return refuse_at_capacity(context);
  if (context.directory) USHER_TRY(context.directory->claim_showing(details.venue, details.name));
  return ShowingAdded{std::move(details), settings_of(policy), fingerprint, Name(context.caller)};
}

Answered answer(const State& state, const msg::AddShowing& request, Instant now,
                msg::Showing& out) {
  const StoredShowing& showing = state.showings[state.showings.find(request.name)];
  out = describe_showing(showing, now);
  if (!showing.closure.is_frozen()) out.warnings = warnings_for(request, settings_in(showing));
  return {};
}

Answered answer(const State& state, const msg::GetShowing& request, Instant now,
                msg::Showing& out) {
  USHER_TRY_LET(showing, find_showing(state, request.showing));
  out = describe_showing(state.showings[showing], now);
  return {};
}

Answered answer(const State& state, const msg::ListShowings& request, Instant now,
                msg::ShowingPage& out) {
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  USHER_TRY(check_times({request.from_at, request.to_at}));
  USHER_TRY(check_title(request.title));
  out = {};
  PageBudget budget(request.limit);
  const std::string title = folded(request.title);
  const auto first = std::max(SchedulePosition(cursor.starts_at, cursor.showing),
                              SchedulePosition(instant_from_ms(request.from_at), ""));
  const Instant to = given_time(request.to_at).value_or(Instant::max());
  auto candidates =
      state.showings.index().find({request.venue, request.room, title, request.no_slots}, first);
  while (const StoredShowing* candidate = candidates.take()) {
    const StoredShowing& showing = *candidate;
    if (showing.details.starts_at >= to) break;
    if (budget.is_spent()) {
      out.next =
          format_cursor({.starts_at = showing.details.starts_at, .showing = showing.details.name});
      break;
    }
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

}  // namespace usher::engine
