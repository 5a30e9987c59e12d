#include <fmt/format.h>

#include "tests/model/crowd/crowd.hpp"

namespace usher::model {

bool Crowd::maybe_set(std::vector<msg::Setting>& settings, std::uint64_t rarity, const char* key,
                      std::initializer_list<const char*> values) {
  const bool sets = one_in(rarity);
  if (sets) settings.push_back({key, any_of(values)});
  return sets;
}

std::string Crowd::some_showing() {
  if (world_->showings.empty() || one_in(100)) return "nowhere";
  const std::size_t count = world_->showings.size();
  if (one_in(12)) return world_->showings[random_.below(count)].details.name;
  // The latest ones, since old ones stop selling.
  const Showing* showing = nullptr;
  for (int tries = 0; showing == nullptr || (tries < 3 && showing->has_closed(now_)); ++tries) {
    showing = &world_->showings[count - 1 - random_.below(std::min(count, kSlotsInRun))];
  }
  return showing->details.name;
}

msg::Operation Crowd::import_plan() {
  msg::ImportPlan plan{.name = any_of({"studio", "hall"})};
  // Now and then a plan is large enough to span several small frames of the journal.
  const std::uint32_t rows = one_in(8) ? 12 : 1 + up_to(2);
  const std::uint32_t width = 2 + up_to(4);
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t number = 0; number < width; ++number) {
      plan.seats.push_back({.id = fmt::format("{}-{}", row, number),
                            .row = std::to_string(row),
                            .number = std::to_string(number),
                            .category = row == 0 ? "front" : "",
                            .x = static_cast<float>(number),
                            .y = static_cast<float>(row),
                            .joins_next = number + 1 < width && !one_in(5)});
    }
  }
  for (std::size_t at = 0; at < plan.seats.size(); ++at) {
    if (one_in(12)) {
      plan.seats[at].kind = msg::SeatKind::accessible;
    } else if (plan.seats[at].joins_next && one_in(12)) {
      plan.seats[at].kind = plan.seats[at + 1].kind = msg::SeatKind::couple;
      ++at;
    }
  }
  plan.areas.push_back({.name = "floor", .capacity = 1 + up_to(7)});
  if (one_in(2))
    plan.areas.push_back({.name = "pit", .category = "front", .capacity = 1 + up_to(2)});
  return plan;
}

msg::Operation Crowd::add_showing() {
  if (theme_ == Theme::rooms) return add_slots();
  if (theme_ == Theme::cinema) return add_screening();
  if (is_at_box_office() && !one_in(5)) return add_games();
  msg::AddShowing showing{
      .name = fmt::format("show-{}", world_->showings.size() - (one_in(10) ? 1 : 0)),
      .plan = one_in(30) ? "tent" : any_of(world_->plans).name,
      .starts_at = now_ + kHour * (1 + up_to(100)),
      .venue = one_in(10) ? "annex" : "",
      .group = any_of({"tour", "tour", "tour", "festival", ""}),
      .currency = one_in(10) ? any_of({"JPY", "RMB"}) : "EUR",
      .settings = launch_settings(theme_ == Theme::launch ? 1 : 8),
      .stages = some_stages(),
      .details = some_details()};
  if (!one_in(5)) showing.prices = {{"", 1000}, {one_in(30) ? "gold" : "front", 2500}};
  if (one_in(theme_ == Theme::launch ? 2 : 8)) showing.opens_at = now_ + up_to(20'000);
  if (one_in(8)) showing.closes_at = now_ + 1 + up_to(kHour);
  if (one_in(8)) showing.closes_at = showing.starts_at + kHour * up_to(3);
  showing.strict = one_in(20);
  const auto mostly_set = [&](const char* key, std::initializer_list<const char*> values) {
    if (!one_in(3)) showing.settings.push_back({key, any_of(values)});
  };
  mostly_set("lock_time", {"300ms", "5s", "90s", "25m"});
  mostly_set("pay_time", {"1s", "40s", "10m"});
  mostly_set("max_lock_time", {"8s", "2m", "1h"});
  mostly_set("late_payment", {"retake", "retake", "refund"});
  mostly_set("seats_per_order", {"2", "4", "6"});
  mostly_set("seats_per_buyer", {"3", "5", "25%", "none"});
  maybe_set(showing.settings, 5, "turnaround", {"0s", "20m", "12h"});
  mostly_set("entry_before", {"none", "none", "3d"});
  maybe_set(showing.settings, 5, "remind_before", {"1s", "none"});
  maybe_set(showing.settings, 10, "cancel_before", {"2d"});
  maybe_set(showing.settings, 20, "overlap", {"refuse"});
  add_selling_settings(showing.settings, 4);
  if (one_in(4)) add_tariff(showing);
  return showing;
}

msg::Operation Crowd::ask_about_catalogue() {
  if (one_in(2)) return msg::GetSeatMap{some_showing()};
  if (one_in(3)) return msg::GetShowing{some_showing()};
  if (one_in(2)) return msg::ListShowings{.limit = up_to(3)};
  if (one_in(4)) return msg::ListPlans{.limit = up_to(2)};
  if (one_in(3)) return msg::ListHalls{.limit = up_to(2)};
  return msg::GetPlan{.name = any_of({"studio", "hall"}), .plan_id = up_to(3)};
}

}  // namespace usher::model
