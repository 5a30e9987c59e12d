#include "engine/tickets/ticket_codes.hpp"

#include <algorithm>

namespace usher::engine {
namespace {

std::uint32_t made_by(const StoredOrder& order) {
  return static_cast<std::uint32_t>(order.created.sequence);
}

// Scanners frame a code with CR, LF, a tab, or STX and ETX, as they are set up.
std::string_view without_framing(std::string_view code) {
  const auto is_framing = [](char byte) { return static_cast<unsigned char>(byte) <= ' '; };
  while (!code.empty() && is_framing(code.front())) code.remove_prefix(1);
  while (!code.empty() && is_framing(code.back())) code.remove_suffix(1);
  return code;
}

}  // namespace

std::string code_of(const State& state, const StoredOrder& order, const StoredTicket& ticket) {
  return code_of(*state.secret, {order.id, made_by(order), ticket.serial});
}

Checked<CodedTicket> find_coded(const State& state, std::string_view code) {
  const auto name = state.secret ? read_code(*state.secret, without_framing(code)) : std::nullopt;
  const OrderHandle handle = name ? state.orders.find(name->order) : OrderHandle{};
  if (!handle || made_by(state.orders[handle]) != name->made_by) return refuse_unknown_ticket();
  const StoredOrder& order = state.orders[handle];
  const StoredTicket* ticket =
      std::ranges::find(order.tickets, name->serial, &StoredTicket::serial);
  return CodedTicket{handle, &order, ticket == order.tickets.end() ? nullptr : ticket};
}

Refused refuse_unknown_ticket() {
  return refuse(Status::unknown_ticket, "no ticket has this code, or it has been replaced");
}

}  // namespace usher::engine
