// Each shard numbers its own plans, vouchers and archives. Callers see those numbers with the
// shard's position in the high bits, so the first shard's are as a single server's.
#pragma once

#include <cstddef>
#include <optional>

#include "client/cpp/failure.hpp"

namespace usher::client {

// A plan id and a voucher's number have eight bits for the position.
inline constexpr std::size_t kMostShards = 256;

void make_numbers_unique(Outcome& outcome, std::size_t position);

// The position in the request's number, if it has one. There may be no such shard.
std::optional<std::size_t> position_in(const msg::Operation& operation);

// If the request has a number of one of so many shards: makes it the shard's own again, and gives
// the position. Any other number is left for the first shard to refuse.
std::optional<std::size_t> take_position(msg::Operation& operation, std::size_t shards);

}  // namespace usher::client
