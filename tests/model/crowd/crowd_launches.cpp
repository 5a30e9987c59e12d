// Waiting rooms, limits and bans.

#include <fmt/format.h>

#include "tests/model/crowd/crowd.hpp"

namespace usher::model {

std::string Crowd::some_device() { return any_of({"", "phone", "phone", "tablet"}); }

std::vector<msg::Setting> Crowd::launch_settings(std::uint64_t rarity) {
  std::vector<msg::Setting> settings;
  maybe_set(settings, 2 * rarity, "seats_per_device", {"2", "4", "30%", "none"});
  maybe_set(settings, 3 * rarity, "seats_per_identity", {"2", "4", "25%"});
  maybe_set(settings, 3 * rarity, "seats_per_address", {"3", "5", "40%"});
  maybe_set(settings, rarity, "limit_scope", {"group", "group", "showing"});
  maybe_set(settings, 3 * rarity, "locks_per_second", {"1", "1", "3"});
  if (maybe_set(settings, 3 * rarity, "abandon_limit", {"1", "2", "3"})) {
    settings.push_back({"abandon_pause", any_of({"2s", "20s", "10m"})});
  }
  maybe_set(settings, 2 * rarity, "admit_per_second", {"1", "1", "2", "7", "40", "none"});
  maybe_set(settings, rarity, "admit_time", {"2s", "30s", "5m", "2h"});
  return settings;
}

// Buyers who only ever queue make the lines long enough to be shuffled and paced.
std::string Crowd::some_queuer() {
  return one_in(2) ? some_buyer() : fmt::format("fan-{}", up_to(9));
}

std::string Crowd::some_showing_with_a_queue() {
  std::string name = some_showing();
  for (int tries = 0; tries < 2; ++tries) {
    const Showing* showing = world_->showing(name);
    if (showing != nullptr && showing->has("admit_per_second")) break;
    name = some_showing();
  }
  return name;
}

msg::Operation Crowd::join_queue() {
  const std::string showing = some_showing_with_a_queue();
  for (std::uint32_t more = one_in(4) ? up_to(5) : 0; more > 0; --more) {
    planned_.emplace_back(msg::JoinQueue{showing, some_queuer()});
  }
  return msg::JoinQueue{showing, some_buyer()};
}

msg::Operation Crowd::ask_about_queues() {
  if (one_in(3)) return msg::GetQueue{some_showing_with_a_queue()};
  return msg::GetQueuePlace{some_showing_with_a_queue(), some_queuer()};
}

msg::Operation Crowd::change_bans() {
  if (one_in(5)) return msg::ListBans{.limit = up_to(2)};
  msg::AddBan ban{.until_at = one_in(4) ? 0 : now_ - 500 + up_to(20'000),
                  .reason = any_of({"", "resale"})};
  if (one_in(2)) {
    ban.buyer = some_buyer();
  } else {
    ban.device = some_device();
  }
  if (one_in(30)) ban.device = "phone";
  if (one_in(4)) return msg::LiftBan{ban.buyer, ban.device};
  if (world_->bans.empty() || one_in(2)) return ban;
  const msg::Ban lifted = any_of(world_->bans);
  return msg::LiftBan{lifted.buyer, lifted.device};
}

}  // namespace usher::model
