// What an order stores of its past: only what its payments, refunds, scans and visit do not tell.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/containers/heap_bytes.hpp"
#include "engine/payments/payment.hpp"
#include "engine/types.hpp"

namespace usher::engine {

using msg::EndReason;
using msg::HistoryKind;

// Seats, or places in one area, of the plan that the showing had then.
struct NotedItem {
  std::string showing;
  std::uint32_t plan_id = 0;
  std::vector<std::uint32_t> seats;
  std::optional<std::uint32_t> area;
  std::uint16_t quantity = 0;
};
BOOST_DESCRIBE_STRUCT(NotedItem, (), (showing, plan_id, seats, area, quantity))

// HistoryEntry in schemas/orders/history.fbs is its public form.
struct HistoryNote {
  HistoryKind kind{};
  EndReason end_reason{};
  Sequence sequence = 0;
  Instant at;
  std::vector<NotedItem> tickets;
  std::vector<NotedItem> new_tickets;
  OrderId other_order;
  Amount amount;
  // By its kind: a payment's reference, a transfer's receiver or a cancelled showing.
  std::string subject;
  PaymentSource source;      // which also has the token's name
  bool follows_gap = false;  // older notes were dropped

  std::size_t count_tickets() const {
    std::size_t count = 0;
    for (const auto* items : {&tickets, &new_tickets}) {
      for (const NotedItem& item : *items) count += item.quantity;
    }
    return count;
  }
};
BOOST_DESCRIBE_STRUCT(HistoryNote, (),
                      (kind, end_reason, sequence, at, tickets, new_tickets, other_order, amount,
                       subject, source, follows_gap))

// With all that they have on the heap.
std::size_t heap_bytes_of_notes(const std::vector<HistoryNote>& notes);

}  // namespace usher::engine
