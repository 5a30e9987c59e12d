#pragma once

#include "schemas/messages.hpp"

namespace usher::client {

// It holds its places, and a payment can still buy them.
inline bool is_unpaid(const msg::Order& order) {
  return order.state == msg::OrderState::locked || order.state == msg::OrderState::awaiting_payment;
}

}  // namespace usher::client
