#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "client/cpp/carrier.hpp"
#include "client/cpp/failure.hpp"
#include "client/cpp/options.hpp"
#include "client/cpp/plan.hpp"
#include "client/cpp/transport/connection.hpp"

namespace usher::client {

// A blocking client that connects on first use. When a connection breaks it reconnects and sends
// the unanswered requests again, which the protocol makes safe, until Options::timeout has passed
// without a reply. Among shards it finds the right one and its leader, as
// docs/internals/architecture.md describes, and otherwise it never repeats a refused request. Not
// thread-safe: use one per thread.
class Client {
 public:
  using Outcome = client::Outcome;

  // Needs at least one address.
  explicit Client(Options options);
  // Calls through a carrier that outlives it. `timeout` is that of the carrier's Options.
  Client(Carrier& carrier, Duration timeout) : timeout_(timeout), carrier_(&carrier) {}

  template <class Op>
  Result<typename Op::Answer, Failure> call(Op operation) {
    std::vector<msg::Operation> one;
    one.emplace_back(std::move(operation));
    return expect<typename Op::Answer>(std::move(call_all(std::move(one)).front()));
  }

  // Pipelines the operations. A shard decides them in order, and each gets the outcome at its
  // index.
  std::vector<Outcome> call_all(std::vector<msg::Operation> operations);
  // Calls once on each shard that has one of the showings, and stops at the first failure.
  Result<void, Failure> call_where(std::span<const std::string> showings,
                                   const msg::Operation& operation);

  // Connects now, if need be, and gives the server's answer to the hello. It does not retry.
  Result<msg::Welcome, Failure> greet();
  // False before the first call, and once the server has closed the connection or given notice.
  bool is_connected();

  // Fetches the plan's pages, unless it is cached. It is cached under the store that has it.
  Result<std::shared_ptr<const Plan>, Failure> plan(std::uint32_t plan_id);
  // For turning a showing's seat ids into indexes, and its amounts into minor units.
  Result<ShowingBasis, Failure> basis(const std::string& showing);
  // From now on, `basis` asks the engine. True if one that it gave came from memory, and so may be
  // out of date. Only a lent carrier remembers any.
  bool forget_bases() { return carrier_->forget_bases(); }
  // Seats, as Plan::indexes takes them, in the showing's present plan and with its plan_id.
  Result<msg::Item, Failure> item(const std::string& showing, std::span<const std::string> seats);
  // The store of the server, or of each shard in turn. While a later list begins with this one,
  // plans and showings are the same.
  Result<std::vector<Uuid>, Failure> stores();

  // As much of `wait` as a request may ask the server to wait without its reply seeming lost.
  Duration longest_wait(Duration wait) const { return std::min(wait, timeout_ / 2); }

 private:
  Duration timeout_;
  std::unique_ptr<Carrier> own_carrier_;
  Carrier* carrier_;
};

}  // namespace usher::client
