// CancelShowing and ArchiveShowing, and the refusals that follow from them.

#include "engine/closing/closing.hpp"
#include "engine/orders/claims.hpp"

namespace usher::engine {

ShowingHandle archive_of(const State& state, const StoredOrder& order) {
  if (is_abandoned(order.state)) return {};
  ShowingHandle last;
  Sequence latest = 0;
  for (const Part& part : order.parts) {
    const Sequence frozen_by = state.showings[part.showing].closure.frozen_by;
    if (frozen_by == 0) return {};
    if (frozen_by < latest) continue;
    latest = frozen_by;
    last = part.showing;
  }
  return last;
}

Checked<void> check_not_cancelled(const State& state, const StoredOrder& order) {
  for (const Part& part : order.parts) {
    const StoredShowing& showing = state.showings[part.showing];
    if (showing.closure.is_cancelled()) return refuse_closed(showing);
  }
  return {};
}

Refused refuse_closed(const StoredShowing& showing) {
  return refuse_in(showing, Status::not_on_sale,
                   fmt::format("{} is {}", showing.details.name.view(),
                               showing.closure.is_cancelled() ? "cancelled" : "archived"));
}

Checked<void> check_not_frozen(const State& state, const StoredOrder& order) {
  if (!archive_of(state, order)) return {};
  return refuse(Status::wrong_state, fmt::format("order {} is being archived, so it cannot change",
                                                 to_string(order.id.uuid)));
}

Checked<ShowingHandle> find_unfrozen_showing(const State& state, std::string_view name) {
  auto handle = find_showing(state, name);
  if (!handle || !state.showings[*handle].closure.is_frozen()) return handle;
  return refuse(Status::wrong_state,
                fmt::format("{} is archived: `usher report` still has its sales", name));
}

void describe_closure(const Closure& closure, msg::Showing& out) {
  out.cancelled_at = to_ms(closure.cancelled_at);
  out.wound_up_at = to_ms(closure.wound_up_at);
  out.archived_at = to_ms(closure.filed_at);
  if (!closure.is_filed()) return;
  out.archive = closure.frozen_by;
  out.counts.reset();
  out.priced_seats = 0;
}

Verdict decide(const State& state, const msg::CancelShowing& request, const Context& context) {
  const ShowingHandle known = state.showings.find(request.showing);
  if (known && state.showings[known].closure.is_cancelled()) return Unchanged{};
  USHER_TRY(find_unfrozen_showing(state, request.showing));
  return ShowingCancelled{Name(request.showing), Name(context.caller)};
}

Verdict decide(const State& state, const msg::ArchiveShowing& request, const Context& context) {
  const auto handle = find_showing(state, request.showing);
  USHER_TRY(handle);
  const StoredShowing& showing = state.showings[*handle];
  if (showing.closure.is_frozen()) return Unchanged{};
  const auto not_yet = [&](std::string_view why) {
    return refuse(Status::wrong_state,
                  fmt::format("{} cannot be archived yet: {}", request.showing, why));
  };
  if (showing.closure.is_winding_up()) return not_yet("its orders are still being wound up");
  if (!showing.closure.is_cancelled() && context.now < showing.details.ends_at) {
    return not_yet("it is not cancelled, and ends at " + format_instant(showing.details.ends_at));
  }
  if (showing.stock.counts().locked > 0) return not_yet("unpaid orders still hold places in it");
  if (showing.had_visits) {
    if (Obstacle first = reclaim_orders(state, *handle, context.now)) return *std::move(first);
  }
  return ShowingFrozen{showing.details.name, Name(context.caller)};
}

Answered answer(const State& state, const msg::CancelShowing& request, Instant now,
                msg::Showing& out) {
  return answer(state, msg::GetShowing{request.showing}, now, out);
}

Answered answer(const State& state, const msg::ArchiveShowing& request, Instant now,
                msg::Showing& out) {
  return answer(state, msg::GetShowing{request.showing}, now, out);
}

}  // namespace usher::engine
