#include "engine/history/history.hpp"

#include <algorithm>
#include <tuple>

#include "engine/orders/order_changes.hpp"
#include "engine/orders/order_reply.hpp"
#include "engine/requests/operations.hpp"

namespace usher::engine {
namespace {

constexpr std::size_t kMostRefundsTold = 200;
constexpr std::size_t kMostScansTold = 500;

// A refund that concerns an order.
struct OrderRefund {
  const StoredRefund* refund = nullptr;
  const StoredPayment* payment = nullptr;  // null if nothing was paid
  bool is_to_another = false;              // the order had its tickets by a transfer

  bool bought_nothing() const { return payment != nullptr && !payment->accepted; }
};

// Oldest first, among the latest `most`. They are the order's own, and those that come back to its
// payment for tickets that it gave to another buyer.
std::vector<OrderRefund> refunds_concerning(const State& state, const KnownOrder& known,
                                            std::size_t most) {
  const StoredOrder& order = known.order();
  const Ledger& ledger = state.ledger;
  const auto is_anothers = [&](const std::optional<KnownOrder>& other) {
    return other && other->buyer() != known.buyer();
  };
  std::vector<OrderRefund> found;
  for (const RefundKey key : ledger.latest_refunds_about(order.id, most)) {
    const StoredRefund& refund = ledger.refunds().at(key);
    if (refund.sequence < order.created.sequence || ledger.is_filed(refund)) continue;
    OrderRefund one{&refund, ledger.find_payment(refund.payment)};
    if (refund.order != order.id) {
      const auto holder = find_known_order(state, refund.order, refund.sequence);
      if (holder && !is_anothers(holder)) continue;
    } else if (one.payment != nullptr && one.payment->order != order.id) {
      one.is_to_another = is_anothers(find_payer(state, refund));
    }
    found.push_back(one);
  }
  std::ranges::reverse(found);
  return found;
}

struct Ending {
  EndReason reason{};
  Instant at;
  std::string_view showing;
};

Ending ending_by_refund(const StoredOrder& order, const std::vector<OrderRefund>& refunds) {
  for (std::size_t at = refunds.size(); at-- > 0;) {
    const StoredRefund& refund = *refunds[at].refund;
    // 0.1.0 kept no lines.
    const bool took_tickets =
        refund.lines.empty() || std::ranges::any_of(refund.lines, &RefundLine::taken);
    if (refund.order != order.id || refund.part != 0 || refunds[at].bought_nothing() ||
        !took_tickets) {
      continue;
    }
    using enum msg::RefundReason;
    return {refund.reason == showing_cancelled ? EndReason::showing_cancelled
            : refund.reason == returned        ? EndReason::returned
                                               : EndReason::refunded,
            refund.created_at, refund.showing};
  }
  return {EndReason::refunded};
}

Ending ending_of_visit(const Visit& visit) {
  if (visit.checked_in_at == Instant()) return {EndReason::not_checked_in, visit.ended_at};
  return {visit.ended_at < visit.times.ends_at ? EndReason::left : EndReason::time_over,
          visit.ended_at};
}

// An expiry is noted only once a late payment has undone it.
bool is_last_ending(const HistoryNote& note) {
  return note.kind == HistoryKind::ended && note.end_reason != EndReason::timed_out;
}

std::optional<Ending> ending_of(const StoredOrder& order, const std::vector<OrderRefund>& refunds) {
  if (occupancy_of(order.state) != SeatState::free) return std::nullopt;
  Instant handed_over_at;
  for (const HistoryNote& note : order.notes()) {
    if (is_last_ending(note)) return Ending{note.end_reason, note.at, note.subject};
    if (!note.other_order.uuid.is_nil()) handed_over_at = note.at;
  }
  const Visit visit = order.visit() != nullptr ? *order.visit() : Visit{};
  switch (order.state) {
    case OrderState::expired:
      return Ending{EndReason::timed_out, order.deadline};
    case OrderState::released:
      return Ending{EndReason::gave_up, order.deadline};
    case OrderState::cancelled:
      return Ending{EndReason::returned};
    case OrderState::exchanged:
      return Ending{EndReason::exchanged, handed_over_at};
    case OrderState::transferred:
      return Ending{EndReason::transferred, handed_over_at};
    case OrderState::no_show:
      return Ending{EndReason::no_show, visit.ended_at};
    case OrderState::completed:
      return ending_of_visit(visit);
    default:
      return ending_by_refund(order, refunds);
  }
}

msg::HistoryTicket history_ticket(std::string_view showing, PlanId plan, Place place) {
  msg::HistoryTicket ticket{std::string(showing), static_cast<std::uint32_t>(plan)};
  if (place.is_seat()) {
    ticket.seats = {place.index()};
  } else {
    ticket.area = place.index();
  }
  return ticket;
}

std::vector<msg::HistoryTicket> history_tickets(const std::vector<NotedItem>& items) {
  std::vector<msg::HistoryTicket> tickets;
  for (const NotedItem& item : items) {
    for (const std::uint32_t seat : item.seats)
      tickets.push_back({item.showing, item.plan_id, {seat}});
    if (item.area)
      tickets.insert(tickets.end(), item.quantity, {item.showing, item.plan_id, {}, item.area});
  }
  return tickets;
}

std::optional<bool> true_or_none(bool fact) { return fact ? std::optional(true) : std::nullopt; }

class HistoryWriter {
 public:
  HistoryWriter(const State& state, const StoredOrder& order, msg::OrderHistory& out)
      : state_(state), order_(order), out_(out) {}

  void write(const std::vector<OrderRefund>& refunds) && {
    add_beginning();
    for (const HistoryNote& note : order_.notes()) add_note(note);
    for (const OrderRefund& refund : refunds) add_refund(refund);
    add_scans();
    if (const auto ending = ending_of(order_, refunds)) {
      msg::HistoryEntry& entry = add(HistoryKind::ended, ending->at, Stage::end);
      entry.end_reason = ending->reason;
      entry.showing = ending->showing;
    }
    // The clock may have been set back since the order was made.
    std::ranges::sort(entries_.begin() + 1, entries_.end(), {}, [](const Entry& entry) {
      return std::tuple(entry.told.at == 0, entry.told.at, entry.stage, entry.sequence,
                        entry.number);
    });
    for (Entry& entry : entries_) out_.history.push_back(std::move(entry.told));
  }

 private:
  // Not all entries know their decision, so this orders those of one millisecond.
  enum class Stage : std::uint8_t { unpaid, paid, door, later, settled, end };
  struct Entry {
    Stage stage{};
    Sequence sequence = 0;
    std::size_t number = 0;
    msg::HistoryEntry told;
  };

  msg::HistoryEntry& add(HistoryKind kind, Instant at, Stage stage, Sequence sequence = 0) {
    entries_.push_back({stage, sequence, entries_.size(), {.kind = kind, .at = to_ms(at)}});
    return entries_.back().told;
  }

  static void describe_source(const PaymentSource& source, msg::HistoryEntry& entry) {
    source.describe(entry);
    entry.by = source.by();
  }

  static void describe_money(Amount amount, std::string_view currency, std::string_view payment,
                             msg::HistoryEntry& entry) {
    entry.amount = amount.minor;
    entry.currency = currency;
    entry.payment = payment;
  }

  void add_beginning() {
    msg::HistoryEntry& made = add(HistoryKind::made, order_.created.at, Stage::unpaid);
    if (const OrderOrigin* origin = order_.origin()) {
      made.other_order = origin->order.uuid;
      made.by_transfer = true_or_none(origin->is_transfer);
    }
    if (order_.checkout_second != 0) {
      add(HistoryKind::checked_out,
          order_.created.at + std::chrono::seconds(order_.checkout_second - 1), Stage::unpaid);
    }
    if (order_.payment) {
      const StoredPayment& payment = state_.ledger[order_.payment];
      msg::HistoryEntry& paid = add(HistoryKind::paid, payment.received_at, Stage::paid);
      describe_money(payment.amount, payment.currency, payment.reference, paid);
      describe_source(state_.ledger.source_of(payment), paid);
    }
    if (const Visit* visit = order_.visit(); visit != nullptr && visit->checked_in_at != Instant())
      add(HistoryKind::checked_in, visit->checked_in_at, Stage::door);
  }

  Stage stage_of(const HistoryNote& note) const {
    using enum HistoryKind;
    if (note.kind == paid) return Stage::paid;
    const auto is_later_checkout = [&](const HistoryNote& other) {
      return other.kind == checked_out && other.sequence >= note.sequence;
    };
    const bool is_unpaid = note.kind == declined || note.kind == ended ||
                           std::ranges::any_of(order_.notes(), is_later_checkout);
    return is_unpaid ? Stage::unpaid : Stage::later;
  }

  void add_note(const HistoryNote& note) {
    out_.history_cut = out_.history_cut || note.follows_gap;
    if (is_last_ending(note)) return;
    msg::HistoryEntry& entry = add(note.kind, note.at, stage_of(note), note.sequence);
    entry.tickets = history_tickets(note.tickets);
    entry.new_tickets = history_tickets(note.new_tickets);
    entry.other_order = note.other_order.uuid;
    describe_source(note.source, entry);
    if (note.kind == HistoryKind::paid || !entry.other_order.is_nil())
      describe_money(note.amount, currency_of(state_, order_), {}, entry);
    if (note.kind == HistoryKind::ended) entry.end_reason = note.end_reason;
    (note.kind == HistoryKind::transferred ? entry.to : entry.payment) = note.subject;
  }

  void add_refund(const OrderRefund& one) {
    const StoredRefund& refund = *one.refund;
    const auto add_with_money = [&](HistoryKind kind, Instant at, Stage stage) -> auto& {
      msg::HistoryEntry& entry = add(kind, at, stage, refund.sequence);
      describe_money(refund.amount, refund.currency, refund.payment, entry);
      entry.reported_amount = refund.reported_amount;
      entry.refund = refund.id.uuid;
      entry.to_payer = true_or_none(one.is_to_another);
      return entry;
    };
    const bool is_of_nothing = refund.amount == Amount{} && refund.reported_amount.empty();
    const bool is_paid_back = !refund.is_due() && !is_of_nothing;
    if (is_paid_back) {
      add_with_money(HistoryKind::refund_settled, refund.settled_at, Stage::settled).by =
          refund.settlement ? refund.settlement->by : "";
    }
    msg::HistoryEntry& entry = add_with_money(
        one.bought_nothing() ? HistoryKind::payment_unmatched : HistoryKind::refunded,
        refund.created_at, Stage::later);
    entry.reason = refund.reason;
    entry.showing = refund.showing;
    entry.by = refund.by;
    entry.refund_state = is_paid_back    ? msg::RefundState::paid_back
                         : is_of_nothing ? msg::RefundState::nothing
                                         : msg::RefundState::due;
    if (is_paid_back) entry.settled_at = to_ms(refund.settled_at);
    if (one.bought_nothing()) describe_source(state_.ledger.source_of(*one.payment), entry);
    if (refund.order != order_.id) {
      // Which tickets another buyer has had since is their own affair.
      entry.other_order = refund.order.uuid;
      return;
    }
    if (refund.kept != Amount{}) entry.kept = refund.kept.minor;
    for (const RefundLine& line : refund.lines) {
      if (line.taken)
        entry.tickets.push_back(history_ticket(line.showing, line.plan_id, line.place));
    }
  }

  void add_scans() {
    if (!order_.extras) return;
    const std::span<const Scan> scans = order_.extras->scans;
    out_.history_cut = out_.history_cut || scans.size() > kMostScansTold;
    for (const Scan& scan : scans.last(std::min(scans.size(), kMostScansTold))) {
      msg::HistoryEntry& entry =
          add(scan.is_exit ? HistoryKind::exited : HistoryKind::scanned, scan.at, Stage::door);
      entry.undone = true_or_none(!scan.stands());
      const auto* ticket = std::ranges::find(order_.tickets, scan.serial, &StoredTicket::serial);
      if (ticket == order_.tickets.end()) continue;
      const StoredShowing& showing = showing_of(state_, order_, *ticket);
      entry.gate = showing.door.name_of(scan.gate);
      entry.tickets = {history_ticket(showing.details.name, showing.plan_of(ticket->place).id(),
                                      ticket->place.plain())};
    }
  }

  const State& state_;
  const StoredOrder& order_;
  msg::OrderHistory& out_;
  std::vector<Entry> entries_;
};

msg::Order describe_with(const State& state, const KnownOrder& known,
                         const std::vector<OrderRefund>& refunds, msg::FrameBuffer& scratch) {
  msg::Order order = describe_order(state, known.order(), known.buyer(), scratch);
  for (const OrderRefund& one : refunds) {
    const StoredRefund& refund = *one.refund;
    if (one.is_to_another || refund.amount == Amount{}) continue;
    std::optional<std::int64_t>& sum = refund.is_due() ? order.refund_due : order.paid_back;
    sum = sum.value_or(0) + (refund.currency.view() == order.currency ? refund.amount.minor : 0);
  }
  if (const auto ending = ending_of(known.order(), refunds)) order.end_reason = ending->reason;
  order.archived = true_or_none(known.is_former());
  return order;
}

// More than an order can have, but for payments that bought nothing.
constexpr std::size_t kMostRefundsAddedUp = 2 * kMaxTicketsPerOrder;

}  // namespace

msg::Order describe_in_full(const State& state, const KnownOrder& known, msg::FrameBuffer& scratch,
                            std::size_t& work) {
  const std::vector<OrderRefund> refunds = refunds_concerning(state, known, kMostRefundsAddedUp);
  work += refunds.size();
  return describe_with(state, known, refunds, scratch);
}

Verdict decide(const State& state, const msg::GetHistory& request, const Context& context) {
  return decide(state, msg::GetOrder{request.order}, context);
}

Answered answer(const State& state, const msg::GetHistory& request, Instant /*now*/,
                msg::OrderHistory& out) {
  const std::optional<KnownOrder> known = find_known_order(state, {request.order});
  if (!known) return refuse_unknown(Status::unknown_order, "order", to_string(request.order));
  std::vector<OrderRefund> refunds = refunds_concerning(state, *known, kMostRefundsAddedUp);
  msg::FrameBuffer scratch;
  out = {.order = describe_with(state, *known, refunds, scratch),
         .history_cut = refunds.size() > kMostRefundsTold};
  if (out.history_cut) refunds.erase(refunds.begin(), refunds.end() - kMostRefundsTold);
  HistoryWriter(state, known->order(), out).write(refunds);
  return {};
}

}  // namespace usher::engine
