#include "api/slots/create_slots.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

#include "api/selling.hpp"
#include "api/slots/room_slots.hpp"
#include "api/slots/slot_times.hpp"

namespace usher::api {
namespace {

// What all the slots share.
Result<msg::AddShowing, Problem> read_slot_pattern(const Input& input) {
  const auto text_or = [&](std::string_view name, const std::string& otherwise) {
    return input.has(name) ? input.text(name) : otherwise;
  };
  const Result<std::string> currency = read_currency(input, "");
  USHER_TRY(currency);
  msg::AddShowing pattern{.plan = input.text("plan"),
                          .zone = input.text("zone"),
                          .title = text_or("title", input.text("room")),
                          .venue = input.text("venue"),
                          .hall = text_or("hall", input.text("room")),
                          .currency = *currency,
                          .preset = text_or("preset", "study-room"),
                          .settings = read_settings(input, "settings")};
  USHER_TRY(read_prices(input, *currency, pattern.prices));
  // Slots touch one another, so a preset's pause between showings would refuse every second one.
  if (std::ranges::count(pattern.settings, "turnaround", &msg::Setting::key) == 0) {
    pattern.settings.push_back({"turnaround", "none"});
  }
  return pattern;
}

// By start, and at least one.
Result<std::vector<msg::AddShowing>, Problem> read_wanted_slots(const Input& input) {
  constexpr std::size_t kMaxSlots = 20'000;
  USHER_TRY(check_room_name(input.text("room")));
  USHER_TRY(check_zone(input.text("zone")));
  const Result<OpeningHours> hours = parse_hours(input.text("hours"), input.duration("every"));
  USHER_TRY(hours);
  const Result<Date> first = parse_date(input.text("from"));
  USHER_TRY(first);
  const auto dates = open_dates(*first, input.count("days"), input.texts("closed"));
  USHER_TRY(dates);
  const auto pattern = read_slot_pattern(input);
  USHER_TRY(pattern);
  std::vector<msg::AddShowing> wanted;
  for (const Date date : *dates) {
    const std::vector<SlotTime> day = slots_of_day(input.text("room"), date, *hours, pattern->zone);
    for (const SlotTime& time : day) {
      msg::AddShowing& slot = wanted.emplace_back(*pattern);
      slot.name = time.name;
      slot.starts_at = to_ms(time.starts_at);
      slot.ends_at = to_ms(time.ends_at);
      // A day opens as a whole, or whoever wants several slots would lose the first while waiting.
      if (input.has("ahead")) slot.opens_at = to_ms(day[0].starts_at - input.duration("ahead"));
    }
    if (wanted.size() > kMaxSlots) {
      return Error{fmt::format("that is more than {} slots: make fewer days at a time", kMaxSlots)};
    }
  }
  if (wanted.empty()) return Error{"the room is closed on every one of those days"};
  return wanted;
}

Problem refuse_slot_clash(const msg::AddShowing& wanted, const msg::Slot& other) {
  const auto local = [&](std::int64_t time_ms) {
    return format_local_time(instant_from_ms(time_ms), wanted.zone);
  };
  return client::Failure::refused(
      msg::Status::hall_clash,
      {fmt::format(
           "a slot from {} to {} would clash with {}, which runs from {} to {}; nothing was "
           "added",
           local(wanted.starts_at), local(wanted.ends_at), other.showing, local(other.starts_at),
           local(other.ends_at)),
       other.showing});
}

// Returns the names of the room's slots around the wanted ones.
Result<std::set<std::string>, Problem> check_slots_fit(client::Client& client,
                                                       const std::string& room,
                                                       const std::vector<msg::AddShowing>& wanted) {
  const std::string& zone = wanted.front().zone;
  const auto date_of = [&](const msg::AddShowing& slot) {
    return date_at(instant_from_ms(slot.starts_at), zone);
  };
  const auto present = find_slots(client, room, date_of(wanted.front()) - std::chrono::days(1),
                                  date_of(wanted.back()) + std::chrono::days(1));
  USHER_TRY(present);
  if (!present->slots.empty() && present->zone != zone) {
    return Error{fmt::format("the room {} is in {}, not in {}", room, present->zone, zone)};
  }
  const auto now = server_now(client);
  USHER_TRY(now);
  std::map<std::string_view, const msg::AddShowing*> wanted_by_name;
  for (const msg::AddShowing& slot : wanted) wanted_by_name[slot.name] = &slot;
  std::set<std::string> names;
  for (const msg::Slot& other : present->slots) names.insert(other.showing);

  for (const msg::Slot& other : present->slots) {
    const auto namesake = wanted_by_name.find(other.showing);
    if (namesake != wanted_by_name.end()) {
      const msg::AddShowing& slot = *namesake->second;
      if (slot.starts_at == other.starts_at && slot.ends_at == other.ends_at) continue;
      // It was moved since, or made with another length. Only the first takes the request again.
      const auto again = client.call(slot);
      if (!again && again.error().is(msg::Status::showing_exists)) {
        return refuse_slot_clash(slot, other);
      }
      USHER_TRY(again);
    }
    // One that was archived before its end had been cancelled.
    const bool is_called_off = other.state == msg::ShowingState::cancelled ||
                               (!is_changeable(other) && other.ends_at > to_ms(*now));
    if (is_called_off) continue;
    auto slot = std::ranges::upper_bound(wanted, other.starts_at, {}, &msg::AddShowing::ends_at);
    for (; slot != wanted.end() && slot->starts_at < other.ends_at; ++slot) {
      if (!names.contains(slot->name)) return refuse_slot_clash(*slot, other);
    }
  }
  return names;
}

}  // namespace

Response create_slots(client::Client& client, const Input& input) {
  constexpr std::size_t kSlotsAtOnce = 500;
  const auto wanted = read_wanted_slots(input);
  USHER_TRY(wanted);
  const auto present = check_slots_fit(client, input.text("room"), *wanted);
  USHER_TRY(present);

  // Those that are there are sent too, since the server then tells whether they were made alike.
  json::array showings;
  std::size_t added = 0;
  std::size_t unlike = 0;
  std::optional<client::Failure> failure;
  for (std::size_t done = 0; done < wanted->size() && !failure; done += kSlotsAtOnce) {
    const auto batch =
        std::span(*wanted).subspan(done, std::min(kSlotsAtOnce, wanted->size() - done));
    const auto outcomes = client.call_all({batch.begin(), batch.end()});
    for (std::size_t at = 0; at < batch.size(); ++at) {
      const msg::AddShowing& slot = batch[at];
      const bool is_new = outcomes[at] && !present->contains(slot.name);
      if (is_new) {
        ++added;
      } else if (!outcomes[at] && outcomes[at].error().is(msg::Status::showing_exists)) {
        ++unlike;
      } else if (!outcomes[at] && !failure) {
        failure = outcomes[at].error();
      }
      showings.push_back(
          json::object{{"name", slot.name},
                       {"starts_at", format_instant(instant_from_ms(slot.starts_at))},
                       {"ends_at", format_instant(instant_from_ms(slot.ends_at))},
                       {"added", is_new}});
    }
  }
  if (failure) {
    return added == 0 ? Problem(*failure)
                      : unfinished(fmt::format("{} slots were added", added), *failure);
  }
  json::object result{{"room", input.text("room")},
                      {"zone", input.text("zone")},
                      {"added", added},
                      {"existing", wanted->size() - added},
                      {"showings", std::move(showings)}};
  if (unlike != 0) {
    result["warnings"] = json::array{fmt::format(
        "{} existing slots were made with other settings, and keep them; see showing update",
        unlike)};
  }
  return result;
}

}  // namespace usher::api
