// Which routes share their replies, and how each tells that a reply still holds.

#include <map>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "base/plan_limits.hpp"
#include "web/routes/routes.hpp"
#include "web/routes/shared_replies.hpp"

namespace usher::web {
namespace {

using Stamped = Result<ReplyStamp, client::Failure>;

Stamped stamp_in_stores(Call& call, std::string version) {
  USHER_TRY_LET(stores, call.engine.stores());
  for (const Uuid& store : stores) version += to_string(store);
  return ReplyStamp{std::move(version)};
}

Stamped stamp_plan(Call& call) {
  const api::Input input = call.input();
  // A page past the last seat has only the plan's head.
  USHER_TRY_LET(plan, call.engine.call(msg::GetPlan{.name = input.text("name"),
                                                    .plan_id = input.count("plan_id"),
                                                    .first_seat = kMaxPlanSeats}));
  return stamp_in_stores(call, fmt::format("{} ", plan.plan_id));
}

Stamped stamp_map(Call& call) {
  const api::Input input = call.input();
  USHER_TRY_LET(map, call.engine.call(msg::GetSeatMap{.showing = input.text("showing"),
                                                      .allocation = input.text("allocation")}));
  return stamp_in_stores(call, fmt::format("{} {} ", map.plan_id, map.version));
}

// A listing changes with every sale, and with the clock.
Stamped stamp_listing(Call& /*call*/) { return ReplyStamp{}; }

}  // namespace

void share_replies(std::vector<HttpRoute>& routes) {
  namespace known = api::endpoints;
  const std::map<std::string_view, Stamped (*)(Call&)> stamps{
      {known::kGetPlan.id, stamp_plan},      {known::kGetLayout.id, stamp_plan},
      {known::kGetSeatMap.id, stamp_map},    {known::kPackedMap.id, stamp_map},
      {known::kListRooms.id, stamp_listing}, {known::kListShowings.id, stamp_listing},
      {known::kListVenues.id, stamp_listing}};
  const auto replies = std::make_shared<SharedReplies>();
  for (HttpRoute& route : routes) {
    const auto found = stamps.find(route.id);
    if (found == stamps.end()) continue;
    route.runs_on = RunsOn::fiber;
    route.handler = [replies, id = route.id, stamp_of = found->second,
                     make = std::move(route.handler)](Call& call) -> HttpReply {
      const Stamped stamp = stamp_of(call);
      // The handler gives a refusal with its facts.
      if (!stamp) return is_unjudged(stamp.error()) ? stamp.error() : call.run_on_worker(make);
      // A stamp shows that the caller's token may see the thing. A listing has none to show that.
      if (stamp->version.empty() && call.caller.is_staff()) return call.run_on_worker(make);
      return replies->get(std::string(id) + call.arguments.key(), *stamp, call, make);
    };
  }
}

}  // namespace usher::web
