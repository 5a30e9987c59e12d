// Every operation of the engine, as two pure functions.
//
// decide() checks a request and says what should happen. Once that is done, answer() describes the
// outcome from the state alone, so a resend gets its answer by the same code as the first request.
// A query needs no decide().
#pragma once

#include <variant>

#include "engine/decision.hpp"
#include "engine/engine.hpp"
#include "engine/refusals.hpp"
#include "engine/state.hpp"

namespace usher::engine {

// The request needs no change: it is a resend, or asks for what already holds.
struct Unchanged {};

// An overdue order is in the way. Its end is recorded, and then the request is decided afresh.
struct ExpireFirst {
  OrderHandle order;
};

using Verdict = std::variant<Unchanged, Refused, ExpireFirst, Decision>;

// answer() must set every field of `out`, which still holds the operation's last answer.
using Answered = Checked<void>;

bool has_marks(const auto& request) {
  return !request.device.empty() || !request.identity.empty() || !request.address.empty();
}

// The state is given its secret before such a request is decided.
bool needs_secret(const auto& /*request*/) { return false; }
inline bool needs_secret(const msg::Lock& request) { return has_marks(request); }
inline bool needs_secret(const msg::Book& request) { return has_marks(request); }
inline bool needs_secret(const msg::AddBan& request) { return !request.device.empty(); }
inline bool needs_secret(const msg::GetTickets& /*request*/) { return true; }

// plans/plan_operations.cpp
Verdict decide(const State&, const msg::ImportPlan&, const Context&);
Answered answer(const State&, const msg::ImportPlan&, Instant now, msg::Plan& out);
Answered answer(const State&, const msg::GetPlan&, Instant now, msg::Plan& out);

// showings/showing_operations.cpp
Verdict decide(const State&, const msg::AddShowing&, const Context&);
Answered answer(const State&, const msg::AddShowing&, Instant now, msg::Showing& out);
Answered answer(const State&, const msg::GetShowing&, Instant now, msg::Showing& out);
Answered answer(const State&, const msg::ListShowings&, Instant now, msg::ShowingPage& out);
Answered answer(const State&, const msg::GetSeatMap&, Instant now, msg::SeatMap& out);

// showings/update_operations.cpp
Verdict decide(const State&, const msg::UpdateShowing&, const Context&);
Answered answer(const State&, const msg::UpdateShowing&, Instant now, msg::Showing& out);
Answered answer(const State&, const msg::GetSeatPrices&, Instant now, msg::SeatPrices& out);

// showings/block_operations.cpp
Verdict decide(const State&, const msg::BlockSeats&, const Context&);
Verdict decide(const State&, const msg::UnblockSeats&, const Context&);
// The part of the answer that the change itself wipes out. It is for a request that was not
// refused.
void answer_before(const State&, const msg::BlockSeats&, msg::BlockedShowings& out);
void answer_before(const State&, const msg::UnblockSeats&, msg::BlockedShowings& out);
Answered answer(const State&, const msg::BlockSeats&, Instant now, msg::BlockedShowings& out);
Answered answer(const State&, const msg::UnblockSeats&, Instant now, msg::BlockedShowings& out);
Answered answer(const State&, const msg::ListAllocations&, Instant now, msg::Allocations& out);

// orders/new_orders.cpp
Verdict decide(const State&, const msg::Lock&, const Context&);
Verdict decide(const State&, const msg::Book&, const Context&);
Answered answer(const State&, const msg::Book&, Instant now, msg::Order& out);

// orders/order_operations.cpp
Verdict decide(const State&, const msg::Renew&, const Context&);
Verdict decide(const State&, const msg::Checkout&, const Context&);
Verdict decide(const State&, const msg::Release&, const Context&);
Verdict decide(const State&, const msg::Cancel&, const Context&);
Verdict decide(const State&, const msg::GetOrder&, const Context&);

// orders/swap.cpp
Verdict decide(const State&, const msg::Swap&, const Context&);

// orders/order_queries.cpp
Answered answer(const State&, const msg::ListOrders&, Instant now, msg::OrderPage& out);
Answered answer_with_order(const State&, const Uuid& order, msg::Order& out);
Answered answer_with_archived_order(const State&, const Payment& payment, msg::Order& out);

// Unless it says otherwise above, an operation on an order is answered with that order.
Answered answer(const State& state, const auto& request, Instant /*now*/, msg::Order& out) {
  return answer_with_order(state, request.order, out);
}

// payments/sales.cpp
Verdict decide(const State&, const msg::Sell&, const Context&);
Answered answer(const State&, const msg::Sell&, Instant now, msg::Order& out);

// payments/refunds.cpp
Verdict decide(const State&, const msg::RefundOrder&, const Context&);
Verdict decide(const State&, const msg::SettleRefund&, const Context&);
Answered answer(const State&, const msg::RefundOrder&, Instant now, msg::Refund& out);
Answered answer(const State&, const msg::SettleRefund&, Instant now, msg::Refund& out);
Answered answer(const State&, const msg::ListRefunds&, Instant now, msg::RefundPage& out);
Answered answer(const State&, const msg::GetPayment&, Instant now, msg::Payment& out);

// payments/payment_listing.cpp
Answered answer(const State&, const msg::ListPayments&, Instant now, msg::PaymentPage& out);

// filing/filing_listing.cpp
Answered answer(const State&, const msg::ListFilings&, Instant now, msg::FilingPage& out);

// closing/closing_operations.cpp
Verdict decide(const State&, const msg::CancelShowing&, const Context&);
Verdict decide(const State&, const msg::ReopenShowing&, const Context&);
Verdict decide(const State&, const msg::ArchiveShowing&, const Context&);
Answered answer(const State&, const msg::CancelShowing&, Instant now, msg::Showing& out);
Answered answer(const State&, const msg::ReopenShowing&, Instant now, msg::Showing& out);
Answered answer(const State&, const msg::ArchiveShowing&, Instant now, msg::Showing& out);

// queues/queue_operations.cpp
Verdict decide(const State&, const msg::JoinQueue&, const Context&);
Answered answer(const State&, const msg::JoinQueue&, Instant now, msg::QueuePlace& out);
Answered answer(const State&, const msg::GetQueuePlace&, Instant now, msg::QueuePlace& out);
Answered answer(const State&, const msg::GetQueue&, Instant now, msg::Queue& out);

// fairness/ban_operations.cpp
Verdict decide(const State&, const msg::AddBan&, const Context&);
Verdict decide(const State&, const msg::LiftBan&, const Context&);
Answered answer(const State&, const msg::AddBan&, Instant now, msg::Ban& out);
Answered answer(const State&, const msg::LiftBan&, Instant now, msg::Ban& out);
Answered answer(const State&, const msg::ListBans&, Instant now, msg::BanPage& out);

// visits/visit_operations.cpp
Verdict decide(const State&, const msg::CheckIn&, const Context&);
Verdict decide(const State&, const msg::StepOut&, const Context&);
Verdict decide(const State&, const msg::Leave&, const Context&);

// visits/room_day.cpp
Answered answer(const State&, const msg::GetRoomDay&, Instant now, msg::RoomDay& out);

// tickets/ticket_operations.cpp
Verdict decide(const State&, const msg::GetTickets&, const Context&);
Verdict decide(const State&, const msg::ReissueTicket&, const Context&);
Answered answer(const State&, const msg::GetTickets&, Instant now, msg::Tickets& out);
Answered answer(const State&, const msg::ReissueTicket&, Instant now, msg::Tickets& out);

// tickets/scan_operations.cpp
Verdict decide(const State&, const msg::ScanTicket&, const Context&);
Verdict decide(const State&, const msg::UnscanTicket&, const Context&);
Answered answer(const State&, const msg::ScanTicket&, Instant now, msg::Admission& out);
Answered answer(const State&, const msg::UnscanTicket&, Instant now, msg::Admission& out);

}  // namespace usher::engine
