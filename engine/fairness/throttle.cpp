#include "engine/fairness/throttle.hpp"

#include <algorithm>

#include "engine/containers/hash.hpp"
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
    if (order.counter || has_swapped(order, request)) return {};
  }
  return pass_new(state, request.items, request.buyer, context);
}

Checked<void> Throttle::pass_new(const State& state, const std::vector<msg::Item>& items,
                                 std::string_view buyer, const Context& context) {
  if (context.overloaded) {
    Refused refused = refuse_busy("the server is overloaded", std::chrono::seconds(1));
    refused.facts->limit = "overload";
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
  const TokenBuckets::Fine wait =
      buckets_.take(hash_bytes(bytes_of(buyer), state.hash_seed), *per_second,
                    state.clock.steady(context.now).time_since_epoch());
  if (wait.count() == 0) return {};
  return refuse_rate(keys::locks_per_second.name, *per_second, std::chrono::ceil<Duration>(wait),
                     fmt::format("a buyer may ask for seats {} times a second", *per_second));
}

void Throttle::rest(const State& state, Instant now) {
  buckets_.free_if_full(state.clock.steady(now).time_since_epoch());
}

}  // namespace usher::engine
