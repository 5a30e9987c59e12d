#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "client/cpp/routing/shards.hpp"

namespace usher::client {

// Makes the shards look like one server, by the rules in docs/internals/architecture.md. A single
// server gets each request as it is. The public calls are Client's. Not thread-safe.
class Router {
 public:
  explicit Router(Options options) : shards_(std::move(options)) {}

  Shards& shards() { return shards_; }
  bool is_connected() { return !lost_a_shard_ && shards_.is_connected(); }
  std::vector<Outcome> call_all(std::vector<msg::Operation> operations);
  Result<void, Failure> call_where(std::span<const std::string> showings,
                                   const msg::Operation& operation);
  // That of the server or shard that has the plan.
  Result<Uuid, Failure> store_of_plan(std::uint32_t plan_id);
  Result<std::vector<Uuid>, Failure> stores();

  // The position of the one shard that the request would be pipelined to, by what is known now; 0
  // for a single server. None if routing it takes round trips of its own, or that shard is failing.
  // Thread-safe.
  static std::optional<std::size_t> likely_position(const ShardCache& cache,
                                                    const msg::Operation& operation);

 private:
  struct Route;

  // Whether there is routing to do. If so, the map is ready.
  Result<bool, Failure> prepare();
  std::vector<Outcome> route_all(std::vector<msg::Operation> operations);
  // None if shards must be asked first, or if the request is not for just one.
  std::optional<std::size_t> known_position(msg::Operation& operation, const Route& route);
  bool may_be_elsewhere(const msg::Operation& operation, const Route& route,
                        const Outcome& outcome);
  Outcome route_alone(const msg::Operation& operation, const Route& route);
  Outcome learn_from(std::size_t position, const msg::Operation& operation, const Route& route,
                     Outcome outcome);
  void remember_orders(std::size_t position, const Route& route, const msg::Answer& answer);
  // Gives the true cause, if what the shard called unknown is on another.
  Result<void, Failure> check_on_one_shard(std::size_t position, const msg::Operation& operation,
                                           const Route& route, const Failure& refusal);

  // The first shard, if none has the showing.
  Result<std::size_t, Failure> locate(const std::string& showing);
  Outcome tell_all(const msg::Operation& operation);
  // Where to try first. For a venue that no shard has, that is the home shard.
  Result<std::size_t, Failure> locate_venue(const msg::Operation& operation);
  Outcome call_venue(const msg::Operation& operation);

  Shards shards_;
  bool lost_a_shard_ = false;
};

// One page of a listing whose route is `merge`, over all shards.
Outcome merge_listing(Shards& shards, const msg::Operation& operation);

// Reports a payment to the shard that has its reference, or else its order. A shard that has
// neither makes it a refund, so the first gets it only when every shard has said that it has
// neither.
Shards::Found route_payment(Shards& shards, msg::Sell request);

// Fetches every page, starting with the request given.
Result<msg::Plan, Failure> read_whole_plan(Router& router, msg::GetPlan request);

}  // namespace usher::client
