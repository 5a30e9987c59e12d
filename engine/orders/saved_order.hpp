// An order apart from the state, in the few bytes that it takes in a snapshot.
#pragma once

#include <string>
#include <string_view>

#include "engine/state.hpp"

namespace usher::engine {

// Both are in state_io.cpp, beside the snapshot's entry.
std::string pack_order(const State& state, const Order& order);
// The order is in no list and holds no place. Returns its buyer.
Result<Name> unpack_order(const State& state, std::string_view packed, Order& order);

}  // namespace usher::engine
