// One publish() for each kind of decision. A kind that lacks one does not compile.
#include "engine/events.hpp"

#include <algorithm>

#include "engine/decision.hpp"
#include "engine/encoding.hpp"

namespace usher::engine {
namespace {

using msg::EventType;
using Published = std::optional<msg::Event>;

// One item for the seats of each showing and one for each of its areas, as in an order.
std::vector<msg::EventItem> event_items(const TicketsByShowing& showings) {
  std::vector<msg::EventItem> items;
  for (const ShowingTickets& showing : showings) {
    const auto first = std::ssize(items);
    for (const auto& [place, price] : showing.tickets) {
      const auto area = place.is_seat() ? std::nullopt : std::optional(place.index());
      auto item =
          std::ranges::find(items.begin() + first, items.end(), area, &msg::EventItem::area);
      if (item == items.end()) {
        item = items.insert(item, {.showing = std::string(showing.showing),
                                   .plan_id = static_cast<std::uint32_t>(showing.plan_id),
                                   .area = area});
      }
      if (place.is_seat()) item->seats.push_back(place.index());
      item->prices.push_back(price.minor);
      ++item->quantity;
    }
  }
  return items;
}

// The tickets whose places `others` lacks, in the showings that both have.
TicketsByShowing tickets_apart(const TicketsByShowing& tickets, const TicketsByShowing& others) {
  TicketsByShowing apart;
  for (const ShowingTickets& showing : tickets) {
    const auto other = std::ranges::find(others, showing.showing, &ShowingTickets::showing);
    if (other == others.end()) continue;
    auto& left = apart.emplace_back(showing).tickets;
    for (const PricedPlace& ticket : other->tickets) {
      const auto kept = std::ranges::find(left, ticket.place, &PricedPlace::place);
      if (kept != left.end()) left.erase(kept);
    }
  }
  return apart;
}

msg::EventOrder event_order(const OrderFacts& facts, OrderState state, Instant expires_at = {},
                            const std::vector<Adjustment>& added = {}) {
  msg::EventOrder order{.order = facts.id.uuid,
                        .state = state,
                        .version = facts.version,
                        .buyer = std::string(facts.buyer),
                        .items = event_items(facts.items),
                        .total = facts.total.minor,
                        .currency = std::string(facts.currency),
                        .expires_at = to_ms(expires_at)};
  for (const auto& [label, amount] : added)
    order.added_adjustments.push_back({label, amount.minor});
  return order;
}

std::optional<msg::EventPayment> accepted_payment(const Name& payment, const OrderFacts& order) {
  if (payment.empty()) return std::nullopt;
  return msg::EventPayment{std::string(payment), order.id.uuid, order.total.minor,
                           std::string(order.currency), true};
}

msg::EventRefund event_refund(const RefundFacts& refund) {
  return {refund.id.uuid,      std::string(refund.payment),  refund.order.uuid,
          refund.amount.minor, std::string(refund.currency), refund.reason};
}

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
    showing.categories_open_at.push_back(to_ms(stage.value_or(details.opens_at)));
  }
  for (const auto& [key, value] : details.free_details) showing.details.push_back({key, value});
  return showing;
}

msg::Event event_of_seats(EventType type, const std::vector<ShowingSeats>& moved) {
  msg::Event event{.type = type};
  for (const auto& [showing, plan_id, seats] : moved) {
    event.items.push_back({.showing = std::string(showing),
                           .plan_id = static_cast<std::uint32_t>(plan_id),
                           .quantity = static_cast<std::uint32_t>(seats.size())});
    for (const Place seat : seats) event.items.back().seats.push_back(seat.index());
  }
  return event;
}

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

Published publish(const OrderLocked& locked) {
  return msg::Event{.type = EventType::order_locked,
                    .order = event_order(locked.order, OrderState::locked, locked.expires_at,
                                         locked.adjustments)};
}

Published publish(const OrderBooked& booked) {
  return msg::Event{.type = EventType::order_booked,
                    .order = event_order(booked.order, OrderState::sold, {}, booked.adjustments),
                    .payment = accepted_payment(booked.payment, booked.order)};
}

Published publish(const OrderRenewed& renewed) {
  return msg::Event{.type = EventType::order_renewed,
                    .order = event_order(renewed.order, OrderState::locked, renewed.expires_at)};
}

Published publish(const OrderCheckedOut& checkout) {
  return msg::Event{.type = EventType::order_checked_out,
                    .order = event_order(checkout.order, OrderState::awaiting_payment,
                                         checkout.expires_at, checkout.adjustments)};
}

Published publish(const OrderReleased& released) {
  return msg::Event{.type = EventType::order_released,
                    .order = event_order(released.order, OrderState::released)};
}

Published publish(const OrderExpired& expired) {
  return msg::Event{.type = EventType::order_expired,
                    .order = event_order(expired.order, OrderState::expired)};
}

Published publish(const OrderCancelled& cancelled) {
  return msg::Event{.type = EventType::order_cancelled,
                    .order = event_order(cancelled.order, OrderState::cancelled)};
}

Published publish(const OrderSwapped& swapped) {
  msg::EventOrder order = event_order(swapped.order, swapped.state, swapped.expires_at);
  order.removed_items = event_items(tickets_apart(swapped.replaced, swapped.order.items));
  order.added_items = event_items(tickets_apart(swapped.order.items, swapped.replaced));
  return msg::Event{.type = EventType::order_swapped, .order = std::move(order)};
}

Published publish(const OrderSold& sold) {
  return msg::Event{.type = EventType::order_sold,
                    .order = event_order(sold.order, OrderState::sold),
                    .payment = accepted_payment(sold.payment, sold.order)};
}

Published publish(const PaymentUnmatched& unmatched) {
  const msg::EventRefund refund = event_refund(unmatched.refund);
  return msg::Event{
      .type = EventType::payment_unmatched,
      .payment = msg::EventPayment{refund.payment, refund.order, refund.amount, refund.currency},
      .refund = refund};
}

Published publish(const OrderRefunded& refunded) {
  return msg::Event{.type = EventType::order_refunded,
                    .order = event_order(refunded.order, OrderState::refunded),
                    .refund = event_refund(refunded.refund)};
}

Published publish(const TicketsRefunded& tickets) {
  msg::EventOrder order = event_order(tickets.order, OrderState::sold);
  order.removed_items = event_items(tickets.refunded);
  return msg::Event{.type = EventType::tickets_refunded,
                    .order = std::move(order),
                    .refund = event_refund(tickets.refund)};
}

Published publish(const RefundSettled& settled) {
  return msg::Event{.type = EventType::refund_settled, .refund = event_refund(settled.refund)};
}

Published closing_event(EventType type, const Name& showing) {
  return msg::Event{.type = type, .showing = msg::EventShowing{std::string(showing)}};
}

Published publish(const ShowingCancelled& cancelled) {
  return closing_event(EventType::showing_cancelled, cancelled.showing);
}

Published publish(const RemainderRefunded& remainder) {
  return msg::Event{.type = EventType::remainder_refunded,
                    .order = event_order(remainder.order, OrderState::refunded),
                    .refund = event_refund(remainder.refund)};
}

Published publish(const ShowingWoundUp& wound_up) {
  return closing_event(EventType::showing_wound_up, wound_up.showing);
}

Published publish(const ShowingArchived& archived) {
  return closing_event(EventType::showing_archived, archived.showing);
}

// Housekeeping.
Published publish(const ShowingFrozen&) { return std::nullopt; }
Published publish(const ShowingFiled&) { return std::nullopt; }
Published publish(const OrderArchived&) { return std::nullopt; }
Published publish(const OrderForgotten&) { return std::nullopt; }
Published publish(const PaymentForgotten&) { return std::nullopt; }

}  // namespace

struct EventReader::Record {
  Reader reader;
  Decision decision;
  Instant at;
};

EventReader::EventReader(ByteView records)
    : record_(std::make_unique<Record>(Record{Reader(records)})) {}
EventReader::~EventReader() = default;

Result<Instant> EventReader::next() {
  Result<Instant> at = read_record(record_->reader, record_->decision);
  if (at) record_->at = *at;
  return at;
}

std::optional<msg::Event> EventReader::event() const {
  const auto complete = [&](const auto& decision) {
    Published event = publish(decision);
    if (!event) return event;
    event->decided_at = to_ms(record_->at);
    if constexpr (requires { decision.by; }) event->by = decision.by.view();
    return event;
  };
  return std::visit(complete, record_->decision);
}

std::size_t EventReader::unread_bytes() const { return record_->reader.unread_bytes(); }

}  // namespace usher::engine
