#include "engine/seasons/season_orders.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/closing/closing.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/order_operations.hpp"
#include "engine/payments/refund_draft.hpp"
#include "engine/requests/fingerprint.hpp"
#include "engine/waitlists/offers.hpp"

namespace usher::engine {
namespace {

// Calls decide_for(order, showing, change) for a request that may give back or reclaim.
template <class Op>
Verdict with_season_order(const State& state, const Op& request, Instant now,
                          std::string_view action, auto&& decide_for) {
  if (request.change.is_nil()) return invalid("this needs a change id: pick a random UUID");
  return with_own_order(state, request, now, [&](const StoredOrder& order) -> Verdict {
    const MadeChange change{{request.change},
                            fingerprint_of(Op{.showing = request.showing, .items = request.items})};
    if (Obstacle made = check_new_change(order, change)) return *std::move(made);
    if (order.state != OrderState::sold) return refuse_in_state(order, action);
    if (!order.is_season() || order.visit() != nullptr) {
      return refuse(Status::wrong_state, "only a season's tickets can be given back and reclaimed");
    }
    USHER_TRY_LET(handle, find_showing(state, request.showing));
    const StoredShowing& showing = state.showings[handle];
    const auto is_there = [&](const msg::Item& item) { return item.showing == request.showing; };
    if (!order.is_in(handle) || !std::ranges::all_of(request.items, is_there)) {
      return invalid(fmt::format("these are no tickets of the order for {}", request.showing));
    }
    if (showing.closure.stops_sales()) return refuse_closed(showing);
    if (now >= showing.details.ends_at) {
      return refuse_in(showing, Status::too_late, fmt::format("{} is over", request.showing));
    }
    return decide_for(order, handle, change);
  });
}

// The tickets change sides: those that are held go, and those that are gone come back.
SeasonChange season_change(const State& state, const StoredOrder& order, const TicketList& tickets,
                           const MadeChange& change) {
  SeasonChange facts{.order = next_facts(state, order), .change = change};
  std::vector<bool> moves(order.tickets.size());
  for (const StoredTicket* ticket : tickets) {
    moves[facts.positions.emplace_back(order.position_of(*ticket))] = true;
  }
  facts.tickets = items_of(state, order, [&](std::size_t at) { return moves[at]; });
  facts.order.items = items_of(
      state, order, [&](std::size_t at) { return order.tickets[at].refunded == moves[at]; });
  return facts;
}

// Refuses the seats, of those named or else of all, that have left the order for someone else.
Checked<void> check_not_resold(const State& state, const StoredOrder& order, ShowingHandle handle,
                               const std::vector<msg::Item>& items) {
  const StoredShowing& showing = state.showings[handle];
  std::vector<std::uint32_t> lost;
  for (const StoredTicket& ticket : order.tickets) {
    const std::uint32_t seat = ticket.place.index();
    const auto names_it = [&](const msg::Item& item) {
      return std::ranges::count(item.seats, seat) > 0;
    };
    if (ticket.refunded && ticket.place.is_seat() && order.parts[ticket.part].showing == handle &&
        showing.stock.owner_of(seat) && (items.empty() || std::ranges::any_of(items, names_it))) {
      lost.push_back(seat);
    }
  }
  if (lost.empty()) return {};
  return refuse_in(showing, Status::seat_taken, "someone else holds the seats by now",
                   {.seats = std::move(lost)});
}

Result<void> change_season_order(State& state, const SeasonChange& facts, auto&& change) {
  USHER_TRY_LET(handle, next_version(state, facts.order));
  StoredOrder& order = state.orders[handle];
  if (order.state != OrderState::sold || !order.is_season()) {
    return Error{"the order is no season that is sold"};
  }
  for (const std::uint16_t position : facts.positions) USHER_TRY(change(order, position));
  order.note_change(facts.change.id, facts.change.fingerprint);
  return {};
}

}  // namespace

Checked<std::vector<msg::Item>> spread_over_season(const State& state, std::string_view name,
                                                   const std::vector<msg::Item>& items, Instant now,
                                                   Claim& claim) {
  const auto found = state.seasons.find(name);
  if (found == state.seasons.end()) return refuse_unknown(Status::unknown_season, "season", name);
  const SeasonAdded& season = found->second;
  std::vector<std::string> to_come;
  for (const Name& each : season.showings) {
    const StoredShowing& showing = state.showings[state.showings.find(each)];
    if (!showing.closure.stops_sales() && now < showing.details.ends_at) to_come.emplace_back(each);
  }
  if (to_come.empty()) return refuse(Status::not_on_sale, fmt::format("season {} is over", name));
  if (items.size() > kMaxItemsPerOrder) return too_many_items();

  std::vector<msg::Item> spread;
  std::uint64_t tickets = 0;
  for (const msg::Item& item : items) {
    const auto is_named = [&](const Name& each) { return each.view() == item.showing; };
    if ((!item.showing.empty() && std::ranges::none_of(season.showings, is_named)) ||
        (item.best && !item.best->also_in.empty())) {
      return invalid(fmt::format("an item names a showing that is not of season {}", name));
    }
    tickets += item.seats.size() * to_come.size();
    if (tickets > kMaxTicketsPerOrder) return too_many_tickets();
    for (const std::string& showing : to_come) {
      msg::Item& added = spread.emplace_back(item);
      added.showing = showing;
      if (!added.best) continue;
      added.best->also_in.assign(to_come.begin() + 1, to_come.end());
      break;
    }
  }
  claim.is_season = true;
  claim.opens_at = season.opens_at.value_or(claim.opens_at);
  return spread;
}

void price_season(const State& state, std::string_view name, Claim& claim) {
  const SeasonAdded& season = state.seasons.find(name)->second;
  const auto count = std::ssize(season.showings);
  for (ShowingTickets& item : claim.items) {
    const StoredPlan& plan = *state.showings[item.handle].plan;
    const auto position =
        std::ranges::find(season.showings, item.showing) - season.showings.begin();
    for (PricedPlace& ticket : item.tickets) {
      // The earlier showings get the minor units that are left over.
      const std::int64_t whole = season.prices[plan.category_of(ticket.place)].amount.minor;
      ticket.price = {whole / count + (position < whole % count ? 1 : 0)};
    }
  }
}

Verdict decide(const State& state, const msg::GiveBack& request, const Context& context) {
  const auto give_back = [&](const StoredOrder& order, ShowingHandle showing,
                             const MadeChange& change) -> Verdict {
    // Or the holder could pay for the others alone, and then reclaim these.
    if (awaits_money(order) && to_pay_of(order) > Amount{}) {
      return refuse(Status::wrong_state, "the season is not paid for yet");
    }
    const auto is_held = [&](const StoredTicket& ticket) {
      return !ticket.refunded && order.parts[ticket.part].showing == showing;
    };
    USHER_TRY_LET(tickets, find_tickets(state, order, request.items, is_held));
    if (tickets.empty()) {
      return refuse(Status::wrong_state,
                    fmt::format("the order holds no ticket for {}", request.showing));
    }
    USHER_TRY(check_unscanned(order, tickets));
    return TicketsGivenBack{season_change(state, order, tickets, change)};
  };
  return with_season_order(state, request, context.now, "given back", give_back);
}

Verdict decide(const State& state, const msg::Reclaim& request, const Context& context) {
  const auto reclaim = [&](const StoredOrder& order, ShowingHandle showing,
                           const MadeChange& change) -> Verdict {
    const auto is_offered = [&](const StoredTicket& ticket) {
      return ticket.resale == Resale::offered && order.parts[ticket.part].showing == showing;
    };
    Checked<TicketList> found = find_tickets(state, order, request.items, is_offered);
    if (!found || found->empty()) USHER_TRY(check_not_resold(state, order, showing, request.items));
    USHER_TRY_LET(tickets, std::move(found));
    if (tickets.empty()) {
      return refuse(
          Status::wrong_state,
          fmt::format("no ticket for {} is given back and still unsold", request.showing));
    }
    SeasonChange facts = season_change(state, order, tickets, change);
    if (Obstacle first = offer_first(state, showing, context.now)) return *std::move(first);
    if (Obstacle obstacle =
            check_places_free(state, showing, Pool::everyone, facts.tickets[0], {}, context.now)) {
      return *std::move(obstacle);
    }
    return TicketsReclaimed{std::move(facts)};
  };
  return with_season_order(state, request, context.now, "reclaimed", reclaim);
}

std::optional<Decision> next_resale_refund(const State& state, const Context& context,
                                           std::uint32_t& budget) {
  const OrderHandle handle = state.resales.next_to_pay();
  if (!handle || budget == 0) return std::nullopt;
  const StoredOrder& order = state.orders[handle];
  budget -= std::min(budget, work_of(order));
  RefundDraft draft(state, order);
  for (const StoredTicket& ticket : order.tickets) {
    if (ticket.resale == Resale::resold) draft.cover(ticket);
  }
  const Amount amount = draft.usual_amount();
  return std::move(draft).decide(
      {.id = {context.random.uuid()}, .amount = amount, .reason = msg::RefundReason::resold}, {},
      {}, context);
}

Result<void> apply(State& state, Stamp stamp, const TicketsGivenBack& decision) {
  return change_season_order(state, decision.facts, [&](StoredOrder& order, std::size_t position) {
    return put_up_for_resale(state, order, position, stamp.sequence);
  });
}

std::optional<msg::Event> event_of(const TicketsGivenBack& given) {
  msg::Event event =
      order_event(EventType::tickets_given_back, given.facts.order, OrderState::sold);
  event.order->removed_items = event_items(given.facts.tickets);
  return event;
}

Result<void> apply(State& state, Stamp stamp, const TicketsReclaimed& decision) {
  return change_season_order(state, decision.facts, [&](StoredOrder& order, std::size_t position) {
    return take_off_resale(state, order, position, stamp.sequence);
  });
}

std::optional<msg::Event> event_of(const TicketsReclaimed& taken) {
  msg::Event event = order_event(EventType::tickets_reclaimed, taken.facts.order, OrderState::sold);
  event.order->added_items = event_items(taken.facts.tickets);
  return event;
}

}  // namespace usher::engine
