#include "engine/showings/showing.hpp"

#include <algorithm>

#include "engine/state.hpp"

namespace usher::engine {

Result<void> Showings::add(const Plans& plans, const ShowingAdded& added, Sequence map_version) {
  const ShowingDetails& details = added.showing;
  const Plan* plan = plans.find(details.plan_id);
  if (plan == nullptr) return Error{"a showing's plan does not exist"};
  if (find(details.name)) return Error{"a showing's name is already in use"};
  if (details.prices.size() != plan->layout().categories.size() ||
      !std::ranges::all_of(details.prices, is_payable)) {
    return Error{"a showing's prices do not fit its plan"};
  }
  const auto policy = policy_from(added.policy);
  USHER_TRY(policy);
  schedule_[{details.starts_at, details.name}] =
      table_.insert({details, plan, *policy, added.fingerprint, Stock(*plan, map_version)});
  return {};
}

Result<void> apply(State& state, Stamp stamp, const ShowingAdded& decision) {
  return state.showings.add(state.plans, decision, stamp.sequence);
}

}  // namespace usher::engine
