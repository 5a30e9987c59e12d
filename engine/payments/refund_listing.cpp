// Refunds in pages, and the search among them.

#include <algorithm>
#include <set>

#include "engine/access/ownership.hpp"
#include "engine/history/former_orders.hpp"
#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"

namespace usher::engine {
namespace {

// What a refund does not say itself.
struct RefundParties {
  RefundParties(const State& state, const StoredRefund& refund) {
    const std::optional<KnownOrder> payer = find_payer(state, refund);
    if (payer) buyer = payer->buyer();
    if (!refund.showing.empty()) showings.push_back(refund.showing);
    for (const RefundLine& line : refund.lines) {
      if (showings.empty() || showings.back() != line.showing.view())
        showings.push_back(line.showing);
    }
    if (!showings.empty()) return;
    if (const auto holder = find_known_order(state, refund.order, refund.sequence)) {
      for (const Part& part : holder->order().parts)
        showings.push_back(state.showings[part.showing].details.name);
    }
  }

  Name buyer;
  std::vector<std::string_view> showings;
};

class RefundListing {
 public:
  RefundListing(const State& state, const msg::ListRefunds& request, msg::VenueScope venues,
                msg::RefundPage& page)
      : state_(state), request_(request), venues_(venues), page_(page), budget_(request.limit) {}

  void list(const auto& entries, Sequence from, auto&& key_of) {
    Sequence last = 0;
    std::size_t foreign = 0;
    for (auto entry = entries.lower_bound(first_refund_key(from)); entry != entries.end();
         ++entry) {
      const StoredRefund& refund = state_.ledger.refunds().at(key_of(*entry));
      const bool is_foreign = !is_within(venues_, state_, refund);
      // A cursor names a decision, so a page does not end among the refunds of one.
      if (std::exchange(last, refund.sequence) != refund.sequence &&
          (is_foreign ? ++foreign > kMostForeignPerPage : budget_.is_spent())) {
        page_.next = format_cursor({.sequence = refund.sequence});
        return;
      }
      if (!is_foreign && !add_if_wanted(refund)) budget_.skip();
    }
  }

 private:
  bool passes_own_filters(const StoredRefund& refund) const {
    return (request_.showing.empty() || refund.showing.view() == request_.showing) &&
           (request_.payment.empty() || refund.payment == request_.payment) &&
           (refund.is_due() || (request_.include_settled && !state_.ledger.is_filed(refund))) &&
           (request_.venue.empty() || venue_of(state_, refund) == request_.venue);
  }

  bool passes_filters_on(const StoredRefund& refund, const RefundParties& parties) const {
    const auto has_part = [&](std::string_view text) {
      return text.find(request_.search) != std::string_view::npos;
    };
    return (request_.buyer.empty() || parties.buyer.view() == request_.buyer) &&
           (request_.for_showing.empty() ||
            std::ranges::count(parties.showings, request_.for_showing) > 0) &&
           (has_part(parties.buyer) || has_part(refund.payment) ||
            std::ranges::any_of(parties.showings, has_part) ||
            has_part(to_string(refund.order.uuid)) || has_part(to_string(refund.id.uuid)));
  }

  bool add_if_wanted(const StoredRefund& refund) {
    if (!passes_own_filters(refund)) return false;
    std::optional<RefundParties> parties;
    if (request_.in_full || !request_.buyer.empty() || !request_.for_showing.empty() ||
        !request_.search.empty()) {
      budget_.add_work(kWorkOfUnpacking / 2);
      if (!passes_filters_on(refund, parties.emplace(state_, refund))) return false;
    }
    budget_.add_result(refund.lines.size());
    msg::Refund& described = page_.refunds.emplace_back(describe_refund(state_, refund));
    if (!request_.in_full || !parties) return true;
    described.buyer = parties->buyer;
    if (!parties->showings.empty()) described.for_showing = parties->showings.front();
    return true;
  }

  const State& state_;
  const msg::ListRefunds& request_;
  msg::VenueScope venues_;
  msg::RefundPage& page_;
  PageBudget budget_;
};

}  // namespace

Answered answer(const State& state, const msg::ListRefunds& request, Instant /*now*/,
                msg::VenueScope venues, msg::RefundPage& out) {
  constexpr std::size_t kMostOfAnOrder = 4096;
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  out = {};
  const Ledger& ledger = state.ledger;
  RefundListing listing(state, request, venues, out);
  if (!request.order.is_nil() || !request.payment.empty()) {
    const StoredPayment* payment = ledger.find_payment(request.payment);
    if (request.order.is_nil() && payment == nullptr) return {};
    const std::vector<RefundKey> keys = ledger.latest_refunds_about(
        request.order.is_nil() ? payment->order : OrderId{request.order}, kMostOfAnOrder);
    listing.list(std::set(keys.begin(), keys.end()), cursor.sequence, std::identity());
  } else if (request.include_settled) {
    listing.list(ledger.refunds(), cursor.sequence, [](const auto& entry) { return entry.first; });
  } else {
    listing.list(ledger.refunds_due(), cursor.sequence, std::identity());
  }
  return {};
}

}  // namespace usher::engine
