#include "engine/showings/moved_times.hpp"

#include "engine/showings/sale_window.hpp"
#include "engine/showings/showing_fields.hpp"

namespace usher::engine {
namespace {

// One at the end stays at the end. Any other keeps its distance from the start.
Instant moved_close(Instant closes_at, const ShowingDetails& before, const ShowingDetails& after) {
  if (closes_at >= before.ends_at) return after.ends_at;
  return closes_at + (after.starts_at - before.starts_at);
}

// A presale is timed by the public sale and not by the showing, and one that is over stays over.
bool is_presale(const StoredShowing& showing, Instant closes_at, Instant now) {
  return closes_at < closing_of(showing, Pool::everyone) &&
         (closes_at <= now || closes_at <= first_opening_of(showing, Pool::everyone));
}

Checked<void> move_allocations(const StoredShowing& showing, Instant now, ShowingUpdated& updated) {
  const ShowingDetails& after = updated.showing;
  for (const Pool pool : showing.stock.allocations()) {
    const StoredAllocation& allocation = showing.stock.allocation(pool);
    const std::optional<Instant> own = allocation.window.closes_at;
    Instant closes_at = own.value_or(after.closes_at);
    if (own && !is_presale(showing, *own, now))
      closes_at = moved_close(*own, showing.details, after);
    USHER_TRY(check_closes_by_end("an allocation", closes_at, after));
    if (closes_at < closing_of(showing, pool)) {
      USHER_TRY(check_window(first_opening_of(showing, pool), closes_at));
    }
    if (own && closes_at != *own) updated.allocation_closes.push_back({allocation.name, closes_at});
  }
  return {};
}

}  // namespace

Checked<void> change_times(const StoredShowing& showing, const msg::UpdateShowing& request,
                           Instant now, ShowingUpdated& updated) {
  const ShowingDetails& before = showing.details;
  ShowingDetails& after = updated.showing;
  USHER_TRY(check_times({request.starts_at, request.ends_at, request.opens_at, request.closes_at}));
  after.starts_at = given_time(request.starts_at).value_or(before.starts_at);
  after.ends_at =
      given_time(request.ends_at).value_or(after.starts_at + (before.ends_at - before.starts_at));
  USHER_TRY(check_times({to_ms(after.ends_at)}));
  USHER_TRY(check_length(after));
  const bool moves = after.starts_at != before.starts_at || after.ends_at != before.ends_at;
  if (moves) after.closes_at = moved_close(before.closes_at, before, after);
  after.closes_at = given_time(request.closes_at).value_or(after.closes_at);
  after.opens_at = given_time(request.opens_at).value_or(before.opens_at);
  if (moves || request.closes_at != 0) {
    USHER_TRY(check_closes_by_end("the sale", after.closes_at, after));
  }
  if (after.opens_at != before.opens_at || after.closes_at != before.closes_at) {
    USHER_TRY(check_window(after.opens_at, after.closes_at));
  }
  USHER_TRY(change_stages(*showing.plan, request.stages, after));
  if (!moves) return {};
  for (const std::optional<Instant>& stage : after.stages) {
    if (stage && after.closes_at < before.closes_at)
      USHER_TRY(check_window(*stage, after.closes_at));
  }
  return move_allocations(showing, now, updated);
}

}  // namespace usher::engine
