// A buyer gives up a booking, or returns tickets that were paid for.

#include "base/time.hpp"
#include "tests/model/selling/selling.hpp"

namespace usher::model {
namespace {

void object_to_late_cancelling(const Showing& showing, Time now, Objections& objections) {
  const std::optional<Time> notice = shortest({&showing}, "cancel_before");
  if (!notice || showing.details.starts_at - now > *notice) return;
  objections.push_back(
      refusal_in(showing, Status::too_late,
                 {.limit = "cancel_before", .allowed = static_cast<std::uint64_t>(*notice)}));
}

// The key that gives the buyer longer counts, but none outlasts the showing.
void object_to_late_return(const Showing& showing, Time now, Objections& objections) {
  std::map<Time, std::string> ends;
  if (showing.has("refund_until")) {
    ends[to_ms(*parse_instant(showing.setting("refund_until")))] = "refund_until";
  }
  if (showing.has("refund_before")) {
    ends[showing.details.starts_at - showing.duration("refund_before")] = "refund_before";
  }
  if (ends.empty()) {
    objections.push_back({Status::wrong_state});
  } else if (now >= std::min(ends.rbegin()->first, showing.details.ends_at)) {
    objections.push_back(refusal_in(showing, Status::too_late, {.limit = ends.rbegin()->second}));
  }
}

}  // namespace

RefundedTickets tickets_to_give_up(const World& world, const Order& order,
                                   const std::vector<msg::Item>& items, Objections& objections) {
  RefundedTickets tickets;
  take_tickets(world, order, items, tickets, objections);
  if (std::ranges::all_of(order.tickets, &Ticket::refunded) ||
      archive_of(world, order) != nullptr ||
      std::ranges::any_of(tickets, [](const auto& each) { return each.first->is_scanned(); })) {
    objections.push_back({Status::wrong_state});
  }
  return tickets;
}

Expected expect(World& world, const msg::Cancel& request, const Call& call) {
  return change_own_order(world, request, [&](Order& order) -> Objections {
    const bool is_whole = request.items.empty();
    if (!is_whole && request.change.is_nil()) return only(Status::invalid_request);
    const Uuid change = request.change.is_nil() ? order.id : request.change;
    const msg::Operation gist = msg::Cancel{.items = request.items};
    if (auto known = answer_repeated_change(order, change, gist)) return *known;
    if (order.state == OrderState::cancelled && is_whole) return {};
    if (order.state != OrderState::sold) return refuse_in_state(order);

    Objections objections;
    const RefundedTickets tickets = tickets_to_give_up(world, order, request.items, objections);
    const bool was_paid = paid_for(order) > 0;
    for (const auto& [ticket, taken] : tickets) {
      const Showing& showing = *world.showing(ticket->place.showing);
      (was_paid ? object_to_late_return : object_to_late_cancelling)(showing, call.now, objections);
    }
    if (!objections.empty()) return objections;

    const auto is_given_back = [](const Ticket& each) { return each.given_back != GivenBack::no; };
    if (is_whole && !was_paid && std::ranges::none_of(order.tickets, is_given_back)) {
      move_order(world, order, OrderState::cancelled, call.now);
      return {};
    }
    order.changes[change] = gist;
    make_refund(world, order, tickets,
                {{.amount = usual_refund(order, tickets, true),
                  .reason = msg::RefundReason::returned,
                  .by = call.caller}},
                call.refund_ids, call.now);
    return {};
  });
}

}  // namespace usher::model
