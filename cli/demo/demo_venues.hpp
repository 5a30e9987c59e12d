// The demo's cinema and study room, each with some seats already taken.
#pragma once

#include <string>

#include "api/catalogue.hpp"
#include "base/time.hpp"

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

// Both need an admin's client.
Result<void, api::Problem> open_demo_cinema(client::Client& engine, const DemoCalendar& calendar);
Result<void, api::Problem> open_demo_library(client::Client& engine, const DemoCalendar& calendar);

}  // namespace usher::cli
