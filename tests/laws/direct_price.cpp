// Law 4. No run of swaps and returns leaves a buyer with tickets for less than a direct purchase
// at some point in it.
//
// A direct purchase is at the showing's prices, less the discount that the shop offered. That
// discount is no larger for more tickets, and for fewer it is smaller in proportion.

#include <algorithm>

#include <fmt/format.h>

#include "tests/laws/checks.hpp"

namespace usher::laws {
namespace {

// A seat whose price has risen may be swapped for its like, so a ticket that comes may be as far
// below today's price as those that go.
Result<void> check_swapped_prices(const Change& change) {
  const auto below_today = [&](const Tickets& tickets, Money PriceLists::Range::* end) {
    Money below = 0;
    for (const Ticket& ticket : tickets) {
      below += std::max<Money>(change.books.prices.today(ticket).*end - ticket.price, 0);
    }
    return below;
  };
  const Tickets gone = without(change.before.held, change.after.held);
  const Tickets come = without(change.after.held, change.before.held);
  const Money lost = below_today(gone, &PriceLists::Range::most);
  const Money gained = below_today(come, &PriceLists::Range::least);
  change.count("law 4: a swap");
  change.count("law 4: a swap after a price rose",
               below_today(change.before.held, &PriceLists::Range::least) > 0);
  change.count("law 4: a swap at the price paid, below today's", gained > 0);
  if (gained <= lost) return {};
  return Error{
      fmt::format("tickets {} below today's prices replace some that were {} below", gained, lost)};
}

Result<void> check_discount(const Change& change) {
  const Account& account = change.after;
  const Money offered_prices = sum(account.offered, &Ticket::price);
  const Money offered_discount = offered_prices - sum(account.offered, &Ticket::share);
  const Money prices = sum(account.held, &Ticket::price);
  Money discount = 0;
  if (offered_discount > 0) {
    // Each share may have been rounded in the buyer's favour.
    const Money rounding = std::ssize(account.offered);
    discount = std::min(offered_discount, offered_discount * prices / offered_prices + rounding);
    change.count("law 4: a swap with a discount", !change.event.refund);
    change.count("law 4: a return with a discount", change.event.refund.has_value());
  }
  const Money cost =
      account.is_paid() ? account.left() + account.gifts : sum(account.held, &Ticket::share);
  if (cost >= prices - discount) return {};
  return Error{fmt::format("the buyer has tickets for {} that would cost {} directly", cost,
                           prices - discount)};
}

}  // namespace

Result<void> check_direct_price(const Change& change) {
  const EventType type = change.event.type;
  if (type == EventType::order_swapped) USHER_TRY(check_swapped_prices(change));
  if (type != EventType::order_swapped && type != EventType::tickets_refunded) return {};
  return check_discount(change);
}

}  // namespace usher::laws
