#include "engine/payments/payments_by_time.hpp"

#include <algorithm>
#include <bit>
#include <iterator>

namespace usher::engine {
namespace {

constexpr std::size_t kRunPayments = 256;

// The run for that time, or the first if all begin later.
auto run_for(auto& runs, Instant time) {
  const auto next = runs.upper_bound(time);
  return next == runs.begin() ? next : std::prev(next);
}

}  // namespace

void PaymentsByTime::add(const Table& payments, PaymentHandle payment) {
  const Instant time = payments[payment].received_at;
  auto run = time >= latest_ && !runs_.empty() ? std::prev(runs_.end()) : run_for(runs_, time);
  if (run == runs_.end()) {
    run = runs_.try_emplace(time).first;
  } else if (time > latest_ && run->second.size() >= kRunPayments) {
    run->second.shrink_to_fit();
    run = runs_.try_emplace(time).first;
  } else if (time < run->first) {
    auto node = runs_.extract(run);
    node.key() = time;
    run = runs_.insert(std::move(node)).position;
  }
  latest_ = std::max(latest_, time);
  ++size_;
  run->second.push_back(payment);
  // Payments of one millisecond cannot be split, so this is tried only at each doubling.
  const std::size_t size = run->second.size();
  if (size > 2 * kRunPayments && std::has_single_bit(size)) split(payments, run->second);
}

void PaymentsByTime::split(const Table& payments, Run& run) {
  std::vector<std::pair<Instant, std::uint32_t>> timed;
  timed.reserve(run.size());
  for (const PaymentHandle each : run) timed.emplace_back(payments[each].received_at, each.index);
  const auto middle = timed.begin() + std::ssize(timed) / 2;
  std::ranges::nth_element(timed, middle);
  const Instant start = std::max(middle->first, std::ranges::min(timed).first + Duration(1));
  Run earlier;
  Run later;
  for (const auto& [time, index] : timed) (time < start ? earlier : later).push_back({index});
  run = std::move(earlier);
  if (!later.empty()) runs_.emplace(start, std::move(later));
}

void PaymentsByTime::erase(const Table& payments, PaymentHandle payment) {
  const auto run = run_for(runs_, payments[payment].received_at);
  USHER_CHECK(run != runs_.end());
  const std::size_t erased = std::erase(run->second, payment);
  USHER_CHECK(erased == 1);
  --size_;
  if (run->second.empty()) {
    runs_.erase(run);
  } else if (run->second.size() * 4 <= run->second.capacity()) {
    run->second.shrink_to_fit();
  }
}

void PaymentsByTime::walk(const Table& payments, const Arrival& first,
                          const std::function<bool(const StoredPayment&)>& use) const {
  const auto arrival = [&](PaymentHandle each) { return arrival_of(payments[each]); };
  for (auto run = run_for(runs_, first.first); run != runs_.end(); ++run) {
    Run sorted = run->second;
    std::erase_if(sorted, [&](PaymentHandle each) { return arrival(each) < first; });
    std::ranges::sort(sorted, {}, arrival);
    for (const PaymentHandle each : sorted) {
      if (!use(payments[each])) return;
    }
  }
}

}  // namespace usher::engine
