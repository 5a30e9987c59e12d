#include <algorithm>

#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"
#include "engine/requests/validation.hpp"

namespace usher::engine {

Answered answer(const State& state, const msg::ListPayments& request, Instant /*now*/,
                msg::PaymentPage& out) {
  if (!is_instant(request.from_at) || !is_instant(request.to_at)) {
    return invalid("the times must lie between the years 1970 and 9999");
  }
  // Its time and name stand for a payment's time and reference.
  const auto cursor = parse_cursor(request.after);
  USHER_TRY(cursor);
  using Arrival = Ledger::Arrivals::value_type;
  const Ledger::Arrivals& arrivals = state.ledger.arrivals();
  out = {};
  PageBudget budget(request.limit);
  for (auto entry = arrivals.lower_bound(std::max(Arrival(cursor->starts_at, cursor->showing),
                                                  Arrival(instant_from_ms(request.from_at), "")));
       entry != arrivals.end(); ++entry) {
    const auto& [received_at, reference] = *entry;
    if (request.to_at != 0 && to_ms(received_at) >= request.to_at) break;
    if (budget.is_spent()) {
      out.next = format_cursor({.starts_at = received_at, .showing = Name(reference)});
      break;
    }
    const StoredPayment& payment = *state.ledger.find_payment(reference);
    if (state.ledger.is_filed(payment)) {
      budget.pass_over();
      continue;
    }
    std::size_t parts = 0;
    for (const msg::Refund& refund :
         out.payments.emplace_back(state.ledger.describe(payment)).refunds) {
      parts += 1 + refund.tickets.size();
    }
    budget.add_result(parts);
  }
  return {};
}

}  // namespace usher::engine
