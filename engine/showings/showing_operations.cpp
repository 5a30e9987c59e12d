#include <algorithm>

#include "engine/fingerprint.hpp"
#include "engine/operations.hpp"
#include "engine/paging.hpp"
#include "engine/validation.hpp"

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
  if (!is_label(request.title, kMaxTitleBytes)) {
    return invalid(fmt::format("the title must be at most {} bytes without control characters",
                               kMaxTitleBytes));
  }
  if (request.starts_at == 0) return invalid("a showing needs a start time");
  if (!std::ranges::all_of(
          std::array{request.starts_at, request.ends_at, request.opens_at, request.closes_at},
          is_instant)) {
    return invalid("a showing's times must lie between the years 1970 and 9999");
  }
  return check_currency(request.currency);
}

Checked<std::vector<Amount>> prices_by_category(const Plan& plan,
                                                const std::vector<msg::Price>& prices) {
  const std::vector<std::string>& categories = plan.layout().categories;
  std::map<std::string_view, Amount> given;
  for (const msg::Price& price : prices) {
    if (!price.category.empty() &&
        std::ranges::find(categories, price.category) == categories.end()) {
      return invalid(fmt::format("plan {} has no category '{:.64}': it has {}", plan.name().view(),
                                 price.category, fmt::join(categories, ", ")));
    }
    USHER_TRY(check_amount("a price", price.amount));
    if (!given.emplace(price.category, Amount{price.amount}).second) {
      return invalid(price.category.empty()
                         ? "there are two prices without a category"
                         : fmt::format("category {} has two prices", price.category));
    }
  }
  if (given.empty()) given[""] = {};
  std::vector<Amount> amounts;
  for (const std::string& category : categories) {
    auto price = given.find(category);
    if (price == given.end()) price = given.find("");
    if (price == given.end()) {
      return invalid(fmt::format("category {} has no price: give it one, even if 0", category));
    }
    amounts.push_back(price->second);
  }
  return amounts;
}

Result<Policy> requested_policy(const msg::AddShowing& request) {
  auto policy = preset_policy(request.preset);
  USHER_TRY(policy);
  for (const msg::Setting& setting : request.settings) {
    USHER_TRY(set_policy_key(*policy, setting.key, setting.value));
  }
  return policy;
}

ShowingDetails requested_details(const msg::AddShowing& request, const Plan& plan, Instant now) {
  const auto text_or = [](const std::string& text, std::string_view otherwise) {
    return text.empty() ? otherwise : text;
  };
  const auto time_or = [](std::int64_t unix_ms, Instant otherwise) {
    return unix_ms == 0 ? otherwise : instant_from_ms(unix_ms);
  };
  const Instant starts_at = instant_from_ms(request.starts_at);
  const Instant ends_at = time_or(request.ends_at, starts_at + kDefaultShowingLength);
  const Instant closes_at = time_or(request.closes_at, ends_at);
  return {.name = Name(request.name),
          .plan_id = plan.id(),
          .title = std::string(text_or(request.title, request.name)),
          .venue = Name(text_or(request.venue, "main")),
          .hall = Name(text_or(request.hall, plan.name())),
          .group = Name(request.group),
          .zone = Name(text_or(request.zone, "UTC")),
          .starts_at = starts_at,
          .ends_at = ends_at,
          .opens_at = time_or(request.opens_at, std::min(now, closes_at)),
          .closes_at = closes_at,
          .currency = Currency(text_or(request.currency, kNoCurrency))};
}

msg::ShowingState sale_state(const Showing& showing, Instant now) {
  if (now >= showing.details.closes_at) return msg::ShowingState::ended;
  if (now < showing.details.opens_at) return msg::ShowingState::upcoming;
  return showing.stock.counts().free == 0 ? msg::ShowingState::sold_out
                                          : msg::ShowingState::selling;
}

msg::Showing describe_showing(const Showing& showing, Instant now) {
  const ShowingDetails& details = showing.details;
  msg::Showing out{.name = std::string(details.name),
                   .state = sale_state(showing, now),
                   .plan = std::string(showing.plan->name()),
                   .plan_id = static_cast<std::uint32_t>(details.plan_id),
                   .title = details.title,
                   .venue = std::string(details.venue),
                   .hall = std::string(details.hall),
                   .group = std::string(details.group),
                   .zone = std::string(details.zone),
                   .starts_at = to_ms(details.starts_at),
                   .ends_at = to_ms(details.ends_at),
                   .opens_at = to_ms(details.opens_at),
                   .closes_at = to_ms(details.closes_at),
                   .currency = std::string(details.currency),
                   .counts = showing.stock.counts()};
  for (std::size_t at = 0; at < details.prices.size(); ++at) {
    out.prices.push_back({showing.plan->layout().categories[at], details.prices[at].minor});
  }
  for (PolicySetting& setting : settings_of(showing.policy)) {
    out.policy.push_back({std::move(setting.key), std::move(setting.value)});
  }
  return out;
}

}  // namespace

Verdict decide(const State& state, const msg::AddShowing& request, const Context& context) {
  USHER_TRY(check_showing_fields(request));
  const Fingerprint fingerprint = fingerprint_of(request);
  if (const ShowingHandle existing = state.showings.find(request.name)) {
    if (state.showings[existing].fingerprint == fingerprint) return Unchanged{};
    return refuse(Status::showing_exists,
                  fmt::format("there is already a different showing named {}", request.name));
  }
  const Plan* plan = state.plans.find(request.plan);
  if (plan == nullptr) return refuse_unknown(Status::unknown_plan, "plan", request.plan);

  ShowingDetails details = requested_details(request, *plan, context.now);
  if (details.ends_at <= details.starts_at) return invalid("a showing must end after it starts");
  if (request.opens_at != 0 && details.closes_at <= details.opens_at) {
    return invalid(fmt::format("the sale must open before it closes at {}",
                               format_instant(details.closes_at)));
  }
  auto prices = prices_by_category(*plan, request.prices);
  USHER_TRY(prices);
  details.prices = *std::move(prices);
  const auto policy = requested_policy(request);
  if (!policy) return invalid(policy.error().message);
  if (!context.at_capacity.empty()) return refuse_at_capacity(context);
  return ShowingAdded{std::move(details), settings_of(*policy), fingerprint, Name(context.caller)};
}

Answered answer(const State& state, const msg::AddShowing& request, Instant now,
                msg::Showing& out) {
  out = describe_showing(state.showings[state.showings.find(request.name)], now);
  return {};
}

Answered answer(const State& state, const msg::GetShowing& request, Instant now,
                msg::Showing& out) {
  const auto showing = find_showing(state, request.name);
  USHER_TRY(showing);
  out = describe_showing(state.showings[*showing], now);
  return {};
}

Answered answer(const State& state, const msg::ListShowings& request, Instant now,
                msg::ShowingPage& out) {
  const auto cursor = parse_cursor(request.after);
  USHER_TRY(cursor);
  out = {};
  PageBudget budget(request.limit);
  const Showings::Schedule& schedule = state.showings.schedule();
  for (auto entry = schedule.lower_bound({cursor->starts_at, cursor->showing});
       entry != schedule.end(); ++entry) {
    if (budget.is_spent()) {
      out.next = format_cursor({.starts_at = entry->first.first, .showing = entry->first.second});
      break;
    }
    const Showing& showing = state.showings[entry->second];
    budget.add_result(showing.details.prices.size());
    out.showings.push_back(describe_showing(showing, now));
  }
  return {};
}

Answered answer(const State& state, const msg::GetSeatMap& request, Instant /*now*/,
                msg::SeatMap& out) {
  const auto handle = find_showing(state, request.showing);
  USHER_TRY(handle);
  const Showing& showing = state.showings[*handle];
  const Stock& stock = showing.stock;
  out.showing = request.showing;
  out.plan_id = static_cast<std::uint32_t>(showing.details.plan_id);
  out.version = stock.version();
  out.seat_count = showing.plan->seat_count();
  out.counts = stock.counts();
  out.states.clear();
  if (request.known_version != stock.version()) out.states = stock.states();
  out.areas.clear();
  for (std::size_t area = 0; area < stock.areas().size(); ++area) {
    out.areas.push_back({showing.plan->layout().areas[area].name, stock.areas()[area]});
  }
  return {};
}

}  // namespace usher::engine
