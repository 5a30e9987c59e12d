// Ticket codes and the door. The model learns each code from the first reply that has it. It must
// be one that no ticket had before, and from then on it must stay.

#include "tests/model/rules/rules.hpp"

namespace usher::model {
namespace {

bool is_well_formed(const std::string& code) {
  return code.size() == 52 &&
         code.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string::npos;
}

// The crowd's scanners add no other bytes than these.
std::string as_read(std::string code) {
  code.erase(0, code.find_first_not_of(" \t\r\n"));
  code.erase(code.find_last_not_of(" \t\r\n") + 1);
  return in_lower_case(code);
}

Ticket* ticket_with(Order& order, const std::string& code) {
  return find_by(order.tickets, as_read(code),
                 [](const Ticket& each) { return in_lower_case(each.code); });
}

// What a Ticket, an Admission and a Refusal share.
void describe_place_of(const World& world, const Ticket& ticket, auto& out) {
  out.showing = ticket.place.showing;
  out.plan_id = world.showing(out.showing)->details.plan_id;
  out.area = ticket.place.area;
  if (out.area.empty()) out.seats = {ticket.place.seat};
  out.scanned_at = ticket.scanned_at;
}

msg::Tickets list_tickets(World& world, Order& order, const Call& call) {
  const auto* actual = std::get_if<msg::Tickets>(&call.reply.body);
  msg::Tickets out{order.id, order.currency};
  for (Ticket& ticket : order.tickets) {
    if (ticket.refunded) continue;
    if (ticket.code.empty() && actual != nullptr && out.tickets.size() < actual->tickets.size()) {
      const std::string& code = actual->tickets[out.tickets.size()].code;
      const bool is_new = is_well_formed(code) && world.codes.insert(code).second;
      ticket.code = is_new ? code : "a new code";
    }
    out.tickets.push_back({.code = ticket.code, .price = ticket.price, .share = ticket.share});
    describe_place_of(world, ticket, out.tickets.back());
  }
  return out;
}

// `change` returns its objections, or makes the change.
Expected change_tickets(World& world, const auto& request, const Call& call, auto&& change) {
  Order* order = world.order(request.order);
  if (order == nullptr) return only(Status::unknown_order);
  if (!request.buyer.empty() && request.buyer != order->buyer) return only(Status::not_owner);
  if (!order->is_sold()) return refuse_in_state(*order);
  if (Objections objections = change(*order); !objections.empty()) return objections;
  return list_tickets(world, *order, call);
}

bool is_given_back(const World& world, const Order& order, const Ticket& ticket) {
  return ticket.refunded || order.state == OrderState::refunded ||
         order.state == OrderState::cancelled ||
         world.showing(ticket.place.showing)->is_cancelled();
}

msg::Admission admission_for(const World& world, const Ticket& ticket, const Uuid& scan) {
  const Showing& showing = *world.showing(ticket.place.showing);
  msg::Admission out{.scan = scan,
                     .title = showing.details.title,
                     .starts_at = showing.details.starts_at,
                     .category = category_or_standard(world.category_of(ticket.place))};
  describe_place_of(world, ticket, out);
  return out;
}

// The rows of the table in docs/tickets.md, in their order.
std::optional<Refused> why_not_admitted(const World& world, const Order& order,
                                        const Ticket& ticket, const msg::ScanTicket& request,
                                        Time now) {
  const Showing& showing = *world.showing(ticket.place.showing);
  if (is_given_back(world, order, ticket)) return refusal_in(showing, Status::ticket_refunded);
  if (ticket.is_scanned()) {
    Refused refused{Status::already_scanned};
    describe_place_of(world, ticket, refused.facts);
    return refused;
  }
  if (!request.showing.empty() && request.showing != ticket.place.showing) {
    return refusal_in(showing, Status::wrong_showing);
  }
  if (showing.details.ends_at <= now) return refusal_in(showing, Status::too_late);
  if (showing.has("entry_before")) {
    const Time wait = showing.details.starts_at - showing.duration("entry_before") - now;
    if (wait > 0) return refusal_in(showing, Status::too_early, {.retry_after_ms = wait});
  }
  const bool was_undone = std::ranges::any_of(
      ticket.undone_scans, [&](const auto& undone) { return undone.second == request.scan; });
  if (!order.holds_at(now) || was_undone) return Refused{Status::wrong_state};
  return std::nullopt;
}

}  // namespace

Expected expect(World& world, const msg::GetTickets& request, const Call& call) {
  return change_tickets(world, request, call, [](Order&) { return Objections(); });
}

Expected expect(World& world, const msg::ReissueTicket& request, const Call& call) {
  return change_tickets(world, request, call, [&](Order& order) -> Objections {
    if (order.void_codes.contains(as_read(request.code))) return {};
    Ticket* ticket = ticket_with(order, request.code);
    if (ticket == nullptr) return only(Status::unknown_ticket);
    if (ticket->refunded) {
      return {refusal_in(*world.showing(ticket->place.showing), Status::ticket_refunded)};
    }
    if (archive_of(world, order) != nullptr) return only(Status::wrong_state);
    order.void_codes.insert(in_lower_case(std::exchange(ticket->code, "")));
    return {};
  });
}

Expected expect(World& world, const msg::ScanTicket& request, const Call& call) {
  if (!request.showing.empty() && world.showing(request.showing) == nullptr) {
    return only(Status::unknown_showing);
  }
  for (Order& order : world.orders) {
    Ticket* ticket = ticket_with(order, request.code);
    if (ticket == nullptr) continue;
    if (ticket->scan != request.scan) {
      if (auto refused = why_not_admitted(world, order, *ticket, request, call.now)) {
        return Objections{*refused};
      }
      ticket->scan = request.scan;
      ticket->scanned_at = call.now;
    }
    return admission_for(world, *ticket, request.scan);
  }
  return only(Status::unknown_ticket);
}

Expected expect(World& world, const msg::UnscanTicket& request, const Call& call) {
  for (Order& order : world.orders) {
    Ticket* ticket = ticket_with(order, request.code);
    if (ticket == nullptr) continue;
    if (!ticket->undone_scans.contains(request.unscan)) {
      if (is_given_back(world, order, *ticket)) {
        return Objections{
            refusal_in(*world.showing(ticket->place.showing), Status::ticket_refunded)};
      }
      if (!order.holds_at(call.now) || !ticket->is_scanned() ||
          archive_of(world, order) != nullptr) {
        return only(Status::wrong_state);
      }
      ticket->undone_scans[request.unscan] = std::exchange(ticket->scan, {});
      ticket->scanned_at = 0;
    }
    return admission_for(world, *ticket, ticket->undone_scans[request.unscan]);
  }
  return only(Status::unknown_ticket);
}

}  // namespace usher::model
