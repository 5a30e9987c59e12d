// An order apart from the state, in the few bytes that it takes in a snapshot.
#pragma once

#include <string>
#include <string_view>

#include "engine/orders/order_decisions.hpp"
#include "engine/state.hpp"

namespace usher::engine {

// A snapshot has these among the extras too.
struct SavedExtras : OrderExtras {
  Reference payment;
  KeyedHashes marks;
  Instant remind_at;
  bool counter = false;
  std::optional<OrderTerms> own_terms;
  std::vector<Resale> resales;  // one for each ticket, or none
};
BOOST_DESCRIBE_STRUCT(SavedExtras, (),
                      (adjustments, checkout_adjustments, payment, allocation, last_swap, marks,
                       visit, scans, next_serial, remind_at, counter, swap_adjustment, money,
                       changes, funds, own_terms, resales, notes))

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
  std::optional<SavedExtras> extras;
  bool split = false;
  std::vector<std::uint16_t> serials;  // empty while they are the positions
  std::uint16_t checkout_second = 0;
};
BOOST_DESCRIBE_STRUCT(SavedOrder, (),
                      (id, created_by, created_at, state, version, deadline, fingerprint, buyer,
                       items, refunded, extras, split, serials, checkout_second))

SavedOrder saved_order(const State& state, const StoredOrder& order);
// Fills in and checks a new order, without its buyer and its reminder, for a state that has its
// showings and its payment. If its items have their handles, another thread may add orders to
// that state meanwhile.
Result<void> rebuild_order(const State& state, const SavedOrder& saved, StoredOrder& order);

// To and from bytes. Unpacking fills in a new order and returns the buyer; the order is in no list
// and holds no place.
std::string pack_order(const SavedOrder& saved);
std::string pack_order(const State& state, const StoredOrder& order);
Result<SavedOrder> read_packed_order(std::string_view packed);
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
