#include "cli/demo/venues.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>

#include "api/plans/plan_file.hpp"
#include "api/zoned_time.hpp"
#include "base/random.hpp"

namespace usher::cli {
namespace {

// Runs of one to four slots, from those of a day that are not over.
Result<std::vector<msg::Order>, api::Problem> book_some_desks(client::Client& engine,
                                                              const DemoCalendar& calendar, int day,
                                                              std::size_t desks, Random& random) {
  USHER_TRY_LET(room, engine.call(msg::GetRoomDay{"library", calendar.date_in(day)}));
  std::erase_if(room.slots, [&](const msg::Slot& slot) {
    return instant_from_ms(slot.ends_at) < calendar.now + std::chrono::minutes(1);
  });
  std::vector<msg::Operation> bookings;
  const std::size_t wanted = room.slots.size() * (day == 0 ? 14 : 6);
  for (std::size_t reader = 0; reader < wanted; ++reader) {
    msg::Book booking{.order = random.uuid(), .buyer = fmt::format("reader-{}-{}", day, reader)};
    const auto desk = static_cast<std::uint32_t>(random.below(desks));
    const std::size_t first = random.below(room.slots.size());
    const std::size_t end = std::min<std::size_t>(first + 1 + random.below(4), room.slots.size());
    for (std::size_t slot = first; slot < end; ++slot) {
      booking.items.push_back({.showing = room.slots[slot].showing,
                               .seats = {desk},
                               .plan_id = room.slots[slot].plan_id});
    }
    bookings.emplace_back(std::move(booking));
  }
  return take_demo_seats(engine, std::move(bookings));
}

}  // namespace

DemoCalendar DemoCalendar::of_this_machine() {
  DemoCalendar calendar{"UTC", std::chrono::floor<Duration>(std::chrono::system_clock::now())};
  const char* const variable = std::getenv("TZ");
  std::error_code ignored;
  std::string configured;
  std::ifstream("/etc/timezone") >> configured;
  for (std::string name :
       {std::string(variable != nullptr ? variable : ""),
        std::filesystem::read_symlink("/etc/localtime", ignored).string(), configured}) {
    constexpr std::string_view kFolder = "zoneinfo/";
    if (const auto at = name.find(kFolder); at != std::string::npos)
      name.erase(0, at + kFolder.size());
    if (name.starts_with(':')) name.erase(0, 1);
    if (name.empty() || !api::check_zone(name)) continue;
    calendar.zone = std::move(name);
    break;
  }
  return calendar;
}

std::string DemoCalendar::date_in(int days) const {
  // Counted from noon, so that a day of 23 or 25 hours makes no difference.
  const auto today = api::parse_day(api::format_local_time(now, zone).substr(0, 10), zone);
  const Instant noon = today->starts_at + std::chrono::hours(12);
  return api::format_local_time(noon + std::chrono::days(days), zone).substr(0, 10);
}

Result<Instant> DemoCalendar::at(int days, std::string_view time) const {
  return api::parse_time(fmt::format("{}T{}", date_in(days), time), zone);
}

Result<msg::ImportPlan, api::Problem> import_demo_grid(client::Client& engine, std::string name,
                                                       std::string_view grid) {
  USHER_TRY_LET(file, api::read_plan_file(grid));
  msg::ImportPlan& plan = file.plan;
  plan.name = std::move(name);
  const auto [left, right] = std::ranges::minmax(plan.seats, {}, &msg::Seat::x);
  const auto [front, back] = std::ranges::minmax(plan.seats, {}, &msg::Seat::y);
  plan.focus = msg::Point{(left.x + right.x) / 2, (front.y + back.y) / 2};
  USHER_TRY(engine.call(plan));
  return std::move(plan);
}

Result<std::vector<msg::Order>, api::Problem> take_demo_seats(
    client::Client& engine, std::vector<msg::Operation> requests) {
  std::vector<msg::Order> orders;
  for (const auto& outcome : engine.call_all(std::move(requests))) {
    if (!outcome && outcome.error().is(msg::Status::seat_taken)) continue;
    USHER_TRY(outcome);
    if (const auto* order = std::get_if<msg::Order>(&*outcome)) orders.push_back(*order);
  }
  return orders;
}

Result<void, api::Problem> open_demo_library(client::Client& engine, const DemoCalendar& calendar) {
  std::string grid = "A: aaooo ooooo ooooo ooooo\n";
  for (const char row : std::string_view("BCDEFGHJK")) {
    grid += fmt::format("{}: ooooo ooooo ooooo ooooo\n", row);
  }
  USHER_TRY_LET(room, import_demo_grid(engine, "library", grid));

  // From eight to ten, unless that would leave a visitor with nothing to book now.
  const int hour = std::stoi(api::format_local_time(calendar.now, calendar.zone).substr(11, 2));
  const int opens = hour < 20 ? std::min(hour, 8) : 10;
  USHER_TRY(api::invoke(api::endpoints::kCreateSlots, engine,
                        {{"room", "library"},
                         {"plan", room.name},
                         {"title", "Reading Room"},
                         {"venue", "City Library"},
                         {"from", calendar.date_in(0)},
                         {"days", 7},
                         {"hours", fmt::format("{:02}:00-{:02}:00", opens, opens + 14)},
                         {"every", "1h"},
                         {"zone", calendar.zone}}));

  SeededRandom random(2);
  std::vector<msg::Operation> arrivals;
  for (int day = 0; day < 3; ++day) {
    USHER_TRY_LET(orders, book_some_desks(engine, calendar, day, room.seats.size(), random));
    for (const msg::Order& order : orders) {
      if (instant_from_ms(order.check_in_opens_at) > calendar.now) continue;
      arrivals.emplace_back(msg::CheckIn{order.order, order.buyer});
    }
  }
  USHER_TRY(take_demo_seats(engine, std::move(arrivals)));
  return {};
}

}  // namespace usher::cli
