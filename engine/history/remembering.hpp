// What each kind of decision leaves in its order's history. remember() runs just before apply(),
// and ignores a decision that does not fit the state, which apply() then refuses.
//
// Records of format 1 are not remembered. The snapshots that 0.1.0 made of them have no notes, and
// a replay must come to the same state.
#pragma once

#include "engine/closing/closure.hpp"
#include "engine/handovers/handovers.hpp"
#include "engine/moves/moves.hpp"
#include "engine/orders/swap.hpp"
#include "engine/seasons/seasons.hpp"
#include "engine/tickets/tickets.hpp"
#include "engine/visits/visits.hpp"

namespace usher::engine {

// The shop has reported that a payment failed. The order's version stays.
struct PaymentDeclined {
  static constexpr DecisionType kType{210, "payment_declined"};
  OrderFacts order;
  std::string payment;
  PaymentSource source;
};
USHER_DECISION_WITHOUT_EVENT(PaymentDeclined, (order, payment, source))

void remember(State& state, Stamp stamp, const OrderCheckedOut& decision);
void remember(State& state, Stamp stamp, const OrderSold& decision);
void remember(State& state, Stamp stamp, const OrderReleased& decision);
void remember(State& state, Stamp stamp, const OrderCancelled& decision);
void remember(State& state, Stamp stamp, const OrderSwapped& decision);
void remember(State& state, Stamp stamp, const TicketsMoved& decision);
void remember(State& state, Stamp stamp, const StayExtended& decision);
void remember(State& state, Stamp stamp, const TicketsHandedOver& decision);
void remember(State& state, Stamp stamp, const ExchangePaid& decision);
void remember(State& state, Stamp stamp, const TicketsGivenBack& decision);
void remember(State& state, Stamp stamp, const TicketsReclaimed& decision);
void remember(State& state, Stamp stamp, const TicketReissued& decision);
void remember(State& state, Stamp stamp, const TicketUnscanned& decision);
void remember(State& state, Stamp stamp, const OrderCheckedIn& decision);
void remember(State& state, Stamp stamp, const OrderSteppedOut& decision);
void remember(State& state, Stamp stamp, const OrderCompleted& decision);
// These two keep a copy of the order, if a refund is due.
void remember(State& state, Stamp stamp, const OrderForgotten& decision);
void remember(State& state, Stamp stamp, const OrderArchived& decision);

}  // namespace usher::engine
