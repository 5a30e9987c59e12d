#include "engine/filing/filings.hpp"

#include <algorithm>
#include <utility>

#include "engine/containers/heap_bytes.hpp"
#include "engine/engine.hpp"
#include "engine/state.hpp"

namespace usher::engine {

std::optional<FilingMade> next_filing(const State& state, const Context& context) {
  const Ledger& ledger = state.ledger;
  const std::size_t waiting_bytes =
      ledger.done().payments.size() * Ledger::kRoomForPayment + state.plans.unused_bytes();
  if (waiting_bytes == 0 || !state.filings.leaving().empty()) return {};
  // A filing costs a snapshot, so a larger state asks more of it. It waits for all of a sweep.
  constexpr std::uint64_t kStepBytes = 8 << 20;
  const std::uint64_t steps = 1 + memory_use(state).promised_bytes / kStepBytes;
  const bool is_enough =
      waiting_bytes >= context.limits.filing_bytes * steps && state.closing.sweeps.empty();
  if (!is_enough && context.now < ledger.done().first_deadline) return {};
  const std::set<PlanId>& plans = state.plans.unused();
  return FilingMade{
      ledger.done().payments.size(), ledger.done().times, {plans.begin(), plans.end()}};
}

Result<void> apply(State& state, Stamp stamp, const FilingMade& decision) {
  if (decision.payments != state.ledger.done().payments.size()) {
    return Error{"the payments to file are not those that are done with"};
  }
  Leaving leaving{.payments = state.ledger.take_done()};
  for (const PlanId plan : decision.plans) {
    if (!state.plans.unused().contains(plan)) return Error{"a plan to file is unknown or in use"};
    leaving.seat_bytes += state.plans.find(plan)->seat_bytes();
    leaving.seats[plan] = state.plans.take_seats(plan, stamp.sequence);
  }
  state.filings.add({stamp.sequence, stamp.at, decision.times}, std::move(leaving));
  return {};
}

std::vector<std::uint64_t> filed_keys_of(const Ledger& ledger, const StoredPayment& payment) {
  std::vector<std::uint64_t> keys{key_of_payment(payment.reference)};
  for (const Sequence refund : payment.refunds) {
    keys.push_back(key_of_refund(ledger.refunds().at(refund).id));
  }
  return keys;
}

const Leaving* Filings::find_leaving(Sequence archive) const {
  const auto found = std::ranges::find(
      leaving_, archive, [&](const Leaving& each) { return all_[each.position].archive; });
  return found == leaving_.end() ? nullptr : &*found;
}

FiledKeys Filings::all_keys(const Ledger& ledger) const {
  FiledKeys keys = keys_;
  for (const Leaving& leaving : leaving_) {
    for (const auto& [received_at, reference] : leaving.payments) {
      for (const std::uint64_t key : filed_keys_of(ledger, *ledger.find_payment(reference))) {
        keys.add(key, leaving.position);
      }
    }
  }
  return keys;
}

std::size_t Filings::bytes() const { return heap_bytes(all_) + keys_.bytes() + seat_bytes_; }

void Filings::add(const StoredFiling& filing, Leaving leaving) {
  leaving.position = all_.size();
  seat_bytes_ += leaving.seat_bytes;
  all_.push_back(filing);
  leaving_.push_back(std::move(leaving));
}

bool Filings::free_written(Ledger& ledger, Sequence written_through, std::uint32_t budget) {
  while (written_ < all_.size() && all_[written_].archive <= written_through) ++written_;
  for (; !leaving_.empty() && leaving_.front().position < written_; --budget) {
    if (budget == 0) return true;
    Leaving& leaving = leaving_.front();
    if (!leaving.payments.empty()) {
      const StoredPayment& payment = *ledger.find_payment(leaving.payments.begin()->second);
      for (const std::uint64_t key : filed_keys_of(ledger, payment))
        keys_.add(key, leaving.position);
      leaving.payments.erase(leaving.payments.begin());
      ledger.drop_filed(payment);
    } else if (!leaving.seats.empty()) {
      // One plan may be as much work as all of the budget.
      leaving.seats.erase(leaving.seats.begin());
      return true;
    } else {
      seat_bytes_ -= leaving.seat_bytes;
      leaving_.pop_front();
    }
  }
  return false;
}

Result<void> Filings::restore(const StoredFiling& filing) {
  if (filing.archive <= (all_.empty() ? 0 : all_.back().archive)) {
    return Error{"a filing is out of order"};
  }
  all_.push_back(filing);
  written_ = all_.size();
  return {};
}

}  // namespace usher::engine
