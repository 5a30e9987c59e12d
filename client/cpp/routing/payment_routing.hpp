#pragma once

#include "client/cpp/routing/shards.hpp"

namespace usher::client {

// Reports a payment to the shard that has its reference, or else its order. A shard that has
// neither makes it a refund, so the first gets it only when every shard has said that it has
// neither.
Outcome route_payment(Shards& shards, msg::Sell request);

}  // namespace usher::client
