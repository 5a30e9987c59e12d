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

bool was_undone(const Ticket& ticket, const Uuid& scan) {
  return std::ranges::any_of(ticket.undone_scans,
                             [&](const auto& undone) { return undone.second == scan; });
}

std::vector<Ticket*> tickets_read(Order& order, const std::string& code) {
  std::vector<Ticket*> tickets;
  for (Ticket& ticket : order.tickets) {
    if (in_lower_case(ticket.code) == as_read(code)) tickets.push_back(&ticket);
  }
  return tickets;
}

// A season has one code for a seat, or for its first, second or later place, in all its showings.
void learn_code(Order& order, Ticket& ticket, const std::string& code) {
  const auto rank = [&](const Ticket& of) {
    return std::count_if(std::as_const(order.tickets).data(), &of, [&](const Ticket& earlier) {
      return earlier.place.showing == of.place.showing;
    });
  };
  ticket.code = code;
  for (Ticket& other : order.tickets) {
    if (!order.season.empty() && rank(other) == rank(ticket)) other.code = code;
  }
}

// Of the tickets with one code: that of a resend, or for the showing that is named, or else for the
// next showing, or else for the last.
Ticket* ticket_at_door(const World& world, const std::vector<Ticket*>& tickets,
                       const msg::ScanTicket& request, Time now) {
  return std::ranges::min(tickets, {}, [&](const Ticket* ticket) {
    const Showing& showing = *world.showing(ticket->place.showing);
    const bool is_over = showing.details.ends_at <= now;
    return std::tuple(ticket->scan != request.scan && !was_undone(*ticket, request.scan),
                      ticket->place.showing != request.showing, is_over, showing.is_cancelled(),
                      is_over ? -showing.details.starts_at : showing.details.starts_at);
  });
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
      learn_code(order, ticket, is_new ? code : "a new code");
    }
    out.tickets.push_back(
        {.code = ticket.code, .price = ticket.price, .share = ticket.share, .type = ticket.type});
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
  return ticket.refunded || order.is_given_up() ||
         world.showing(ticket.place.showing)->is_cancelled();
}

msg::Admission admission_for(const World& world, const Ticket& ticket, const Uuid& scan) {
  const Showing& showing = *world.showing(ticket.place.showing);
  msg::Admission out{.scan = scan,
                     .title = showing.details.title,
                     .starts_at = showing.details.starts_at,
                     .category = category_or_standard(world.category_of(ticket.place)),
                     .type = ticket.type};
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
  if (!order.holds_at(now) || was_undone(ticket, request.scan)) return Refused{Status::wrong_state};
  return std::nullopt;
}

}  // namespace

std::vector<const Ticket*> tickets_coded(const Order& order, const std::string& code) {
  const std::vector<Ticket*> tickets = tickets_read(const_cast<Order&>(order), code);
  return {tickets.begin(), tickets.end()};
}

Expected expect(World& world, const msg::GetTickets& request, const Call& call) {
  return change_tickets(world, request, call, [](Order&) { return Objections(); });
}

Expected expect(World& world, const msg::ReissueTicket& request, const Call& call) {
  return change_tickets(world, request, call, [&](Order& order) -> Objections {
    if (order.void_codes.contains(as_read(request.code))) return {};
    const std::vector<Ticket*> tickets = tickets_read(order, request.code);
    if (tickets.empty()) return only(Status::unknown_ticket);
    if (std::ranges::all_of(tickets, [](const Ticket* each) {
          return each->refunded && each->given_back != GivenBack::on_sale;
        })) {
      return {refusal_in(*world.showing(tickets[0]->place.showing), Status::ticket_refunded)};
    }
    if (archive_of(world, order) != nullptr) return only(Status::wrong_state);
    order.void_codes.insert(as_read(request.code));
    for (Ticket* ticket : tickets) ticket->code.clear();
    return {};
  });
}

Expected expect(World& world, const msg::ScanTicket& request, const Call& call) {
  if (!request.showing.empty() && world.showing(request.showing) == nullptr) {
    return only(Status::unknown_showing);
  }
  for (Order& order : world.orders) {
    const std::vector<Ticket*> tickets = tickets_read(order, request.code);
    if (tickets.empty()) continue;
    Ticket* ticket = ticket_at_door(world, tickets, request, call.now);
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
    const std::vector<Ticket*> tickets = tickets_read(order, request.code);
    if (tickets.empty()) continue;
    // Of a season's scans, the latest is undone.
    Ticket* ticket = std::ranges::max(tickets, {}, [&](const Ticket* each) {
      return std::tuple(each->undone_scans.contains(request.unscan), each->scanned_at,
                        !each->refunded);
    });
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
