#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"
#include "engine/requests/validation.hpp"
#include "engine/showings/showing_fields.hpp"

namespace usher::engine {
namespace {

constexpr std::size_t kMaxReasonBytes = 200;

Checked<BanTarget> target_of(const auto& request) {
  if (request.buyer.empty() == request.device.empty()) {
    return invalid("a ban names either a buyer or a device");
  }
  const bool is_device = request.buyer.empty();
  const std::string& name = is_device ? request.device : request.buyer;
  if (!is_name(name)) return invalid(name_rule(is_device ? "the device" : "the buyer"));
  return BanTarget{is_device, Name(name)};
}

}  // namespace

Verdict decide(const State& state, const msg::AddBan& request, const Context& context) {
  const auto target = target_of(request);
  USHER_TRY(target);
  USHER_TRY(check_times({request.until_at}));
  if (!is_label(request.reason, kMaxReasonBytes)) {
    return invalid(fmt::format("a ban's reason is at most {} bytes without control characters",
                               kMaxReasonBytes));
  }
  BanAdded ban{.target = *target,
               .until = given_time(request.until_at),
               .reason = request.reason,
               .by = Name(context.caller)};
  if (!ban.holds_at(context.now)) return invalid("a ban must end in the future");
  const BanAdded* known = state.bans.find(*target, context.now);
  if (known != nullptr && known->until == ban.until && known->reason == ban.reason) {
    return Unchanged{};
  }
  if (target->is_device) ban.device = mark_of(*state.secret, KeyedHashKind::device, request.device);
  return ban;
}

Verdict decide(const State& state, const msg::LiftBan& request, const Context& context) {
  const auto target = target_of(request);
  USHER_TRY(target);
  const bool has_strikes = state.strikes.has_any(request.buyer, state.clock.steady(context.now));
  // A ban that has run out would hold again if the clock went back.
  if (!has_strikes && !state.bans.all().contains(*target)) return Unchanged{};
  return BanLifted{*target, Name(context.caller)};
}

Answered answer(const State& state, const msg::AddBan& request, Instant now, msg::Ban& out) {
  out = describe_ban(*state.bans.find(*target_of(request), now));
  return {};
}

Answered answer(const State& /*state*/, const msg::LiftBan& request, Instant now, msg::Ban& out) {
  out = {.buyer = request.buyer, .device = request.device, .until_at = to_ms(now)};
  return {};
}

Answered answer(const State& state, const msg::ListBans& request, Instant now, msg::BanPage& out) {
  const auto cursor = parse_cursor(request.after);
  USHER_TRY(cursor);
  out = {};
  PageBudget budget(request.limit);
  const auto& bans = state.bans.all();
  auto entry = bans.lower_bound({cursor->sequence != 0, cursor->showing});
  for (; entry != bans.end() && !budget.is_spent(); ++entry) {
    if (!entry->second.holds_at(now)) {
      budget.pass_over();
      continue;
    }
    budget.add_result(0);
    out.bans.push_back(describe_ban(entry->second));
  }
  if (entry != bans.end()) {
    out.next = format_cursor({.showing = entry->first.name, .sequence = entry->first.is_device});
  }
  return {};
}

}  // namespace usher::engine
