#include "tests/model/world.hpp"

#include "base/time.hpp"

namespace usher::model {

std::string Showing::setting(const std::string& key) const {
  return find_by(details.policy, key, &msg::Setting::key)->value;
}

Time Showing::duration(const std::string& key) const {
  return parse_duration(setting(key))->count();
}

std::int64_t Showing::price(const std::string& category) const {
  return find_by(details.prices, category_or_standard(category), &msg::Price::category)->amount;
}

std::optional<std::string> Showing::keeper_of(std::uint32_t seat) const {
  return kept.contains(seat) ? std::optional(kept.at(seat)) : std::nullopt;
}

bool Showing::offers(std::uint32_t seat, const std::string& allocation) const {
  return allocation.empty() ? !kept.contains(seat) : keeper_of(seat) == allocation;
}

Window Showing::window_of(const std::string& allocation) const {
  const Window given = allocations.at(allocation);
  return {given.opens_at, given.closes_at != 0 ? given.closes_at : details.closes_at};
}

Time Showing::opening_of(const std::string& category) const {
  const msg::Stage* stage =
      find_by(details.stages, category_or_standard(category), &msg::Stage::category);
  return stage != nullptr ? stage->opens_at : details.opens_at;
}

std::uint32_t Showing::capacity_of(const msg::Area& area) const {
  return capacities.contains(area.name) ? capacities.at(area.name) : area.capacity;
}

std::int64_t Order::total() const {
  std::int64_t sum = 0;
  for (const Ticket& ticket : tickets) sum += ticket.price;
  for (const msg::Adjustment& adjustment : adjustments) sum += adjustment.amount;
  for (const msg::Adjustment& adjustment : checkout_adjustments) sum += adjustment.amount;
  return sum;
}

std::uint32_t World::latest_plan_id(const std::string& name) const {
  auto id = static_cast<std::uint32_t>(plans.size());
  while (id > 0 && plans[id - 1].name != name) --id;
  return id;
}

std::uint32_t World::capacity_of(const Showing& of) const {
  auto capacity = static_cast<std::uint32_t>(plan_of(of).seats.size());
  for (const msg::Area& area : plan_of(of).areas) capacity += of.capacity_of(area);
  return capacity;
}

std::uint32_t World::holders_of(const Place& place, Time now) const {
  return count_tickets([&](const Order& holder, const Place& held) {
    return holder.holds_at(now) && held == place;
  });
}

std::int64_t World::refunded(const std::string& reference) const {
  std::int64_t sum = 0;
  for (const Refund& each : refunds) {
    if (each.details.payment == reference) sum += each.details.amount;
  }
  return sum;
}

std::vector<std::string> categories_of(const msg::ImportPlan& plan) {
  std::vector<std::string> categories;
  const auto add = [&](const std::string& category) {
    const std::string name = category_or_standard(category);
    if (std::ranges::count(categories, name) == 0) categories.push_back(name);
  };
  for (const msg::Seat& seat : plan.seats) add(seat.category);
  for (const msg::Area& area : plan.areas) add(area.category);
  return categories;
}

}  // namespace usher::model
