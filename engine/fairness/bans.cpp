#include "engine/fairness/bans.hpp"

#include "engine/state.hpp"

namespace usher::engine {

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

Result<void> apply(State& state, Stamp /*stamp*/, const BanLifted& decision) {
  state.bans.erase(decision.target);
  if (!decision.target.is_device) state.strikes.erase(decision.target.name);
  return {};
}

msg::Ban describe_ban(const BanAdded& ban) {
  msg::Ban out{.until_at = to_ms(ban.until.value_or(Instant())),
               .reason = ban.reason,
               .by = std::string(ban.by)};
  (ban.target.is_device ? out.device : out.buyer) = ban.target.name;
  return out;
}

}  // namespace usher::engine
