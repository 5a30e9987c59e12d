#include "engine/tickets/tickets.hpp"

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/shares.hpp"
#include "engine/state.hpp"

namespace usher::engine {
namespace {

TicketFacts ticket_facts(const State& state, const StoredOrder& order, const StoredTicket& ticket) {
  const auto is_it = [&](std::size_t at) { return at == order.position_of(ticket); };
  return {facts_of(state, order), order.state, order.deadline, ticket.serial,
          items_of(state, order, is_it).front()};
}

// How far apart a season's tickets for one seat are. Those for its first showing have the codes.
std::size_t code_stride(const StoredOrder& order) {
  if (!order.is_season()) return order.tickets.size();
  return std::max<std::size_t>(order.tickets.size() / order.parts.size(), 1);
}

// Fills in what a Ticket, an Admission and a Refusal share.
void describe_ticket(const StoredShowing& showing, const StoredOrder& order,
                     const StoredTicket& ticket, auto& out) {
  out.showing = showing.details.name;
  out.plan_id = static_cast<std::uint32_t>(showing.details.plan_id);
  if (ticket.place.is_seat()) {
    out.seats = {ticket.place.index()};
  } else {
    out.area = showing.plan->label_of(ticket.place);
  }
  if constexpr (requires { out.type; }) out.type = showing.details.tariff.name_of(ticket.type);
  if (const Scan* scan = order.scan_of(ticket)) out.scanned_at = to_ms(scan->at);
}

Refused refuse_refunded(const StoredShowing& showing) {
  return refuse_in(showing, Status::ticket_refunded,
                   "the ticket was refunded, cancelled, exchanged, transferred or given back");
}

std::uint32_t made_by(const StoredOrder& order) {
  return static_cast<std::uint32_t>(order.created.sequence);
}

// Scanners frame a code with CR, LF, a tab, or STX and ETX, as they are set up.
std::string_view without_framing(std::string_view code) {
  const auto is_framing = [](char byte) { return static_cast<unsigned char>(byte) <= ' '; };
  while (!code.empty() && is_framing(code.front())) code.remove_prefix(1);
  while (!code.empty() && is_framing(code.back())) code.remove_suffix(1);
  return code;
}

// The state must have its secret.
std::string ticket_code(const State& state, const StoredOrder& order, const StoredTicket& ticket) {
  const StoredTicket& first = order.tickets[order.position_of(ticket) % code_stride(order)];
  return code_of(*state.secret, {order.id, made_by(order), first.serial});
}

Refused refuse_unknown_ticket() {
  return refuse(Status::unknown_ticket, "no ticket has this code, or it has been replaced");
}

Verdict with_sold_order(const State& state, const auto& request, Instant now, auto&& decide_for) {
  USHER_TRY_LET(handle, request.buyer.empty()
                            ? find_order(state, request.order)
                            : find_own_order(state, request.order, request.buyer));
  const StoredOrder& order = state.orders[handle];
  if (order.is_overdue(now)) return ExpireFirst{handle};
  if (occupancy_of(order.state) != SeatState::sold) return refuse_in_state(order, "given tickets");
  return decide_for(order);
}

// Of one order. They are all kept, and looked through at each of its scans.
constexpr std::ptrdiff_t kMaxUndoneScans = 1000;

Checked<CodedTicket> find_current(const State& state, std::string_view code) {
  auto coded = find_coded(state, code);
  if (coded && coded->ticket == nullptr) return refuse_unknown_ticket();
  return coded;
}

// The ticket's scan, standing or undone, which has that id in that field.
const Scan* find_scan(const CodedTicket& coded, ScanId Scan::* field, const Uuid& id) {
  if (!coded.order->extras) return nullptr;
  const std::vector<Scan>& scans = coded.order->extras->scans;
  const auto found = std::ranges::find_if(scans, [&](const Scan& scan) {
    return scan.serial == coded.ticket->serial && (scan.*field).uuid == id;
  });
  return found == scans.end() ? nullptr : &*found;
}

// The code's ticket that has a scan with that id in that field, if any has.
std::optional<CodedTicket> find_by_scan(CodedTicket coded, ScanId Scan::* field, const Uuid& id) {
  for (const StoredTicket* ticket : tickets_with_code(coded)) {
    coded.ticket = ticket;
    if (find_scan(coded, field, id) != nullptr) return coded;
  }
  return std::nullopt;
}

// A season's code is for the showing that is named, or else for the first that is not over.
Checked<CodedTicket> find_to_scan(const State& state, const msg::ScanTicket& request, Instant now) {
  USHER_TRY_LET(coded, find_current(state, request.code));
  if (const auto scanned = find_by_scan(coded, &Scan::id, request.scan)) return *scanned;
  const auto rank = [&](const StoredTicket* ticket) {
    const StoredShowing& showing = showing_of(state, *coded.order, *ticket);
    const ShowingDetails& details = showing.details;
    const bool is_over = now >= details.ends_at;
    return std::tuple(details.name.view() != request.showing, is_over,
                      showing.closure.is_cancelled(),
                      is_over ? -to_ms(details.starts_at) : to_ms(details.starts_at));
  };
  coded.ticket = std::ranges::min(tickets_with_code(coded), {}, rank);
  return coded;
}

// In a season, it is the latest scan that is undone.
Checked<CodedTicket> find_to_unscan(const State& state, const msg::UnscanTicket& request) {
  USHER_TRY_LET(coded, find_current(state, request.code));
  if (const auto undone = find_by_scan(coded, &Scan::undone_by, request.unscan)) return *undone;
  const auto rank = [&](const StoredTicket* ticket) {
    const Scan* scan = coded.order->scan_of(*ticket);
    return std::pair(scan != nullptr ? scan->at : Instant(), !ticket->refunded);
  };
  coded.ticket = std::ranges::max(tickets_with_code(coded), {}, rank);
  return coded;
}

Checked<void> check_not_refunded(const StoredShowing& showing, const StoredOrder& order,
                                 const StoredTicket& ticket) {
  if (ticket.refunded || is_given_up(order.state) || showing.closure.is_cancelled()) {
    return refuse_refunded(showing);
  }
  return {};
}

Checked<void> check_not_over(const StoredOrder& order) {
  if (occupancy_of(order.state) == SeatState::sold) return {};
  // The scanner is not told the order's id.
  return refuse(Status::wrong_state, "the ticket's booking is over");
}

Checked<void> check_unused(const StoredShowing& showing, const StoredOrder& order,
                           const StoredTicket& ticket) {
  const Scan* earlier = order.scan_of(ticket);
  if (earlier == nullptr) return {};
  Refused refused =
      refuse(Status::already_scanned,
             fmt::format("the ticket for {} was admitted at {}",
                         showing.plan->label_of(ticket.place), format_instant(earlier->at)));
  describe_ticket(showing, order, ticket, *refused.facts);
  return refused;
}

Checked<void> check_entry_is_open(const StoredShowing& showing, Instant now) {
  const ShowingDetails& details = showing.details;
  if (now >= details.ends_at) {
    return refuse_in(showing, Status::too_late,
                     fmt::format("the ticket is for {}, which ended at {}", details.name.view(),
                                 format_instant(details.ends_at)));
  }
  if (!showing.policy.entry_before) return {};
  const Instant opens_at = details.starts_at - *showing.policy.entry_before;
  if (now >= opens_at) return {};
  return refuse_in(
      showing, Status::too_early,
      fmt::format("the ticket is for {}, which starts at {}; its entry_before admits from {}",
                  details.name.view(), format_instant(details.starts_at), format_instant(opens_at)),
      {.retry_after_ms = (opens_at - now).count()});
}

msg::Admission admission_of(const State& state, const CodedTicket& coded, const Uuid& scan) {
  const StoredTicket& ticket = *coded.ticket;
  const StoredShowing& showing = showing_of(state, *coded.order, ticket);
  msg::Admission out{
      .scan = scan,
      .title = showing.details.title,
      .starts_at = to_ms(showing.details.starts_at),
      .category = showing.plan->layout().categories[showing.plan->category_of(ticket.place)]};
  describe_ticket(showing, *coded.order, ticket, out);
  return out;
}

Result<std::pair<StoredOrder*, StoredTicket*>> live_ticket(State& state, const TicketFacts& facts,
                                                           bool for_its_code = false) {
  if (const OrderHandle handle = state.orders.find(facts.order.id)) {
    StoredOrder& order = state.orders[handle];
    StoredTicket* ticket = std::ranges::find(order.tickets, facts.serial, &StoredTicket::serial);
    if (occupancy_of(order.state) == SeatState::sold && ticket != order.tickets.end() &&
        (!ticket->refunded || (for_its_code && order.is_season()))) {
      return std::pair(&order, ticket);
    }
  }
  return Error{"no sold order holds the ticket"};
}

msg::Event ticket_event(EventType type, const TicketFacts& facts) {
  msg::Event event = order_event(type, facts.order, facts.state, facts.expires_at);
  event.items = event_items({facts.ticket});
  return event;
}

}  // namespace

Checked<CodedTicket> find_coded(const State& state, std::string_view code) {
  const auto name = state.secret ? read_code(*state.secret, without_framing(code)) : std::nullopt;
  const OrderHandle handle = name ? state.orders.find(name->order) : OrderHandle{};
  if (!handle || made_by(state.orders[handle]) != name->made_by) return refuse_unknown_ticket();
  const StoredOrder& order = state.orders[handle];
  const StoredTicket* ticket =
      std::ranges::find(order.tickets, name->serial, &StoredTicket::serial);
  return CodedTicket{handle, &order, ticket == order.tickets.end() ? nullptr : ticket};
}

std::vector<const StoredTicket*> tickets_with_code(const CodedTicket& coded) {
  const StoredOrder& order = *coded.order;
  std::vector<const StoredTicket*> tickets;
  for (std::size_t at = order.position_of(*coded.ticket); at < order.tickets.size();
       at += code_stride(order))
    tickets.push_back(&order.tickets[at]);
  return tickets;
}

Checked<void> check_serials(const StoredOrder& order, std::size_t wanted) {
  if (wanted <= order.serials_left()) return {};
  return over_limit("codes_per_order", UINT16_MAX,
                    "the order's tickets have been swapped or reissued too often");
}

Verdict decide(const State& state, const msg::GetTickets& request, const Context& context) {
  return with_sold_order(state, request, context.now,
                         [](const StoredOrder&) { return Unchanged{}; });
}

Verdict decide(const State& state, const msg::ReissueTicket& request, const Context& context) {
  return with_sold_order(state, request, context.now, [&](const StoredOrder& order) -> Verdict {
    const auto coded = find_coded(state, request.code);
    if (!coded || coded->order != &order) return refuse_unknown_ticket();
    if (coded->ticket == nullptr) return Unchanged{};
    const auto is_gone = [](const StoredTicket* ticket) {
      return ticket->refunded && ticket->resale != Resale::offered;
    };
    if (std::ranges::all_of(tickets_with_code(*coded), is_gone))
      return refuse_refunded(showing_of(state, order, *coded->ticket));
    USHER_TRY(check_not_frozen(state, order));
    USHER_TRY(check_serials(order, 1));
    return TicketReissued{ticket_facts(state, order, *coded->ticket), Name(context.caller)};
  });
}

Answered answer(const State& state, const msg::GetTickets& request, Instant /*now*/,
                msg::Tickets& out) {
  const StoredOrder& order = state.orders[state.orders.find({request.order})];
  out = {.order = request.order, .currency = std::string(currency_of(state, order))};
  const OrderMoney money = money_of(order);
  for (std::size_t at = 0; at < money.size(); ++at) {
    const StoredTicket& ticket = order.tickets[at];
    if (ticket.refunded) continue;
    out.tickets.push_back({.code = ticket_code(state, order, ticket),
                           .price = ticket.price.minor,
                           .share = money[at].share.minor});
    describe_ticket(showing_of(state, order, ticket), order, ticket, out.tickets.back());
  }
  return {};
}

Answered answer(const State& state, const msg::ReissueTicket& request, Instant now,
                msg::Tickets& out) {
  return answer(state, msg::GetTickets{request.order}, now, out);
}

Verdict decide(const State& state, const msg::ScanTicket& request, const Context& context) {
  if (request.scan.is_nil()) return invalid("a scan needs an id: pick a random UUID");
  if (!request.showing.empty()) USHER_TRY(find_showing(state, request.showing));
  USHER_TRY_LET(coded, find_to_scan(state, request, context.now));
  const auto [handle, order, ticket] = coded;
  const Scan* same = find_scan(coded, &Scan::id, request.scan);
  if (same != nullptr && same->stands()) return Unchanged{};
  if (order->is_overdue(context.now)) return ExpireFirst{handle};

  const StoredShowing& showing = showing_of(state, *order, *ticket);
  const ShowingDetails& details = showing.details;
  USHER_TRY(check_not_refunded(showing, *order, *ticket));
  USHER_TRY(check_unused(showing, *order, *ticket));
  if (!request.showing.empty() && request.showing != details.name.view()) {
    return refuse_in(showing, Status::wrong_showing,
                     fmt::format("the ticket is for {}, which starts at {}", details.name.view(),
                                 format_instant(details.starts_at)));
  }
  USHER_TRY(check_entry_is_open(showing, context.now));
  USHER_TRY(check_not_over(*order));
  // Its first answer would let someone in on a ticket that stays unused.
  if (same != nullptr) {
    return refuse(Status::wrong_state, "this scan was undone: scan the ticket under a new id");
  }
  return TicketScanned{ticket_facts(state, *order, *ticket), {request.scan}, Name(context.caller)};
}

Verdict decide(const State& state, const msg::UnscanTicket& request, const Context& context) {
  if (request.unscan.is_nil()) return invalid("an unscan needs an id: pick a random UUID");
  USHER_TRY_LET(coded, find_to_unscan(state, request));
  const auto [handle, order, ticket] = coded;
  if (find_scan(coded, &Scan::undone_by, request.unscan) != nullptr) return Unchanged{};
  if (order->is_overdue(context.now)) return ExpireFirst{handle};

  USHER_TRY(check_not_refunded(showing_of(state, *order, *ticket), *order, *ticket));
  USHER_TRY(check_not_over(*order));
  if (order->scan_of(*ticket) == nullptr) {
    return refuse(Status::wrong_state, "the ticket is unused, so there is no scan to undo");
  }
  USHER_TRY(check_not_frozen(state, *order));
  if (std::ranges::count(order->extras->scans, false, &Scan::stands) >= kMaxUndoneScans) {
    return over_limit("unscans_per_order", kMaxUndoneScans,
                      fmt::format("at most {} scans of an order can be undone", kMaxUndoneScans));
  }
  return TicketUnscanned{
      ticket_facts(state, *order, *ticket), {request.unscan}, Name(context.caller)};
}

Answered answer(const State& state, const msg::ScanTicket& request, Instant now,
                msg::Admission& out) {
  out = admission_of(state, *find_to_scan(state, request, now), request.scan);
  return {};
}

Answered answer(const State& state, const msg::UnscanTicket& request, Instant /*now*/,
                msg::Admission& out) {
  const CodedTicket coded = *find_to_unscan(state, request);
  out = admission_of(state, coded, find_scan(coded, &Scan::undone_by, request.unscan)->id.uuid);
  return {};
}

Result<void> apply(State& state, Stamp stamp, const TicketScanned& decision) {
  USHER_TRY_LET(found, live_ticket(state, decision.facts));
  const auto [order, ticket] = found;
  if (order->scan_of(*ticket) != nullptr) return Error{"the ticket has already been scanned"};
  order->need_extras().scans.push_back({ticket->serial, decision.scan, stamp.at});
  return {};
}

std::optional<msg::Event> event_of(const TicketScanned& scanned) {
  return ticket_event(EventType::ticket_scanned, scanned.facts);
}

Result<void> apply(State& state, Stamp /*stamp*/, const TicketUnscanned& decision) {
  USHER_TRY_LET(found, live_ticket(state, decision.facts));
  const auto [order, ticket] = found;
  if (order->scan_of(*ticket) == nullptr) return Error{"the ticket has no scan to undo"};
  if (decision.unscan.uuid.is_nil()) return Error{"a scan is undone without an id"};
  for (Scan& scan : order->extras->scans) {
    if (scan.serial == ticket->serial && scan.stands()) scan.undone_by = decision.unscan;
  }
  return {};
}

std::optional<msg::Event> event_of(const TicketUnscanned& unscanned) {
  return ticket_event(EventType::ticket_unscanned, unscanned.facts);
}

Result<void> apply(State& state, Stamp /*stamp*/, const TicketReissued& decision) {
  USHER_TRY_LET(found, live_ticket(state, decision.facts, true));
  const auto [order, ticket] = found;
  if (order->serials_left() == 0) return Error{"the order has used up its serials"};
  const std::uint16_t serial = order->take_serial();
  for (Scan& scan : order->extras->scans) {
    if (scan.serial == ticket->serial) scan.serial = serial;
  }
  ticket->serial = serial;
  return {};
}

std::optional<msg::Event> event_of(const TicketReissued& reissued) {
  return ticket_event(EventType::ticket_reissued, reissued.facts);
}

}  // namespace usher::engine
