#include "engine/payments/refund_draft.hpp"

#include <algorithm>
#include <set>

#include "engine/orders/order_changes.hpp"
#include "engine/visits/visits.hpp"

namespace usher::engine {

Balance balance_of(const State& state, const StoredOrder& order) {
  if (!order.payment) return {};
  const StoredPayment& payment = state.ledger[order.payment];
  return {payment.amount, payment.refunded()};
}

RefundDraft::RefundDraft(const State& state, const StoredOrder& order)
    : state_(state),
      order_(order),
      balance_(balance_of(state, order)),
      money_(money_of(order, balance_.refunded)),
      added_(order.tickets.size()) {}

void RefundDraft::add(const StoredTicket& ticket, bool taken) {
  const std::size_t position = position_of(ticket);
  USHER_CHECK(!added_[position] && !(taken && ticket.refunded));
  added_[position] = true;
  taken_ += taken;
  const ShowingDetails& showing = showing_of(state_, order_, ticket).details;
  lines_.push_back({.position = static_cast<std::uint16_t>(position),
                    .showing = showing.name,
                    .plan_id = showing.plan_id,
                    .place = ticket.place,
                    .price = ticket.price,
                    .share = money_[position].share,
                    .taken = taken});
}

bool RefundDraft::takes_the_rest() const {
  return std::cmp_equal(taken_, std::ranges::count(order_.tickets, false, &StoredTicket::refunded));
}

void RefundDraft::mark_used() {
  if (!order_.has_scans()) return;
  // Half of a couple seat cannot be sold, so the other half stays off sale with it.
  std::set<std::pair<std::uint8_t, Place>> partners;
  for (RefundLine& line : lines_) {
    const StoredTicket& ticket = order_.tickets[line.position];
    line.used = line.taken && order_.scan_of(ticket) != nullptr;
    if (!line.used || !line.place.is_seat()) continue;
    const StoredPlan& plan = *showing_of(state_, order_, ticket).plan;
    if (!plan.seating().has_couples()) continue;
    if (const auto partner = plan.seating().partner_of(line.place.index())) {
      partners.emplace(ticket.part, Place::seat(*partner));
    }
  }
  for (RefundLine& line : lines_) {
    line.used = line.used || partners.contains({order_.tickets[line.position].part, line.place});
  }
}

Amount RefundDraft::kept_so_far() const {
  Amount kept;
  if (!order_.payment) return kept;
  for (const RefundLine& line : lines_) kept += money_[line.position].kept();
  return kept;
}

Amount RefundDraft::usual_amount() const {
  return std::clamp(kept_so_far(), Amount{}, balance_.left());
}

void RefundDraft::spread(Amount amount) {
  std::ranges::sort(lines_, {}, &RefundLine::position);
  std::vector<Amount> weights;
  weights.reserve(lines_.size());
  for (const RefundLine& line : lines_) {
    weights.push_back(std::max(money_[line.position].kept(), Amount{}));
  }
  const std::vector<Amount> parts = share_out(amount, weights);
  for (std::size_t at = 0; at < lines_.size(); ++at) lines_[at].amount = parts[at];
  std::erase_if(lines_,
                [](const RefundLine& line) { return !line.taken && line.amount == Amount{}; });
}

Decision RefundDraft::decide(RefundFacts facts, Fingerprint fingerprint, const Name& by,
                             Instant now) && {
  facts.payment = Name(state_.ledger.reference_of(order_.payment));
  facts.order = order_.id;
  facts.currency = currency_of(state_, order_);
  facts.kept = kept_so_far() - facts.amount;
  spread(facts.amount);
  facts.lines = std::move(lines_);

  OrderFacts rest = next_facts(state_, order_);
  if (!takes_tickets()) {
    return RemainderRefunded{std::move(rest), std::move(facts), by,
                             order_.state,    order_.deadline,  fingerprint};
  }
  if (takes_the_rest()) return OrderRefunded{std::move(rest), std::move(facts), fingerprint, by};

  TicketsByShowing taken;
  for (ShowingTickets& item : rest.items) item.tickets.clear();
  for (std::size_t at = 0; at < money_.size(); ++at) {
    const StoredTicket& ticket = order_.tickets[at];
    if (ticket.refunded) continue;
    ShowingTickets& item = rest.items[ticket.part];
    if (added_[at] && (taken.empty() || taken.back().showing != item.showing)) {
      taken.push_back({item.showing, item.plan_id});
    }
    (added_[at] ? taken.back() : item)
        .tickets.push_back({ticket.place, ticket.price, money_[at].share});
  }
  const auto visit = replan_visit(state_, order_, rest.items, now);
  return TicketsRefunded{
      std::move(rest), std::move(taken), std::move(facts), fingerprint, by, order_.state, visit};
}

}  // namespace usher::engine
