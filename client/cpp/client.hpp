#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "client/cpp/connection.hpp"
#include "client/cpp/failure.hpp"
#include "client/cpp/options.hpp"
#include "client/cpp/plan.hpp"

namespace usher::client {

// A blocking client that connects on first use. When a connection breaks it reconnects and sends
// the unanswered requests again, which the protocol makes safe, until Options::timeout has passed
// without a reply. It never repeats a refused request. Not thread-safe: use one per thread.
class Client {
 public:
  using Outcome = Result<msg::Answer, Failure>;

  // Needs at least one address.
  explicit Client(Options options);

  template <class Op>
  Result<typename Op::Answer, Failure> call(Op operation) {
    std::vector<msg::Operation> one;
    one.emplace_back(std::move(operation));
    std::vector<Outcome> outcomes = call_all(std::move(one));
    USHER_TRY(outcomes.front());
    if (auto* answer = std::get_if<typename Op::Answer>(&*outcomes.front())) {
      return std::move(*answer);
    }
    return Failure{Failure::Kind::outcome_unknown, "the server's answer is of the wrong kind"};
  }

  // Pipelines the operations. They are decided in order, and each gets the outcome at its index.
  std::vector<Outcome> call_all(std::vector<msg::Operation> operations);

  // Connects now, if need be, and gives the server's answer to the hello. It does not retry.
  Result<msg::Welcome, Failure> greet();
  // False before the first call, and once the server has closed the connection or given notice.
  bool is_connected();

  // Fetches the plan's pages, unless it is cached. The cache belongs to one store.
  Result<std::shared_ptr<const Plan>, Failure> plan(std::uint32_t plan_id);

  // As much of `wait` as a request may ask the server to wait without its reply seeming lost.
  Duration longest_wait(Duration wait) const { return std::min(wait, options_.timeout / 2); }

 private:
  struct Batch;

  Result<void, Failure> connect(Deadline deadline);
  Result<void, Failure> deliver(Batch& batch);
  Result<void> exchange(Batch& batch);
  Result<std::shared_ptr<const Plan>, Failure> fetch_plan(std::uint32_t plan_id);

  Options options_;
  msg::Hello hello_;
  std::optional<Connection> connection_;
  std::size_t next_address_ = 0;
  std::uint64_t next_id_ = 2;
  // The store of the last connection; none before the first.
  std::optional<Uuid> store_;
};

}  // namespace usher::client
