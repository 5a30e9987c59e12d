// An order apart from the state, in the few bytes that it takes in a snapshot.
#pragma once

#include <string>
#include <string_view>

#include "engine/orders/order_decisions.hpp"
#include "engine/state.hpp"

namespace usher::engine {

struct SavedOrder {
  OrderId id;
  Sequence created_by = 0;
  Instant created_at;
  OrderState state{};
  std::uint32_t version = 0;
  Instant deadline;
  Fingerprint fingerprint{};
  Name buyer;
  TicketsByShowing items;
  std::vector<std::uint16_t> refunded;  // positions among all the tickets
  std::optional<OrderExtras> extras;
  bool split = false;
  std::vector<std::uint16_t> serials;  // empty while they are the positions
};
BOOST_DESCRIBE_STRUCT(SavedOrder, (),
                      (id, created_by, created_at, state, version, deadline, fingerprint, buyer,
                       items, refunded, extras, split, serials))

SavedOrder saved_order(const State& state, const Order& order);
// The order is in no list and holds no place.
Result<void> fill_order(const State& state, const SavedOrder& saved, Order& order);

// The same two, to and from bytes. Unpacking returns the buyer.
std::string pack_order(const State& state, const Order& order);
Result<Name> unpack_order(const State& state, std::string_view packed, Order& order);

}  // namespace usher::engine
