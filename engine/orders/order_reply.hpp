// An order as clients see it. It is written straight into a frame, since most replies are one.
#pragma once

#include <string_view>

#include "engine/orders/order.hpp"
#include "engine/types.hpp"
#include "schemas/writers.hpp"

namespace usher::engine {

// The order need not be in the state, so its buyer is given.
void write_order(const State& state, const StoredOrder& order, std::string_view buyer,
                 msg::OrderWriter out);

// The same as a struct, for an order of the state. It writes over `scratch`.
msg::Order describe_order(const State& state, const StoredOrder& order, std::string_view buyer,
                          msg::FrameBuffer& scratch);
inline msg::Order describe_order(const State& state, const StoredOrder& order,
                                 msg::FrameBuffer& scratch) {
  return describe_order(state, order, state.orders.buyer_of(order), scratch);
}

}  // namespace usher::engine
