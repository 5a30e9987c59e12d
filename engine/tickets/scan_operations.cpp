// The door: admitting a ticket, and undoing that.

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/tickets/ticket_codes.hpp"
#include "engine/tickets/ticket_facts.hpp"

namespace usher::engine {
namespace {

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

Checked<void> check_not_refunded(const StoredShowing& showing, const StoredOrder& order,
                                 const StoredTicket& ticket) {
  if (ticket.refunded || order.state == OrderState::refunded ||
      order.state == OrderState::cancelled || showing.closure.is_cancelled()) {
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
  describe_ticket(showing, order, ticket, refused.facts);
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
  Refused refused = refuse_in(
      showing, Status::too_early,
      fmt::format("the ticket is for {}, which starts at {}; its entry_before admits from {}",
                  details.name.view(), format_instant(details.starts_at),
                  format_instant(opens_at)));
  refused.facts.retry_after_ms = (opens_at - now).count();
  return refused;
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

}  // namespace

Verdict decide(const State& state, const msg::ScanTicket& request, const Context& context) {
  if (request.scan.is_nil()) return invalid("a scan needs an id: pick a random UUID");
  if (!request.showing.empty()) USHER_TRY(find_showing(state, request.showing));
  const auto coded = find_current(state, request.code);
  USHER_TRY(coded);
  const auto [handle, order, ticket] = *coded;
  const Scan* same = find_scan(*coded, &Scan::id, request.scan);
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
  const auto coded = find_current(state, request.code);
  USHER_TRY(coded);
  const auto [handle, order, ticket] = *coded;
  if (find_scan(*coded, &Scan::undone_by, request.unscan) != nullptr) return Unchanged{};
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

Answered answer(const State& state, const msg::ScanTicket& request, Instant /*now*/,
                msg::Admission& out) {
  out = admission_of(state, *find_coded(state, request.code), request.scan);
  return {};
}

Answered answer(const State& state, const msg::UnscanTicket& request, Instant /*now*/,
                msg::Admission& out) {
  const CodedTicket coded = *find_coded(state, request.code);
  out = admission_of(state, coded, find_scan(coded, &Scan::undone_by, request.unscan)->id.uuid);
  return {};
}

}  // namespace usher::engine
