#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "base/tls.hpp"
#include "client/cpp/transport/address.hpp"

namespace usher::client {

class ShardCache;
class PlanCache;
struct Forwarding;

struct Options {
  // Tried in turn until one answers.
  std::vector<Address> addresses;
  std::string token;
  // From TlsContext::for_client. Without it, connections are plain TCP.
  std::optional<TlsContext> tls;
  // The longest wait for the next reply, reconnections included.
  Duration timeout = std::chrono::seconds(10);
  // The longest wait for one address to connect and answer the hello.
  Duration connect_timeout = std::chrono::seconds(3);
  // The most requests that are sent and not yet answered.
  std::size_t max_in_flight = 64;
  // Lets the clients of many threads keep one copy of each plan. Without it, each has its own.
  std::shared_ptr<PlanCache> plans;
  // The same for what is known of shards. Those who share it must have the same addresses.
  std::shared_ptr<ShardCache> atlas;
  // Sends everything to the shard of the address given, and leaves its numbers as they are.
  bool one_shard = false;
  // Internal: set by an engine that routes for a client of its own.
  const Forwarding* forwarding = nullptr;
};

}  // namespace usher::client
