// Events about plans, showings, the block list and waiting rooms.

#include "engine/events/publish.hpp"

namespace usher::engine {
namespace {

msg::EventShowing event_showing(const ShowingDetails& details,
                                const std::vector<PolicySetting>& policy) {
  msg::EventShowing showing{.name = std::string(details.name),
                            .plan_id = static_cast<std::uint32_t>(details.plan_id),
                            .title = details.title,
                            .venue = std::string(details.venue),
                            .hall = std::string(details.hall),
                            .group = std::string(details.group),
                            .zone = std::string(details.zone),
                            .starts_at = to_ms(details.starts_at),
                            .ends_at = to_ms(details.ends_at),
                            .opens_at = to_ms(details.opens_at),
                            .closes_at = to_ms(details.closes_at),
                            .currency = std::string(details.currency)};
  for (const Amount price : details.prices) showing.prices.push_back(price.minor);
  for (const auto& [key, value] : policy) showing.policy.push_back({key, value});
  showing.paused = details.paused;
  for (const std::optional<Instant>& stage : details.stages) {
    showing.stages.push_back(to_ms(stage.value_or(details.opens_at)));
  }
  for (const auto& [key, value] : details.free_details) showing.details.push_back({key, value});
  return showing;
}

msg::Event event_of_seats(EventType type, const std::vector<SeatSelection>& moved) {
  msg::Event event{.type = type};
  for (const auto& [showing, plan_id, seats] : moved) {
    event.items.push_back({.showing = std::string(showing),
                           .plan_id = static_cast<std::uint32_t>(plan_id),
                           .quantity = static_cast<std::uint32_t>(seats.size())});
    for (const Place seat : seats) event.items.back().seats.push_back(seat.index());
  }
  return event;
}

Published closing_event(EventType type, const Name& showing) {
  return msg::Event{.type = type, .showing = msg::EventShowing{std::string(showing)}};
}

Published admission_event(const QueueName& queue, const Name& buyer, const Intake& intake) {
  return msg::Event{.type = EventType::buyer_admitted,
                    .queue = msg::EventQueue{.buyer = std::string(buyer),
                                             .showing = std::string(queue.showing),
                                             .venue = std::string(queue.venue),
                                             .group = std::string(queue.group),
                                             .expires_at = to_ms(intake.expires_at)}};
}

}  // namespace

Published publish(const PlanImported& imported) {
  const msg::EventPlan plan{.name = std::string(imported.name),
                            .plan_id = static_cast<std::uint32_t>(imported.plan_id),
                            .seat_count = static_cast<std::uint32_t>(imported.layout.seats.size())};
  return msg::Event{.type = EventType::plan_imported, .plan = plan};
}

Published publish(const ShowingAdded& added) {
  return msg::Event{.type = EventType::showing_added,
                    .showing = event_showing(added.showing, added.policy)};
}

Published publish(const ShowingUpdated& updated) {
  msg::EventShowing showing = event_showing(updated.showing, updated.policy);
  showing.changed = updated.changed;
  for (const auto& [seat, price] : updated.seat_prices) {
    const auto amount = price ? std::optional(price->minor) : std::nullopt;
    if (showing.seat_prices.empty() || showing.seat_prices.back().amount != amount) {
      showing.seat_prices.push_back({.amount = amount});
    }
    showing.seat_prices.back().seats.push_back(seat.index());
  }
  for (const auto& [area, capacity] : updated.capacities)
    showing.capacities.push_back({area.index(), capacity});
  return msg::Event{.type = EventType::showing_updated, .showing = std::move(showing)};
}

Published publish(const SeatsBlocked& blocked) {
  return event_of_seats(EventType::seats_blocked, blocked.items);
}

Published publish(const SeatsUnblocked& unblocked) {
  return event_of_seats(EventType::seats_unblocked, unblocked.items);
}

Published publish(const SeatsAllocated& allocated) {
  return event_of_seats(EventType::seats_allocated, allocated.items);
}

Published publish(const AllocationEnded& ended) {
  return event_of_seats(EventType::allocation_ended, ended.items);
}

Published publish(const ShowingCancelled& cancelled) {
  return closing_event(EventType::showing_cancelled, cancelled.showing);
}

Published publish(const ShowingWoundUp& wound_up) {
  return closing_event(EventType::showing_wound_up, wound_up.showing);
}

Published publish(const ShowingReopened& reopened) {
  return closing_event(EventType::showing_reopened, reopened.showing);
}

Published publish(const ShowingArchived& archived) {
  return closing_event(EventType::showing_archived, archived.showing);
}

Published publish(const BanAdded& added) {
  return msg::Event{.type = EventType::ban_added, .ban = describe_ban(added)};
}

Published publish(const BanLifted& lifted) {
  return msg::Event{.type = EventType::ban_lifted,
                    .ban = describe_ban({.target = lifted.target, .by = lifted.by})};
}

Published publish(const QueueJoined& joined) {
  if (!joined.intake || !joined.starts_choosing) return std::nullopt;
  return admission_event(joined.queue, joined.buyer, *joined.intake);
}

Published publish(const BuyersAdmitted& admitted) {
  if (admitted.buyer.empty()) return std::nullopt;
  return admission_event(admitted.queue, admitted.buyer, admitted.intake);
}

}  // namespace usher::engine
