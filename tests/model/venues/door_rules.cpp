// The door: entries, exits, their undoing, and who is inside.

#include "tests/model/venues/venues.hpp"

namespace usher::model {
namespace {

Time last_passage_at(const Ticket& ticket) {
  return ticket.is_scanned() ? ticket.standing_passages().back().at : 0;
}

bool is_inside(const Ticket& ticket) {
  return ticket.is_scanned() && !ticket.standing_passages().back().is_exit;
}

// Of the tickets with one code: that of a resend, or for the showing that is named, or at an exit
// the one that was used last, or else for the next showing, or else for the last.
Ticket* ticket_at_door(const World& world, const std::vector<Ticket*>& tickets,
                       const msg::ScanTicket& request, Time now) {
  return std::ranges::min(tickets, {}, [&](const Ticket* ticket) {
    const Showing& showing = *world.showing(ticket->place.showing);
    const bool is_over = showing.details.ends_at <= now;
    return std::tuple(find_by(ticket->passages, request.scan, &Passage::scan) == nullptr,
                      ticket->place.showing != request.showing,
                      request.exit ? -last_passage_at(*ticket) : 0, is_over, showing.is_cancelled(),
                      is_over ? -showing.details.starts_at : showing.details.starts_at);
  });
}

bool is_given_back(const World& world, const Order& order, const Ticket& ticket) {
  return ticket.refunded || order.is_given_up() ||
         world.showing(ticket.place.showing)->is_cancelled();
}

msg::Admission admission_for(const World& world, const Ticket& ticket, const Passage& passage) {
  const Showing& showing = *world.showing(ticket.place.showing);
  msg::Admission out{.scan = passage.scan,
                     .title = showing.details.title,
                     .starts_at = showing.details.starts_at,
                     .category = category_or_standard(world.category_of(ticket.place)),
                     .type = ticket.type,
                     .gate = passage.gate,
                     .exit = passage.is_exit};
  describe_place_of(world, ticket, out);
  return out;
}

// The rows of the table in docs/reference/orders.md, in their order.
std::optional<Refused> why_not_admitted(const World& world, const Order& order,
                                        const Ticket& ticket, const msg::ScanTicket& request,
                                        Time now) {
  const Showing& showing = *world.showing(ticket.place.showing);
  if (is_given_back(world, order, ticket)) return refusal_in(showing, Status::ticket_refunded);
  if (is_inside(ticket) || (ticket.is_scanned() && showing.setting("re_entry") != "allow")) {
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
  if (!order.holds_at(now)) return Refused{Status::wrong_state};
  return std::nullopt;
}

std::optional<Refused> why_not_let_out(const World& world, const Ticket& ticket,
                                       const msg::ScanTicket& request) {
  const Showing& showing = *world.showing(ticket.place.showing);
  if (!request.showing.empty() && request.showing != ticket.place.showing) {
    return refusal_in(showing, Status::wrong_showing);
  }
  if (!is_inside(ticket) || showing.frozen_by != 0) return Refused{Status::wrong_state};
  return std::nullopt;
}

Expected scan_ticket(const World& world, const Order& order, Ticket& ticket,
                     const msg::ScanTicket& request, Time now) {
  const Passage* passage = find_by(ticket.passages, request.scan, &Passage::scan);
  if (passage != nullptr && passage->is_exit != request.exit) return only(Status::change_id_reused);
  if (passage == nullptr || !passage->undone_by.is_nil()) {
    const auto refused = request.exit ? why_not_let_out(world, ticket, request)
                                      : why_not_admitted(world, order, ticket, request, now);
    if (refused) return Objections{*refused};
    if (passage != nullptr) return only(Status::wrong_state);
    passage = &ticket.passages.emplace_back(Passage{request.scan, now, request.gate, request.exit});
  }
  msg::Admission out = admission_for(world, ticket, *passage);
  out.scanned_at = passage->at;
  return out;
}

Expected unscan_ticket(const World& world, const Order& order, Ticket& ticket, const Uuid& unscan,
                       Time now) {
  Passage* passage = find_by(ticket.passages, unscan, &Passage::undone_by);
  if (passage == nullptr) {
    if (is_given_back(world, order, ticket)) {
      return Objections{refusal_in(*world.showing(ticket.place.showing), Status::ticket_refunded)};
    }
    if (!order.holds_at(now) || !ticket.is_scanned() || archive_of(world, order) != nullptr) {
      return only(Status::wrong_state);
    }
    passage = find_by(ticket.passages, ticket.standing_passages().back().scan, &Passage::scan);
    passage->undone_by = unscan;
  }
  return admission_for(world, ticket, *passage);
}

}  // namespace

Expected expect(World& world, const msg::ScanTicket& request, const Call& call) {
  if (!request.showing.empty() && world.showing(request.showing) == nullptr) {
    return only(Status::unknown_showing);
  }
  for (Order& order : world.orders) {
    const std::vector<Ticket*> tickets = tickets_read(order, request.code);
    if (tickets.empty()) continue;
    return scan_ticket(world, order, *ticket_at_door(world, tickets, request, call.now), request,
                       call.now);
  }
  return only(Status::unknown_ticket);
}

Expected expect(World& world, const msg::UnscanTicket& request, const Call& call) {
  for (Order& order : world.orders) {
    const std::vector<Ticket*> tickets = tickets_read(order, request.code);
    if (tickets.empty()) continue;
    // Of a season's scans, the latest is undone.
    Ticket* ticket = std::ranges::max(tickets, {}, [&](const Ticket* each) {
      return std::tuple(find_by(each->passages, request.unscan, &Passage::undone_by) != nullptr,
                        last_passage_at(*each), !each->refunded);
    });
    return unscan_ticket(world, order, *ticket, request.unscan, call.now);
  }
  return only(Status::unknown_ticket);
}

msg::Attendance attendance_of(const World& world, const Showing& showing) {
  msg::Attendance out{showing.details.name};
  std::map<std::string, msg::GateCount> gates;
  for (const Order& order : world.orders) {
    for (const Ticket& ticket : order.tickets) {
      if (ticket.place.showing != out.showing) continue;
      out.admitted += ticket.is_scanned();
      out.inside += is_inside(ticket);
      out.to_come += order.is_sold() && !ticket.refunded && !ticket.is_scanned();
      for (const Passage& passage : ticket.standing_passages()) {
        ++(passage.is_exit ? gates[passage.gate].exits : gates[passage.gate].entries);
      }
    }
  }
  for (const auto& [gate, count] : gates) out.gates.push_back({gate, count.entries, count.exits});
  return out;
}

Expected expect(World& world, const msg::GetAttendance& request, const Call& /*call*/) {
  const Showing* showing = world.showing(request.showing);
  if (showing == nullptr) return only(Status::unknown_showing);
  return showing->frozen_by != 0 ? showing->last_attendance : attendance_of(world, *showing);
}

}  // namespace usher::model
