// The demo's venues: a cinema and a study room that are in use, and a stadium, which is a
// horseshoe of three tiers around a pitch. Any thread may call these, with a client of its own.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "api/catalogue.hpp"
#include "base/time.hpp"
#include "schemas/messages.hpp"

namespace usher::cli {

// The machine's time zone and the present, which the demo's programme is made around.
struct DemoCalendar {
  // UTC, if the machine's zone has no name that can be found.
  static DemoCalendar of_this_machine();

  // Like "2027-01-15".
  std::string date_in(int days) const;
  // `time` is like "19:30".
  Result<Instant> at(int days, std::string_view time) const;

  std::string zone;
  Instant now;
};

// Stores a text grid as a plan whose best seats are in its middle.
Result<msg::ImportPlan, api::Problem> import_demo_grid(client::Client& engine, std::string name,
                                                       std::string_view grid);

// The orders among the outcomes. Seats are picked at random, so one that is taken is no failure.
Result<std::vector<msg::Order>, api::Problem> take_demo_seats(client::Client& engine,
                                                              std::vector<msg::Operation> requests);

// Both need an admin's client.
Result<void, api::Problem> open_demo_cinema(client::Client& engine, const DemoCalendar& calendar);
Result<void, api::Problem> open_demo_library(client::Client& engine, const DemoCalendar& calendar);

// 100,000 seats, and standing room on the pitch.
msg::ImportPlan stadium_plan();

// Nights count from 1, and `first_starts_at` is the start of that one.
msg::AddShowing stadium_night(std::uint32_t night, Instant first_starts_at,
                              const std::string& zone);

// What a crowd must ask for, so that no place is left over.
std::vector<msg::Item> stadium_wishes();

}  // namespace usher::cli
