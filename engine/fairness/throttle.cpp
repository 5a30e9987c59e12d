#include "engine/fairness/throttle.hpp"

#include <algorithm>

#include "engine/orders/swap.hpp"
#include "engine/requests/validation.hpp"

namespace usher::engine {
namespace {

bool may_throttle(const State& state, const Context& context) {
  return context.overloaded || state.showings.ever_limited_rates();
}

}  // namespace

Checked<void> Throttle::pass(const State& state, const msg::Lock& request, const Context& context) {
  if (!may_throttle(state, context) || state.orders.find({request.order})) return {};
  return pass_new(state, request.items, request.buyer, context);
}

Checked<void> Throttle::pass(const State& state, const msg::Book& request, const Context& context) {
  if (!request.payment.empty() || request.counter || state.orders.find({request.order})) return {};
  return pass_new(state, request.items, request.buyer, context);
}

Checked<void> Throttle::pass(const State& state, const msg::Swap& request, const Context& context) {
  if (const OrderHandle handle = state.orders.find({request.order})) {
    const StoredOrder& order = state.orders[handle];
    if (order.is_from_counter() || has_swapped(order, request)) return {};
  }
  return pass_new(state, request.items, request.buyer, context);
}

Checked<void> Throttle::pass_new(const State& state, const std::vector<msg::Item>& items,
                                 std::string_view buyer, const Context& context) {
  if (context.overloaded) {
    Refused refused = refuse_busy("the server is overloaded", std::chrono::seconds(1));
    refused.facts.limit = "overload";
    return refused;
  }
  std::optional<std::uint32_t> per_second;
  const auto consider = [&](std::string_view name) {
    if (const ShowingHandle showing = state.showings.find(name)) {
      keys::locks_per_second.combine(per_second, state.showings[showing].policy);
    }
  };
  for (const msg::Item& item : items) {
    consider(item.showing);
    if (item.best) std::ranges::for_each(item.best->also_in, consider);
  }
  if (!per_second || !is_name(buyer)) return {};
  if (!buckets_) buckets_.emplace(state.hash_seed);
  return take_token(buyer, *per_second, state.clock.steady(context.now).time_since_epoch());
}

Checked<void> Throttle::take_token(std::string_view buyer, std::uint32_t per_second, Fine now) {
  drop_full(now);
  HashTable<Bucket>& buckets = *buckets_;
  Handle<Bucket> handle = buckets.find(bytes_of(buyer));
  if (!handle) {
    handle = buckets.insert({decltype(Bucket::buyer)(bytes_of(buyer))});
    oldest_first_.push_back(handle);
  }
  constexpr Fine kTimeToFill = std::chrono::seconds(1);
  const Fine full_at = std::max(buckets[handle].full_at, now) + kTimeToFill / per_second;
  if (full_at - now <= kTimeToFill) {
    buckets[handle].full_at = full_at;
    return {};
  }
  return refuse_rate(keys::locks_per_second.name, per_second,
                     std::chrono::ceil<Duration>(full_at - now - kTimeToFill),
                     fmt::format("a buyer may ask for seats {} times a second", per_second));
}

// Looking at two for each that is added keeps the table near the buyers of the last second.
void Throttle::drop_full(Fine now) {
  for (int left = 2; left > 0 && !oldest_first_.empty(); --left) {
    const Handle<Bucket> handle = oldest_first_.front();
    oldest_first_.pop_front();
    if ((*buckets_)[handle].full_at <= now) {
      buckets_->erase(handle);
    } else {
      oldest_first_.push_back(handle);
    }
  }
}

}  // namespace usher::engine
