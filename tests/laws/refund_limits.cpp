// Law 2. No payment is refunded for more than itself, and no showing's takings are below zero
// unless staff gave more than was paid.
//
// Takings are checked for each order, so that other buyers' money cannot hide a loss.

#include <fmt/format.h>

#include "tests/laws/checks.hpp"

namespace usher::laws {
namespace {

Result<void> check_settled(const Change& change) {
  const msg::EventRefund& refund = *change.event.refund;
  const auto due = change.books.refunds_due.find(refund.refund);
  const Money owed = due == change.books.refunds_due.end() ? 0 : due->second;
  change.count("law 2: a refund was settled");
  if (refund.amount == owed) return {};
  return Error{fmt::format("{} was paid back, and {} was due", refund.amount, owed)};
}

}  // namespace

Result<void> check_refund_limits(const Change& change) {
  const auto& [event, books, before, after, tally] = change;
  if (event.type == EventType::refund_settled) return check_settled(change);
  if (!event.order) return {};
  if (after.refunded < before.refunded || after.refunded > after.paid) {
    return Error{fmt::format("{} was paid, and refunds go from {} to {}", after.paid,
                             before.refunded, after.refunded)};
  }
  if (after.refunded > before.refunded) {
    change.count("law 2: a refund");
    change.count("law 2: a refund in an order for several showings", after.takings.size() > 1);
    change.count("law 2: staff gave more than was paid", after.gifts > before.gifts);
  }
  for (const auto& [showing, takings] : after.takings) {
    if (takings >= -after.gifts) continue;
    return Error{fmt::format("the order's takings in {} are {}, and staff gave {} too much",
                             showing, takings, after.gifts)};
  }
  return {};
}

}  // namespace usher::laws
