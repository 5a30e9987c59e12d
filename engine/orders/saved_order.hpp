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

SavedOrder saved_order(const State& state, const StoredOrder& order);
// The order is in no list and holds no place.
Result<void> fill_order(const State& state, const SavedOrder& saved, StoredOrder& order);

// The same two, to and from bytes. Unpacking returns the buyer.
std::string pack_order(const SavedOrder& saved);
std::string pack_order(const State& state, const StoredOrder& order);
Result<Name> unpack_order(const State& state, std::string_view packed, StoredOrder& order);

// Reads a packed order, if there is one, with that reader, and packs it with all of today's fields.
// Equal orders are then equal bytes, whichever release packed them first.
template <class AnyReader>
Result<void> repack_order(std::string& packed) {
  if (packed.empty()) return {};
  AnyReader reader(bytes_of(packed));
  const auto order = reader.template read<SavedOrder>();
  if (reader.failed()) return reader.error("a packed order");
  packed = pack_order(order);
  return {};
}

}  // namespace usher::engine
