// From a ticket to its code, and back.
#pragma once

#include <string>
#include <string_view>

#include "engine/requests/refusals.hpp"
#include "engine/state.hpp"

namespace usher::engine {

struct CodedTicket {
  OrderHandle handle;
  const StoredOrder* order;
  const StoredTicket* ticket;  // null if it has been reissued or swapped away
};

// The state must have its secret.
std::string code_of(const State& state, const StoredOrder& order, const StoredTicket& ticket);

// Letter case, and the spaces and line ends that a scanner puts round a code, do not matter.
Checked<CodedTicket> find_coded(const State& state, std::string_view code);

Refused refuse_unknown_ticket();

}  // namespace usher::engine
