#include "engine/showings/sale_window.hpp"

#include "engine/requests/validation.hpp"

namespace usher::engine {

Checked<Pool> find_pool(const StoredShowing& showing, std::string_view allocation) {
  if (allocation.empty()) return Pool::everyone;
  if (!is_name(allocation)) return invalid(name_rule("an allocation's name"));
  if (const auto pool = showing.stock.find_allocation(allocation)) return *pool;
  return refuse_in(showing, Status::unknown_allocation,
                   fmt::format("{} has no allocation {}", showing.details.name.view(), allocation));
}

Instant first_opening_of(const StoredShowing& showing, Pool pool) {
  Instant first = opening_of(showing, pool, 0);
  for (std::size_t category = 1; category < showing.details.stages.size(); ++category) {
    first = std::min(first, opening_of(showing, pool, category));
  }
  return first;
}

Checked<void> check_on_sale(const StoredShowing& showing, Pool pool, Instant opens_at,
                            Instant now) {
  const Instant closes_at = closing_of(showing, pool);
  if (now >= opens_at && now < closes_at && !showing.details.paused) return {};
  const auto refusal = [&](const std::string& why) {
    const std::string_view part = pool != Pool::everyone ? "this allocation in "
                                  : now < opens_at && opens_at != showing.details.opens_at
                                      ? "these tickets for "
                                      : "";
    return refuse_in(showing, Status::not_on_sale,
                     fmt::format("the sale of {}{} {}", part, showing.details.name.view(), why));
  };
  if (now >= closes_at) return refusal("closed at " + format_instant(closes_at));
  if (showing.details.paused) return refusal("is paused");
  Refused refused = refusal("opens at " + format_instant(opens_at));
  refused.facts->retry_after_ms = (opens_at - now).count();
  return refused;
}

msg::ShowingState sale_state(const StoredShowing& showing, Instant now) {
  using enum msg::ShowingState;
  const ShowingDetails& details = showing.details;
  if (showing.closure.is_frozen()) return showing.closure.is_archived() ? archived : archiving;
  if (showing.closure.is_cancelled()) return cancelled;
  if (now >= closing_of(showing, Pool::everyone)) return now >= details.ends_at ? ended : closed;
  if (details.paused) return paused;
  if (now < first_opening_of(showing, Pool::everyone)) return upcoming;
  return showing.stock.counts().free == 0 ? sold_out : selling;
}

std::uint32_t count_on_sale(const StoredShowing& showing, Instant now) {
  if (sale_state(showing, now) != msg::ShowingState::selling) return 0;
  const Stock& stock = showing.stock;
  const auto is_to_come = [&](std::uint16_t category) {
    return now < opening_of(showing, Pool::everyone, category);
  };
  std::uint32_t count = stock.counts().free;
  if (showing.details.stages.empty()) return count;
  for (std::size_t category = 0; category < showing.details.stages.size(); ++category) {
    if (is_to_come(category)) count -= stock.free_seats_by_category()[category];
  }
  for (std::uint32_t area = 0; area < stock.areas().size(); ++area) {
    if (is_to_come(showing.plan->category_of(Place::area(area)))) count -= stock.areas()[area].free;
  }
  return count;
}

}  // namespace usher::engine
