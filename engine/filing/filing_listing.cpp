#include <algorithm>

#include "engine/requests/operations.hpp"
#include "engine/requests/paging.hpp"
#include "engine/requests/validation.hpp"

namespace usher::engine {
namespace {

constexpr std::size_t kPaymentsPerEntry = 256;

bool concerns(const StoredFiling& filing, const msg::ListFilings& request) {
  return filing.times && to_ms(filing.times->last) >= request.from_at &&
         (request.to_at == 0 || to_ms(filing.times->first) < request.to_at);
}

// Lists the payments of a filing that has no file yet. False if the page filled up.
bool list_unwritten(const State& state, const StoredFiling& filing, const Cursor& from,
                    PageBudget& budget, msg::FilingPage& out) {
  const Ledger::Arrivals& payments = state.filings.find_leaving(filing.archive)->payments;
  for (auto at = payments.lower_bound({from.starts_at, from.showing}); at != payments.end();) {
    if (budget.is_spent()) {
      out.next = format_cursor(
          {.starts_at = at->first, .showing = Name(at->second), .sequence = filing.archive});
      return false;
    }
    out.filings.push_back({.filed_at = to_ms(filing.filed_at)});
    std::size_t work = 0;
    for (; at != payments.end() && work < kPaymentsPerEntry; ++at) {
      const StoredPayment& payment = *state.ledger.find_payment(at->second);
      work += 1 + payment.refunds.size();
      if (payment.refunds.empty()) continue;
      out.filings.back().payments.push_back(state.ledger.describe(payment));
    }
    budget.add_result(work);
  }
  return true;
}

}  // namespace

Answered answer(const State& state, const msg::ListFilings& request, Instant /*now*/,
                msg::FilingPage& out) {
  if (!is_instant(request.from_at) || !is_instant(request.to_at)) {
    return invalid("the times must lie between the years 1970 and 9999");
  }
  // Its sequence is a filing's, and its time and name stand for a payment's time and reference.
  const auto cursor = parse_cursor(request.after);
  USHER_TRY(cursor);
  out = {};
  PageBudget budget(request.limit);
  const std::vector<StoredFiling>& all = state.filings.all();
  const auto unwritten = all.begin() + static_cast<std::ptrdiff_t>(state.filings.written());
  for (auto filing = std::ranges::lower_bound(all, cursor->sequence, {}, &StoredFiling::archive);
       filing != all.end(); ++filing) {
    if (budget.is_spent()) {
      out.next = format_cursor({.sequence = filing->archive});
      break;
    }
    if (!concerns(*filing, request)) {
      budget.pass_over();
    } else if (filing < unwritten) {
      budget.add_result(0);
      out.filings.push_back({to_ms(filing->filed_at), filing->archive});
    } else if (!list_unwritten(state, *filing,
                               filing->archive == cursor->sequence ? *cursor : Cursor(), budget,
                               out)) {
      break;
    }
  }
  return {};
}

}  // namespace usher::engine
