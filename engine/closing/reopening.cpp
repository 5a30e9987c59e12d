#include "engine/closing/reopening.hpp"

#include "engine/closing/closing.hpp"
#include "engine/showings/showing_fields.hpp"

namespace usher::engine {

Verdict decide(const State& state, const msg::ReopenShowing& request, const Context& context) {
  const auto handle = find_unfrozen_showing(state, request.showing);
  USHER_TRY(handle);
  const StoredShowing& showing = state.showings[*handle];
  if (!showing.closure.is_cancelled()) return Unchanged{};
  if (showing.closure.is_winding_up()) {
    return refuse_busy(fmt::format("{} is still giving its orders back", request.showing),
                       Duration(100));
  }
  USHER_TRY(check_hall_use(state, showing.details, showing.policy));
  return ShowingReopened{showing.details.name, Name(context.caller)};
}

Answered answer(const State& state, const msg::ReopenShowing& request, Instant now,
                msg::Showing& out) {
  return answer(state, msg::GetShowing{request.showing}, now, out);
}

Result<void> apply(State& state, Stamp /*stamp*/, const ShowingReopened& decision) {
  const ShowingHandle handle = state.showings.find(decision.showing);
  if (!handle) return Error{"the showing to reopen does not exist"};
  StoredShowing& showing = state.showings[handle];
  if (showing.closure.wound_up_at == Instant() || showing.closure.is_frozen()) {
    return Error{"the showing to reopen is not wound up, or is archived"};
  }
  showing.closure = {};
  state.showings.schedule_allocation_ends(showing);
  return state.showings.take_hall(showing);
}

}  // namespace usher::engine
