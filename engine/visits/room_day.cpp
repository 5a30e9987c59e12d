#include <algorithm>

#include "engine/requests/operations.hpp"
#include "engine/requests/validation.hpp"
#include "engine/showings/sale_window.hpp"

namespace usher::engine {

Answered answer(const State& state, const msg::GetRoomDay& request, Instant now,
                msg::RoomDay& out) {
  constexpr std::size_t kMostBytes = 1 << 20;
  constexpr std::size_t kBytesPerSlot = 200;
  const std::string prefix = request.room + "/" + request.date + "/";
  if (request.room.empty() || request.date.empty() || !is_name(prefix)) {
    return invalid(name_rule("a room and a date together"));
  }
  out = {.room = request.room, .date = request.date};
  std::size_t bytes = 0;
  const auto& showings = state.showings.by_name();
  for (auto entry = showings.lower_bound(Name(prefix));
       entry != showings.end() && entry->first.view().starts_with(prefix); ++entry) {
    const StoredShowing& showing = state.showings[entry->second];
    const ShowingDetails& details = showing.details;
    bytes += kBytesPerSlot + showing.stock.states().size();
    if (bytes > kMostBytes) {
      return over_limit("room_day_bytes", kMostBytes,
                        "the day is too large for one reply: ask for each slot's seat map");
    }
    if (out.slots.empty()) out.zone = details.zone;
    msg::Slot& slot = out.slots.emplace_back();
    slot = {.showing = std::string(details.name),
            .state = sale_state(showing, now),
            .plan_id = static_cast<std::uint32_t>(details.plan_id),
            .starts_at = to_ms(details.starts_at),
            .ends_at = to_ms(details.ends_at)};
    if (showing.closure.is_frozen()) continue;
    slot.states = showing.stock.states();
    slot.counts = showing.stock.counts();
  }
  if (out.slots.empty()) {
    return refuse(Status::unknown_showing,
                  fmt::format("{} has no slots on {}", request.room, request.date));
  }
  std::ranges::sort(out.slots, {},
                    [](const msg::Slot& slot) { return std::tie(slot.starts_at, slot.showing); });
  return {};
}

}  // namespace usher::engine
