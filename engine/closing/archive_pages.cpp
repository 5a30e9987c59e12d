#include "engine/closing/archive_pages.hpp"

#include <utility>

#include "engine/closing/closing.hpp"
#include "engine/requests/paging.hpp"

namespace usher::engine {

std::vector<FrozenShowing> frozen_showings(const State& state) {
  std::vector<FrozenShowing> frozen;
  for (const auto& [key, handle] : state.showings.schedule()) {
    const Closure& closure = state.showings[handle].closure;
    if (!closure.is_frozen()) continue;
    frozen.push_back({std::string(key.second), closure.frozen_by, closure.is_filed()});
  }
  return frozen;
}

Result<void> save_archive(const State& state, const FrozenShowing& showing,
                          const WriteArchivePage& write) {
  constexpr std::uint32_t kPageOrders = 1000;
  const ShowingHandle handle = state.showings.find(showing.name);
  USHER_CHECK(handle && !showing.filed);
  msg::ArchivePage page;
  const Answered described =
      answer(state, msg::GetShowing{showing.name}, state.last.at, page.showing.emplace());
  USHER_CHECK(described.ok());
  page.showing->state = msg::ShowingState::archived;
  page.showing->archive = showing.archive;

  PageBudget budget(kPageOrders);
  for (OrderHandle at = state.showings[handle].orders.first; at;
       at = state.orders[at].links_in(handle).next) {
    const StoredOrder& order = state.orders[at];
    if (archive_of(state, order) != handle) continue;
    if (budget.is_spent()) {
      USHER_TRY(write(std::exchange(page, {})));
      budget = PageBudget(kPageOrders);
    }
    budget.add_result(order.tickets.size());
    const Answered found = answer_with_order(state, order.id.uuid, page.orders.emplace_back());
    USHER_CHECK(found.ok());
    if (const StoredPayment* payment = state.ledger.find_payment(order.payment())) {
      page.payments.push_back(state.ledger.describe(*payment));
    }
    for (const Sequence refund : state.ledger.refunds_of_unpaid(order.id)) {
      page.refunds.push_back(describe_refund(state.ledger.refunds().at(refund)));
    }
  }
  return write(std::move(page));
}

}  // namespace usher::engine
