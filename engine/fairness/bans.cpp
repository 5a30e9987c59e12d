#include "engine/fairness/bans.hpp"

#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"
#include "engine/requests/validation.hpp"
#include "engine/showings/showing_fields.hpp"
#include "engine/state.hpp"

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

msg::Ban describe_ban(const BanAdded& ban) {
  msg::Ban out{.until_at = to_ms(ban.until.value_or(Instant())),
               .reason = ban.reason,
               .by = std::string(ban.by)};
  (ban.target.is_device ? out.device : out.buyer) = ban.target.name;
  return out;
}

}  // namespace

const BanAdded* Bans::find(const BanTarget& target, Instant now) const {
  const auto found = all_.find(target);
  return found != all_.end() && found->second.holds_at(now) ? &found->second : nullptr;
}

const BanAdded* Bans::find(KeyedHash device, Instant now) const {
  const auto found = devices_.find(device);
  return found == devices_.end() ? nullptr : find(found->second, now);
}

void Bans::put(const BanAdded& ban) {
  erase(ban.target);
  all_[ban.target] = ban;
  if (ban.device != KeyedHash::none) devices_[ban.device] = ban.target;
  if (ban.until) ends_.emplace(*ban.until, ban.target);
}

void Bans::erase(const BanTarget& target) {
  const auto node = all_.extract(target);
  if (node.empty()) return;
  const BanAdded& ban = node.mapped();
  devices_.erase(ban.device);
  if (ban.until) ends_.erase({*ban.until, ban.target});
}

void Bans::tidy(Instant now) {
  for (int left = 2; left > 0 && !ends_.empty() && ends_.begin()->first <= now; --left) {
    erase(BanTarget(ends_.begin()->second));
  }
}

Result<void> apply(State& state, Stamp stamp, const BanAdded& decision) {
  state.bans.tidy(stamp.at);
  state.bans.put(decision);
  return {};
}

std::optional<msg::Event> event_of(const BanAdded& added) {
  return msg::Event{.type = EventType::ban_added, .ban = describe_ban(added)};
}

Result<void> apply(State& state, Stamp /*stamp*/, const BanLifted& decision) {
  state.bans.erase(decision.target);
  if (!decision.target.is_device) state.strikes.erase(decision.target.name);
  return {};
}

std::optional<msg::Event> event_of(const BanLifted& lifted) {
  return msg::Event{.type = EventType::ban_lifted,
                    .ban = describe_ban({.target = lifted.target, .by = lifted.by})};
}

Checked<void> check_not_banned(const State& state, std::string_view buyer, KeyedHash device,
                               Instant now) {
  if (state.bans.all().empty()) return {};
  const BanAdded* ban = state.bans.find({.name = Name(buyer)}, now);
  if (ban == nullptr) ban = state.bans.find(device, now);
  if (ban == nullptr) return {};
  return Refused{Status::banned,
                 {.message = fmt::format("this {} is on the block list",
                                         ban->target.is_device ? "device" : "buyer"),
                  .limit = "ban",
                  .retry_after_ms = (ban->until.value_or(now) - now).count()}};
}

Verdict decide(const State& state, const msg::AddBan& request, const Context& context) {
  USHER_TRY_LET(target, target_of(request));
  USHER_TRY(check_times({request.until_at}));
  if (!is_label(request.reason, kMaxReasonBytes)) {
    return invalid(fmt::format("a ban's reason is at most {} bytes without control characters",
                               kMaxReasonBytes));
  }
  BanAdded ban{.target = target,
               .until = given_time(request.until_at),
               .reason = request.reason,
               .by = Name(context.caller)};
  if (!ban.holds_at(context.now)) return invalid("a ban must end in the future");
  const BanAdded* known = state.bans.find(target, context.now);
  if (known != nullptr && known->until == ban.until && known->reason == ban.reason) {
    return Unchanged{};
  }
  if (target.is_device)
    ban.device = keyed_hash(*state.secret, KeyedHashKind::device, request.device);
  return ban;
}

Verdict decide(const State& state, const msg::LiftBan& request, const Context& context) {
  USHER_TRY_LET(target, target_of(request));
  const bool has_strikes = state.strikes.has_any(request.buyer, state.clock.steady(context.now));
  // A ban that has run out would hold again if the clock went back.
  if (!has_strikes && !state.bans.all().contains(target)) return Unchanged{};
  return BanLifted{target, Name(context.caller)};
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
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  out = {};
  PageBudget budget(request.limit);
  const auto& bans = state.bans.all();
  auto entry = bans.lower_bound({cursor.sequence != 0, cursor.showing});
  for (; entry != bans.end() && !budget.is_spent(); ++entry) {
    if (!entry->second.holds_at(now)) {
      budget.skip();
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
