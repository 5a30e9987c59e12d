#pragma once

#include <string>
#include <vector>

#include "schemas/messages.hpp"

namespace usher::client {

// What a request itself says about the shard that it is for.
struct Route {
  enum class Way {
    home,
    any_engine,
    first_shard,
    all_shards,
    by_showing,
    by_order,
    // To each shard until one does not answer `unknown`.
    by_search,
    // It has a function of its own.
    special,
  };

  Way way = Way::home;
  // The first decides.
  std::vector<std::string> showings;
  Uuid order;
  // How a shard says that it lacks what the request names.
  msg::Status unknown{};
};

// It follows the operation's `route` in the schema.
Route route_of(const msg::Operation& operation);

}  // namespace usher::client
