#pragma once

#include <cstdint>
#include <vector>

#include "engine/containers/slab.hpp"
#include "engine/ids.hpp"
#include "engine/plans/plan.hpp"
#include "schemas/messages.hpp"

namespace usher::engine {

struct Order;
using OrderHandle = Handle<Order>;
using msg::SeatState;

// What is free, locked, sold and blocked in one showing.
class Stock {
 public:
  Stock() = default;
  Stock(const Plan& plan, Sequence version);

  SeatState state_of(std::uint32_t seat) const {
    return static_cast<SeatState>((states_[seat / 4] >> (seat % 4 * 2)) & 3);
  }
  OrderHandle owner_of(std::uint32_t seat) const { return owners_[seat]; }
  // Two bits a seat, as on the wire.
  const Bytes& states() const { return states_; }
  const std::vector<msg::Counts>& areas() const { return areas_; }
  const msg::Counts& counts() const { return counts_; }
  Sequence version() const { return version_; }

  // The only way in which a place changes hands. It returns false, and changes nothing, unless the
  // place exists, is in the state `from`, and (for a seat that is held) belongs to `order`.
  [[nodiscard]] bool move(Place place, SeatState from, SeatState to, OrderHandle order,
                          Sequence sequence);

 private:
  Bytes states_;
  std::vector<OrderHandle> owners_;
  std::vector<msg::Counts> areas_;
  msg::Counts counts_;
  Sequence version_ = 0;
};

}  // namespace usher::engine
