#include "api/slots/day_openings.hpp"

#include <map>
#include <set>

#include "api/requests.hpp"
#include "api/slots/slot_times.hpp"

namespace usher::api {

Result<void, Problem> open_days_together(client::Client& client, const std::string& room,
                                         Date first, Date last, Duration ahead) {
  auto found = find_slots(client, room, first, last);
  USHER_TRY(found);
  std::erase_if(found->slots, [](const msg::Slot& slot) {
    return !is_changeable(slot) || !parse_slot_name(slot.showing);
  });
  // By date: when the day would open if each of its slots were the first.
  std::map<std::string_view, std::set<std::int64_t>> openings;
  for (const msg::Slot& slot : found->slots) {
    openings[parse_slot_name(slot.showing)->date].insert(
        to_ms(earlier_on_clocks(instant_from_ms(slot.starts_at), ahead, found->zone)));
  }
  const auto slots = get_showings(client, names_of(found->slots));
  USHER_TRY(slots);
  const auto now = server_now(client);
  USHER_TRY(now);
  std::vector<msg::Operation> updates;
  for (const msg::Showing& slot : *slots) {
    const std::set<std::int64_t>& day = openings.at(parse_slot_name(slot.name)->date);
    if (slot.opens_at > std::max(*day.begin(), to_ms(*now)) && day.contains(slot.opens_at)) {
      updates.emplace_back(msg::UpdateShowing{.showing = slot.name, .opens_at = *day.begin()});
    }
  }
  for (const auto& outcome : client.call_all(std::move(updates))) USHER_TRY(outcome);
  return {};
}

}  // namespace usher::api
