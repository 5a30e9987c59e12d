// The settings that get a warning.

#include "tests/model/rules/rules.hpp"

namespace usher::model {

std::vector<std::string> warnings_of(const World& world, const Showing& showing,
                                     const std::vector<msg::Setting>& asked, bool with_currency) {
  const auto names = [&](std::string_view key) {
    return find_by(asked, key, &msg::Setting::key) != nullptr;
  };
  // The crowd uses no other unknown code.
  const std::string& currency = showing.details.currency;
  const bool has_price = std::ranges::any_of(showing.details.prices, &msg::Price::amount);
  std::size_t count = with_currency && (currency == "RMB" || (currency == "XXX" && has_price));
  for (const char* key : {"lock_time", "pay_time"}) {
    count += (names(key) || names("max_lock_time")) &&
             showing.duration(key) > showing.duration("max_lock_time");
  }
  const std::uint32_t per_order = showing.number("seats_per_order");
  for (const auto& [key, holder] : kHolders) {
    if (!showing.has(key)) continue;
    count += showing.setting(key).ends_with('%')
                 ? names(key) && world.capacity_of(showing) * showing.number(key) < per_order * 100
                 : names("seats_per_order") && showing.number(key) < per_order;
  }
  for (const auto& [key, needed] : {std::pair{"abandon_pause", "abandon_limit"},
                                    {"no_show_pause", "no_show_limit"},
                                    {"admit_time", "admit_per_second"}}) {
    count += names(key) && showing.has(key) && !showing.has(needed);
  }
  count += names("limit_scope") && showing.setting("limit_scope") == "group" &&
           showing.details.group.empty();
  if (!takes_check_in({&showing})) {
    count += names("away_time") && showing.has("away_time");
    count += names("check_in_by") && showing.setting("check_in_by") == "door";
  }
  return std::vector<std::string>(count);
}

}  // namespace usher::model
