// An order's history, put together when it is read.
#pragma once

#include "engine/history/former_orders.hpp"
#include "schemas/writers.hpp"

namespace usher::engine {

// With its `refund_due`, `paid_back`, `end_reason` and `archived`. `work` gains what that has cost.
msg::Order describe_in_full(const State& state, const KnownOrder& known, msg::FrameBuffer& scratch,
                            std::size_t& work);

}  // namespace usher::engine
