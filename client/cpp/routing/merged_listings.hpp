#pragma once

#include "client/cpp/routing/shards.hpp"

namespace usher::client {

// One page of a ListShowings, ListOrders, ListRefunds, ListPayments or ListFilings over all shards.
Outcome merge_listing(Shards& shards, const msg::Operation& operation);

}  // namespace usher::client
