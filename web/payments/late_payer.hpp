#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "client/cpp/client.hpp"
#include "web/payments/test_charge.hpp"

namespace usher::web {

// Reports test payments once their orders' deadlines have passed. It holds them only in memory.
// Thread-safe.
class LatePayer {
 public:
  static constexpr std::size_t kMaxWaiting = 1000;

  LatePayer(const client::Options& engine, webhooks::Secrets secrets);

  // When a payment is reported for an order with that deadline, unless the deadline moves.
  static Instant time_to_pay(const msg::Order& order);

  // False if too many are waiting. A charge that already waits is not added again.
  bool add(const TestCharge& charge, Instant due);

 private:
  struct Waiting {
    TestCharge charge;
    Instant due;
    int failures = 0;
  };

  void run(const std::stop_token& stop);
  // Gives the time to try again, if that is needed.
  std::optional<Instant> try_to_pay(Waiting& waiting);

  client::Client engine_;
  const webhooks::Secrets secrets_;
  std::mutex mutex_;
  std::condition_variable_any added_;
  // Only the thread removes any, so a position in it lasts while the mutex is let go.
  std::vector<Waiting> waiting_;
  // Last, so that it ends before the rest.
  std::jthread thread_;
};

}  // namespace usher::web
