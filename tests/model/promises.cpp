#include "tests/model/promises.hpp"

#include <fmt/format.h>

namespace usher::model {
namespace {

using TicketsByShowing = std::map<std::string, std::size_t>;

// The order as far as it says who holds it.
Order holder_of(const World& world, const engine::OrderFacts& facts, const Step& step) {
  if (const Order* known = find_by(world.orders, facts.id.uuid, &Order::id)) return *known;
  Order order{.buyer = std::string(facts.buyer)};
  const auto note = [&](const auto& request) {
    if constexpr (requires { request.identity; }) order.mark(request);
    if constexpr (requires { request.counter; }) order.counter = request.counter;
  };
  if (!step.request) return order;
  std::visit(note, step.request->body);
  if (const auto* exchange = std::get_if<msg::Exchange>(&step.request->body)) {
    if (const Order* old = find_by(world.orders, exchange->order, &Order::id)) note(*old);
    order.counter = order.counter && exchange->staff;
  }
  return order;
}

// The showing of each ticket that the order gives in exchange.
std::vector<std::string> given_by(const World& world, const Order& order,
                                  const std::optional<engine::OrderTerms>& terms) {
  std::vector<std::string> given;
  if (order.from) {
    for (const Place& place : order.from->to_give) given.push_back(place.showing);
  } else if (terms && terms->origin) {
    const Order* old = find_by(world.orders, terms->origin->order.uuid, &Order::id);
    for (const engine::GivenTicket& ticket : terms->origin->tickets) {
      if (old != nullptr) given.push_back(world.showings_of(*old).at(ticket.part)->details.name);
    }
  }
  return given;
}

void add_holdings(const Order& order, Time now, TicketsByShowing& held) {
  if (!order.holds_at(now)) return;
  for (const Ticket& ticket : order.tickets) held[ticket.place.showing] += !ticket.refunded;
}

bool is_over_limit(const World& world, const Showing& showing, const std::string& key,
                   const TicketsByShowing& held) {
  if (!showing.has(key)) return false;
  std::size_t count = 0;
  for (const auto& [name, tickets] : held) {
    if (showing.counts_with(*world.showing(name))) count += tickets;
  }
  if (!showing.setting(key).ends_with('%')) return count > showing.number(key);
  return count > showing.number("seats_per_order") &&
         count * 100 > std::size_t{world.capacity_of(showing)} * showing.number(key);
}

}  // namespace

Result<void> check_world(const World& world) {
  std::map<std::tuple<std::string, std::string, std::uint32_t>, std::uint32_t> holders;
  for (const Order& order : world.orders) {
    if (!order.is_live()) continue;
    for (const Ticket& ticket : order.tickets) {
      const Place& place = ticket.place;
      const Showing& showing = *world.showing(place.showing);
      const msg::Area* area = find_by(world.plan_of(showing).areas, place.area, &msg::Area::name);
      const std::uint32_t room = area ? showing.capacity_of(*area) - showing.blocked_in(area->name)
                                      : showing.keeper_of(place.seat) != "";
      if (!ticket.refunded && ++holders[{place.showing, place.area, place.seat}] > room) {
        return Error{
            fmt::format("a place in {} has two owners, or is blocked and has one", place.showing)};
      }
    }
  }
  for (const msg::Payment& payment : world.payments) {
    const std::int64_t back = world.refunded(payment.payment);
    if (payment.accepted ? back > payment.amount : back != payment.amount) {
      return Error{
          fmt::format("payment {} is neither a sale nor due back in full", payment.payment)};
    }
  }
  return {};
}

Result<void> check_seat_limits(const World& world, const engine::OrderFacts& after,
                               const std::optional<engine::OrderTerms>& terms, const Step& step) {
  const Time now = to_ms(step.now);
  const Order order = holder_of(world, after, step);
  // Money may still come or go for an order that has ended, but only an expired one gains seats.
  if (order.counter || (!order.is_live() && !order.has_expired())) return {};
  TicketsByShowing before;
  add_holdings(order, now, before);
  // A limit that was lowered takes nothing away, so only a gain can pass one.
  std::vector<std::string> gained_in;
  for (const auto& item : after.items) {
    const std::string name(item.showing);
    if (item.tickets.size() > before[name]) gained_in.push_back(name);
  }
  for (const auto& [key, holder] : kHolders) {
    if (gained_in.empty() || (order.*holder).empty()) continue;
    TicketsByShowing held;
    for (const Order& other : world.orders) {
      if (other.id != after.id.uuid && other.*holder == order.*holder)
        add_holdings(other, now, held);
    }
    for (const auto& item : after.items) held[std::string(item.showing)] += item.tickets.size();
    for (const std::string& name : given_by(world, order, terms)) held[name] -= held[name] > 0;
    for (const std::string& name : gained_in) {
      if (is_over_limit(world, *world.showing(name), key, held)) {
        return Error{fmt::format("{} passed {} in {}", order.*holder, key, name)};
      }
    }
  }
  return {};
}

}  // namespace usher::model
