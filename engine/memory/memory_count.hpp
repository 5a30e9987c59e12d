// Memory is counted when it is promised. An order that holds places counts with all that it can be
// expected to need: a checkout, a payment, scans and a refund. So none of these needs more room.
//
// Tables know their own size. What lies outside them is weighed, and State::weight is the sum.
#pragma once

#include <cstddef>
#include <type_traits>

#include "engine/records/decision.hpp"
#include "engine/state.hpp"

namespace usher::engine {

std::size_t weight_of(const State& state, const StoredOrder& order);
std::size_t weight_of(const WaitingRoom& room);
std::size_t weight_of(const StoredShowing& showing);
// The part of that which goes when the showing is emptied.
std::size_t weight_of_stock(const StoredShowing& showing);

// What State::weight should be. It walks everything.
std::size_t weigh_all(const State& state);

// False for what takes memory that nobody was promised, although no limit on new orders stops it.
bool was_promised_room(const State& state, const Decision& decision);

inline std::size_t weight_of(const State& state, const OrderId& id) {
  const OrderHandle order = state.orders.find(id);
  return order ? weight_of(state, state.orders[order]) : 0;
}

// The weight of the one order, waiting room or showing that a decision may change.
template <class Kind>
std::size_t weight_of_subject(const State& state, const Kind& kind) {
  if constexpr (requires { kind.order.id; }) {
    return weight_of(state, kind.order.id);
  } else if constexpr (requires { kind.order.uuid; }) {
    return weight_of(state, kind.order);
  } else if constexpr (requires { kind.facts.order.id; }) {
    return weight_of(state, kind.facts.order.id);
  } else if constexpr (requires { kind.queue; }) {
    const WaitingRoom* room = state.queues.find(kind.queue);
    return room == nullptr ? 0 : weight_of(*room);
  } else if constexpr (requires { kind.showing.name; }) {
    const ShowingHandle showing = state.showings.find(kind.showing.name);
    return showing ? weight_of(state.showings[showing]) : 0;
  } else {
    return 0;
  }
}

// Applies a decision and keeps the count.
template <class Kind>
Result<void> apply_and_count(State& state, Stamp stamp, const Kind& kind) {
  constexpr bool kIsNew = std::is_same_v<Kind, OrderLocked> || std::is_same_v<Kind, OrderBooked>;
  if constexpr (!kIsNew) state.weight -= weight_of_subject(state, kind);
  USHER_TRY(apply(state, stamp, kind));
  state.weight += weight_of_subject(state, kind);
  return {};
}

}  // namespace usher::engine
