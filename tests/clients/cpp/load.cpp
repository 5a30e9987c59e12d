#include "tests/clients/cpp/load.hpp"

#include "base/random.hpp"

namespace usher::adapter {

Result<LoadResult, client::Failure> run_load(client::Client& client, const Load& load) {
  // The pipeline drains after each batch, so a batch is many windows long.
  const std::size_t batch_size = 16 * load.window;
  constexpr std::size_t kMostFailures = 10;
  LoadResult result;
  SystemRandom random;
  std::vector<msg::Operation> batch;
  const auto send_batch = [&] {
    for (auto& outcome : client.call_all(std::exchange(batch, {}))) {
      const auto order = client::expect<msg::Order>(std::move(outcome));
      result.orders.push_back(order ? order->order : Uuid{});
      if (!order && result.failures.size() < kMostFailures) {
        result.failures.push_back(order.error());
      }
    }
  };

  std::size_t number = 0;
  for (const auto& showing : load.showings) {
    USHER_TRY_LET(basis, client.basis(showing));
    USHER_TRY_LET(plan, client.plan(basis.plan_id));
    for (const auto& seat : load.seats) {
      USHER_TRY_LET(seats, plan->indexes({&seat, 1}));
      msg::Lock lock{.order = random.uuid(), .buyer = load.buyer + "-" + std::to_string(number++)};
      lock.items.push_back(
          {.showing = showing, .seats = std::move(seats), .plan_id = basis.plan_id});
      batch.emplace_back(std::move(lock));
      if (batch.size() == batch_size) send_batch();
    }
  }
  send_batch();
  return result;
}

}  // namespace usher::adapter
